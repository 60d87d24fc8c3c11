#include <galley/formats/animation.h>

#include "formats/records.h"

#include <galley_internal/formats/animation_keys.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace galley {
namespace {

using namespace records;

struct HeadRecord {
    float duration = 0;
    float error = 0;
    float weight_error = 0;
    std::uint32_t source_keys = 0;
};

struct TargetRecord {
    TextRun name;
    std::uint32_t node = 0;
    std::uint32_t track_end = 0; ///< its tracks start at the end of those of the target before
};

struct TrackRecord {
    std::uint32_t offset = 0; ///< of its data in `KEYS`
    std::uint32_t key_count = 0;
    std::uint16_t morph_target = 0;
    std::uint8_t property = 0;
    std::uint8_t interpolation = 0;
};

static_assert(sizeof(HeadRecord) == 16 && sizeof(TargetRecord) == 16 && sizeof(TrackRecord) == 12);

struct Records {
    HeadRecord head;
    TargetRecord target;
    TrackRecord track;
};

void describe(StructType<HeadRecord>& type) {
    type.field("duration", &HeadRecord::duration, {})
        .field("error", &HeadRecord::error, {})
        .field("weight_error", &HeadRecord::weight_error, {})
        .field("source_keys", &HeadRecord::source_keys, {});
}

void describe(StructType<TargetRecord>& type) {
    type.field("name", &TargetRecord::name, {})
        .field("node", &TargetRecord::node, {})
        .field("track_end", &TargetRecord::track_end, {});
}

void describe(StructType<TrackRecord>& type) {
    type.field("offset", &TrackRecord::offset, {})
        .field("key_count", &TrackRecord::key_count, {})
        .field("morph_target", &TrackRecord::morph_target, {})
        .field("property", &TrackRecord::property, {})
        .field("interpolation", &TrackRecord::interpolation, {});
}

void describe(StructType<Records>& type) {
    type.field("ANIM", &Records::head, {})
        .field("TRGT", &Records::target, {})
        .field("TRAK", &Records::track, {});
}

constexpr std::size_t grid_size = 9;
/// The zeros after the last track, so that any code is read with one load.
constexpr std::size_t overread = sizeof(std::uint64_t);

/// The groups of columns, in the order in which they are stored.
constexpr Float4 AnimationKey::* key_parts[] = {&AnimationKey::value, &AnimationKey::incoming,
                                                &AnimationKey::outgoing};

std::uint32_t part_count(Interpolation interpolation) {
    return interpolation == Interpolation::cubic ? 3 : 1;
}

std::uint32_t index_bits(std::size_t key_count, std::size_t time_count) {
    return key_count >= time_count ? 0 : static_cast<std::uint32_t>(std::bit_width(time_count - 1));
}

AnimationTrack track_of(const TrackRecord& record) {
    return {static_cast<TrackProperty>(record.property),
            static_cast<Interpolation>(record.interpolation), record.morph_target,
            record.key_count};
}

KeyGrid grid_at(const std::uint8_t* data, std::size_t column) {
    const std::uint8_t* at = data + column * grid_size;
    return {load<float>(at), load<float>(at + sizeof(float)), at[2 * sizeof(float)]};
}

/// `component(i)` for each `i` below `width`, in order. A loop would store them one by one, and a
/// CPU stalls when it then loads all four.
Float4 gathered(std::uint32_t width, const auto& component) {
    if (width == 1) return {component(0), 0, 0, 0};
    return {component(0), component(1), component(2), width == 4 ? component(3) : 0};
}

/// The data of a track with several keys.
class KeyTable {
public:
    /// Reads the grids, which must be there.
    KeyTable(const AnimationTrack& track, const std::uint8_t* data, std::span<const float> times)
        : data_(data), times_(times), width_(width_of(track.property)),
          parts_(part_count(track.interpolation)),
          index_bits_(index_bits(track.key_count, times.size())), row_bits_(index_bits_),
          is_rotation_(track.property == TrackProperty::rotation) {
        for (std::size_t i = 0; i < columns(); ++i) row_bits_ += grid_at(data, i).bits;
    }

    [[nodiscard]] std::size_t columns() const { return std::size_t{width_} * parts_; }

    [[nodiscard]] std::uint64_t size(std::uint64_t rows) const {
        return columns() * grid_size + (rows * row_bits_ + 7) / 8;
    }

    [[nodiscard]] std::uint32_t time_index(std::uint64_t row) const {
        return index_bits_ == 0 ? static_cast<std::uint32_t>(row)
                                : code_at(row * row_bits_, index_bits_);
    }

    [[nodiscard]] AnimationKey key(std::uint64_t row) const {
        std::uint64_t bit = row * row_bits_ + index_bits_;
        std::size_t column = 0;
        const auto next_part = [&] {
            return gathered(width_, [&](std::size_t /*component*/) {
                const KeyGrid grid = grid_at(data_, column++);
                return grid.number_of(code_at(std::exchange(bit, bit + grid.bits), grid.bits));
            });
        };
        const float time = times_[time_index(row)];
        if (parts_ > 1) return {time, next_part(), next_part(), next_part()};
        return {time, is_rotation_ ? unit_rotation(next_part()) : next_part()};
    }

private:
    [[nodiscard]] std::uint32_t code_at(std::uint64_t bit, std::uint32_t bits) const {
        const auto word = load<std::uint64_t>(data_ + columns() * grid_size + bit / 8);
        return static_cast<std::uint32_t>((word >> (bit % 8)) & ((std::uint64_t{1} << bits) - 1));
    }

    const std::uint8_t* data_;
    std::span<const float> times_;
    std::uint32_t width_, parts_, index_bits_, row_bits_;
    bool is_rotation_;
};

Float4 lone_value(const AnimationTrack& track, const std::uint8_t* data) {
    const Float4 value = gathered(width_of(track.property), [&](std::size_t i) {
        return load<float>(data + i * sizeof(float));
    });
    return track.property == TrackProperty::rotation ? unit_rotation(value) : value;
}

/// How many bytes of `data` are the track's; nothing if it is malformed.
std::optional<std::uint64_t> checked_size(const TrackRecord& record, Bytes data,
                                          std::span<const float> times) {
    const AnimationTrack track = track_of(record);
    if (track.property > TrackProperty::weight || track.interpolation > Interpolation::cubic ||
        track.key_count == 0) {
        return std::nullopt;
    }
    const auto has = [&](std::uint64_t size) { return fits(size, overread, data.size()); };
    const std::size_t width = width_of(track.property);
    if (track.key_count == 1) {
        return has(width * sizeof(float)) ? std::optional(width * sizeof(float)) : std::nullopt;
    }
    if (!has(width * part_count(track.interpolation) * grid_size)) return std::nullopt;
    const KeyTable table(track, data.data(), times);
    for (std::size_t i = 0; i < table.columns(); ++i) {
        const std::uint8_t bits = grid_at(data.data(), i).bits;
        if (bits > KeyGrid::most_bits && bits != KeyGrid::whole_floats) return std::nullopt;
    }
    if (!has(table.size(track.key_count)) || track.key_count > times.size()) return std::nullopt;
    if (track.key_count == times.size()) return table.size(track.key_count);
    for (std::uint32_t row = 1; row < track.key_count; ++row) {
        if (table.time_index(row) <= table.time_index(row - 1)) return std::nullopt;
    }
    if (table.time_index(track.key_count - 1) >= times.size()) return std::nullopt;
    return table.size(track.key_count);
}

/// How many indices from 0 on pass `test`, which none passes after one has failed.
std::uint32_t count_passing(std::uint32_t count, const auto& test) {
    std::uint32_t passed = 0;
    while (count > 0) {
        const std::uint32_t half = count / 2;
        passed += test(passed + half) ? count - half : 0;
        count = half;
    }
    return passed;
}

std::vector<float> all_times(std::span<const TrackContent> tracks) {
    std::vector<float> times;
    for (const TrackContent& track : tracks) {
        if (track.keys.size() == 1) continue;
        for (const AnimationKey& key : track.keys) times.push_back(key.time);
    }
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

void append_table(Buffer& out, const TrackContent& track, std::span<const float> times) {
    const auto for_each_column = [&](const auto& visit) {
        for (std::size_t part = 0; part < part_count(track.interpolation); ++part) {
            for (std::size_t i = 0; i < width_of(track.property); ++i) {
                visit(track.grids[part][i], key_parts[part], i);
            }
        }
    };
    for_each_column([&](const KeyGrid& grid, auto /*part*/, std::size_t /*component*/) {
        ByteWriter(out).value(Float2{grid.low, grid.step});
        out.push_back(grid.bits);
    });

    std::uint64_t waiting = 0;
    std::uint32_t waiting_bits = 0;
    const auto append = [&](std::uint64_t code, std::uint32_t bits) {
        waiting |= code << waiting_bits;
        for (waiting_bits += bits; waiting_bits >= 8; waiting_bits -= 8, waiting >>= 8U) {
            out.push_back(static_cast<std::uint8_t>(waiting));
        }
    };
    for (const AnimationKey& key : track.keys) {
        const auto index = std::lower_bound(times.begin(), times.end(), key.time) - times.begin();
        const std::uint32_t bits = index_bits(track.keys.size(), times.size());
        if (bits > 0) append(static_cast<std::uint64_t>(index), bits);
        for_each_column([&](const KeyGrid& grid, auto part, std::size_t component) {
            append(grid.code_of((key.*part)[component]), grid.bits);
        });
    }
    append(0, 7);
}

} // namespace

AssetType AnimationView::type() {
    return {"ANM", 1, type_of<Records>().signature};
}

Result<AnimationView> AnimationView::open(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    GALLEY_LET(const auto head, head_of<HeadRecord>(chunks, "ANIM", "animation"));
    AnimationView view;
    view.facts_ = {head.duration, head.error, head.weight_error, head.source_keys};
    GALLEY_LET(view.targets_, chunk_of<TargetRecord>(chunks, "TRGT"));
    GALLEY_LET(view.tracks_, chunk_of<TrackRecord>(chunks, "TRAK"));
    GALLEY_LET(view.times_, chunks.array<float>("TIME"));
    GALLEY_LET(view.keys_, chunk_of<char>(chunks, "KEYS"));
    GALLEY_LET(view.text_, chunk_of<char>(chunks, "TEXT"));
    GALLEY_TRY(view.check());
    return view;
}

Result<void> AnimationView::check() const {
    const auto is_within = [&](float time) { return time >= 0 && time <= facts_.duration; };
    if (!std::isfinite(facts_.duration) || !is_within(0) || times_.size() > UINT32_MAX ||
        !std::all_of(times_.begin(), times_.end(), is_within) ||
        std::adjacent_find(times_.begin(), times_.end(), std::greater_equal()) != times_.end()) {
        return damaged("animation", "its times do not rise from 0 to its duration");
    }
    TargetRecord before;
    for (std::size_t i = 0; i < target_count(); ++i) {
        const auto record = record_at<TargetRecord>(targets_, i);
        if (!record.name.within(text_) || (i > 0 && record.node <= before.node) ||
            record.track_end < before.track_end || record.track_end > track_count()) {
            return damaged("animation", concat("target ", i, " is malformed"));
        }
        before = record;
    }
    std::uint64_t end = 0;
    for (std::size_t i = 0; i < track_count(); ++i) {
        const auto record = record_at<TrackRecord>(tracks_, i);
        const auto size = record.offset == end
                              ? checked_size(record, keys_.subspan(record.offset), times_)
                              : std::nullopt;
        if (!size) return damaged("animation", concat("track ", i, " is malformed"));
        end += *size;
    }
    return {};
}

std::size_t AnimationView::target_count() const {
    return targets_.size() / sizeof(TargetRecord);
}

AnimationTarget AnimationView::target(std::size_t index) const {
    const auto record = record_at<TargetRecord>(targets_, index);
    const std::uint32_t first =
        index == 0 ? 0 : record_at<TargetRecord>(targets_, index - 1).track_end;
    return {record.name.in(text_), record.node, first, record.track_end - first};
}

std::optional<std::uint32_t> AnimationView::find_target(std::uint32_t node) const {
    const auto count = static_cast<std::uint32_t>(target_count());
    const std::uint32_t found =
        count_passing(count, [&](std::uint32_t i) { return target(i).node < node; });
    return found < count && target(found).node == node ? std::optional(found) : std::nullopt;
}

std::optional<std::uint32_t> AnimationView::find_target(std::string_view name) const {
    for (std::uint32_t i = 0; i < target_count(); ++i) {
        if (target(i).name == name) return i;
    }
    return std::nullopt;
}

std::size_t AnimationView::track_count() const {
    return tracks_.size() / sizeof(TrackRecord);
}

AnimationTrack AnimationView::track(std::size_t index) const {
    return track_of(record_at<TrackRecord>(tracks_, index));
}

AnimationKey AnimationView::key(std::size_t track, std::uint32_t index) const {
    const auto record = record_at<TrackRecord>(tracks_, track);
    assert(index < record.key_count);
    const std::uint8_t* data = &keys_[record.offset];
    if (record.key_count == 1) return {.value = lone_value(track_of(record), data)};
    return KeyTable(track_of(record), data, times_).key(index);
}

ClipTime AnimationView::at(double seconds, Playback playback) const {
    const double duration = facts_.duration;
    if (playback == Playback::loop && duration > 0) {
        seconds -= std::floor(seconds / duration) * duration;
    }
    const auto time = static_cast<float>(seconds > 0 ? std::min(seconds, duration) : 0);
    const auto passed = std::upper_bound(times_.begin(), times_.end(), time) - times_.begin();
    return {time, static_cast<std::uint32_t>(passed)};
}

Float4 AnimationView::value(std::size_t track, ClipTime time) const {
    const auto record = record_at<TrackRecord>(tracks_, track);
    const AnimationTrack kind = track_of(record);
    const std::uint8_t* data = &keys_[record.offset];
    if (kind.key_count == 1) return lone_value(kind, data);

    const KeyTable table(kind, data, times_);
    const auto is_passed = [&](std::uint32_t row) {
        return table.time_index(row) < time.times_passed;
    };
    const std::uint32_t next = kind.key_count == times_.size()
                                   ? std::min(time.times_passed, kind.key_count)
                                   : count_passing(kind.key_count, is_passed);
    if (next > 0 && next < kind.key_count) {
        return value_between(kind, table.key(next - 1), table.key(next), time.seconds);
    }
    const Float4 held = table.key(next == 0 ? 0 : next - 1).value;
    return kind.property == TrackProperty::rotation ? unit_rotation(held) : held;
}

Buffer write_animation(const AnimationFacts& facts, std::span<const TrackContent> tracks) {
    const std::vector<float> times = all_times(tracks);
    std::vector<TargetRecord> targets;
    std::vector<TrackRecord> records;
    Buffer keys, text;
    for (const TrackContent& track : tracks) {
        records.push_back({static_cast<std::uint32_t>(keys.size()),
                           static_cast<std::uint32_t>(track.keys.size()), track.morph_target,
                           static_cast<std::uint8_t>(track.property),
                           static_cast<std::uint8_t>(track.interpolation)});
        if (targets.empty() || targets.back().node != track.node) {
            targets.push_back({TextRun::append(text, track.name), track.node});
        }
        targets.back().track_end = static_cast<std::uint32_t>(records.size());
        if (track.keys.size() > 1) {
            append_table(keys, track, times);
        } else {
            const std::span value(track.keys[0].value.data(), width_of(track.property));
            ByteWriter(keys).raw(bytes_of(value));
        }
    }
    ByteWriter(keys).value(std::uint64_t{0});
    const HeadRecord head = {facts.duration, facts.error, facts.weight_error, facts.source_keys};
    const Chunk chunks[] = {{"ANIM", bytes_of_record(head)},
                            {"TRGT", bytes_of(std::span(targets))},
                            {"TRAK", bytes_of(std::span(records))},
                            {"TIME", bytes_of(std::span(times))},
                            {"KEYS", keys},
                            {"TEXT", text}};
    return write_chunks(chunks);
}

} // namespace galley
