#include <galley/formats/shader.h>

#include "formats/shader_records.h"

#include <algorithm>

namespace galley {
namespace {

using namespace records;
using shader_records::HeadRecord;

constexpr std::uint32_t spirv_magic = 0x07230203;
constexpr std::size_t spirv_header_words = 5;

/// Its values are the next of `VALS`.
struct OptionRecord {
    TextRun name;
    std::uint32_t shift = 0;
    std::uint32_t value_count = 0; ///< 0 for a flag
};

struct Records {
    shader_records::ReflectionRecords reflection;
    OptionRecord option;
    TextRun value;
    std::uint64_t key = 0;
    TextRun address;
};

void describe(StructType<OptionRecord>& type) {
    type.field("name", &OptionRecord::name, {})
        .field("shift", &OptionRecord::shift, {})
        .field("value_count", &OptionRecord::value_count, {});
}

void describe(StructType<Records>& type) {
    type.field("reflection", &Records::reflection, {})
        .field("OPTS", &Records::option, {})
        .field("VALS", &Records::value, {})
        .field("KEYS", &Records::key, {})
        .field("ADDR", &Records::address, {});
}

std::uint32_t bit_of(ShaderStage stage) {
    return 1U << static_cast<unsigned>(stage);
}

/// Where the address for `stage` of the `variant`th variant is in `ADDR`.
std::size_t address_slot(std::uint32_t stages, std::size_t variant, ShaderStage stage) {
    return variant * static_cast<std::size_t>(std::popcount(stages)) +
           static_cast<std::size_t>(std::popcount(stages & (bit_of(stage) - 1)));
}

bool all_within(Bytes runs, Bytes text) {
    for (std::size_t i = 0; i < runs.size() / sizeof(TextRun); ++i) {
        if (!record_at<TextRun>(runs, i).within(text)) return false;
    }
    return true;
}

} // namespace

std::string_view name_of(ShaderStage stage) {
    constexpr std::string_view names[shader_stage_count] = {
        "vertex",  "hull",        "domain", "geometry",       "pixel",
        "compute", "task",        "mesh",   "ray_generation", "intersection",
        "any_hit", "closest_hit", "miss",   "callable"};
    return names[static_cast<std::size_t>(stage)];
}

AssetType ShaderView::type() {
    return {"SHD", 1, type_of<Records>().signature};
}

Result<ShaderView> ShaderView::open(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    GALLEY_LET(const auto head, head_of<HeadRecord>(chunks, "SHDR", "shader"));
    GALLEY_TRY(shader_records::read_reflection(chunks, nullptr));
    if (head.stages == 0 || head.stages >> shader_stage_count != 0) {
        return damaged("shader", "its stages are unknown");
    }
    ShaderView view;
    view.payload_ = payload;
    view.stages_ = head.stages;
    GALLEY_LET(view.code_, chunks.array<std::uint32_t>("SPRV"));
    if (!view.is_index()) {
        if (view.code_.size() < spirv_header_words || view.code_[0] != spirv_magic ||
            !std::has_single_bit(head.stages)) {
            return damaged("shader", "its code is not one stage of SPIR-V");
        }
        return view;
    }
    GALLEY_LET(view.variants_, chunks.array<ShaderVariant>("KEYS"));
    GALLEY_LET(view.options_, chunk_of<OptionRecord>(chunks, "OPTS"));
    GALLEY_LET(view.values_, chunk_of<TextRun>(chunks, "VALS"));
    GALLEY_LET(view.addresses_, chunk_of<TextRun>(chunks, "ADDR"));
    GALLEY_LET(view.text_, chunk_of<char>(chunks, "TEXT"));
    GALLEY_TRY(view.check_index());
    return view;
}

Result<void> ShaderView::check_index() const {
    const std::size_t slots = variants_.size() * static_cast<std::size_t>(std::popcount(stages_));
    const auto out_of_order = [](ShaderVariant a, ShaderVariant b) { return a.bits >= b.bits; };
    if (slots == 0 || addresses_.size() != slots * sizeof(TextRun) ||
        !all_within(addresses_, text_) ||
        std::adjacent_find(variants_.begin(), variants_.end(), out_of_order) != variants_.end()) {
        return damaged("shader", "its variants are malformed");
    }
    std::uint64_t value_count = 0;
    for (std::size_t i = 0; i < options_.size() / sizeof(OptionRecord); ++i) {
        const auto option = record_at<OptionRecord>(options_, i);
        if (!option.name.within(text_) || option.shift >= 64) {
            return damaged("shader", concat("option ", i, " is malformed"));
        }
        value_count += option.value_count;
    }
    if (value_count != values_.size() / sizeof(TextRun) || !all_within(values_, text_)) {
        return damaged("shader", "the values of its enumerations are malformed");
    }
    return {};
}

bool ShaderView::has_stage(ShaderStage stage) const {
    return (stages_ & bit_of(stage)) != 0;
}

ShaderStage ShaderView::stage() const {
    return static_cast<ShaderStage>(std::countr_zero(stages_));
}

ShaderReflection ShaderView::reflection() const {
    ShaderReflection reflection;
    [[maybe_unused]] const Result<void> read =
        shader_records::read_reflection(*ChunkView::open(payload_), &reflection);
    assert(read);
    return reflection;
}

std::vector<ShaderOption> ShaderView::options() const {
    std::vector<ShaderOption> options(options_.size() / sizeof(OptionRecord));
    std::size_t next_value = 0;
    for (std::size_t i = 0; i < options.size(); ++i) {
        const auto record = record_at<OptionRecord>(options_, i);
        options[i] = {.name = std::string(record.name.in(text_)), .shift = record.shift};
        while (options[i].values.size() < record.value_count) {
            options[i].values.emplace_back(record_at<TextRun>(values_, next_value++).in(text_));
        }
    }
    return options;
}

std::optional<ShaderVariant> ShaderView::flag(std::string_view name) const {
    for (std::size_t i = 0; i < options_.size() / sizeof(OptionRecord); ++i) {
        const auto option = record_at<OptionRecord>(options_, i);
        if (option.value_count == 0 && option.name.in(text_) == name) {
            return ShaderVariant{std::uint64_t{1} << option.shift};
        }
    }
    return std::nullopt;
}

std::optional<ShaderVariant> ShaderView::value(std::string_view name, std::string_view word) const {
    std::size_t first_value = 0;
    for (std::size_t i = 0; i < options_.size() / sizeof(OptionRecord); ++i) {
        const auto option = record_at<OptionRecord>(options_, i);
        const std::uint32_t candidates = option.name.in(text_) == name ? option.value_count : 0;
        for (std::uint32_t value = 0; value < candidates; ++value) {
            if (record_at<TextRun>(values_, first_value + value).in(text_) == word) {
                return ShaderVariant{std::uint64_t{value} << option.shift};
            }
        }
        first_value += option.value_count;
    }
    return std::nullopt;
}

std::optional<std::string_view> ShaderView::code_address(ShaderStage stage,
                                                         ShaderVariant variant) const {
    const auto found = std::lower_bound(variants_.begin(), variants_.end(), variant);
    if (!has_stage(stage) || found == variants_.end() || *found != variant) return std::nullopt;
    const auto row = static_cast<std::size_t>(found - variants_.begin());
    const auto address = record_at<TextRun>(addresses_, address_slot(stages_, row, stage));
    if (address.count == 0) return std::nullopt;
    return address.in(text_);
}

Buffer write_shader_index(std::span<const ShaderOption> options,
                          std::span<const ShaderCodeAddress> code,
                          const ShaderReflection& reflection) {
    Buffer text, option_records, values;
    for (const ShaderOption& option : options) {
        ByteWriter(option_records)
            .value(OptionRecord{TextRun::append(text, option.name), option.shift,
                                static_cast<std::uint32_t>(option.values.size())});
        for (const std::string& word : option.values) {
            ByteWriter(values).value(TextRun::append(text, word));
        }
    }
    std::uint32_t stages = 0;
    std::vector<ShaderVariant> variants;
    for (const ShaderCodeAddress& one : code) {
        stages |= bit_of(one.stage);
        variants.push_back(one.variant);
    }
    std::sort(variants.begin(), variants.end());
    variants.erase(std::unique(variants.begin(), variants.end()), variants.end());
    std::vector<TextRun> addresses(variants.size() *
                                   static_cast<std::size_t>(std::popcount(stages)));
    for (const ShaderCodeAddress& one : code) {
        const auto row = std::lower_bound(variants.begin(), variants.end(), one.variant);
        addresses[address_slot(stages, static_cast<std::size_t>(row - variants.begin()),
                               one.stage)] = TextRun::append(text, one.address);
    }
    const Chunk chunks[] = {{"OPTS", option_records},
                            {"VALS", values},
                            {"KEYS", bytes_of(std::span(variants))},
                            {"ADDR", bytes_of(std::span(addresses))}};
    return shader_records::write_with_reflection(stages, reflection, chunks, std::move(text));
}

Buffer write_shader_code(ShaderStage stage, std::span<const std::uint32_t> code,
                         const ShaderReflection& reflection) {
    const Chunk chunks[] = {{"SPRV", bytes_of(code)}};
    return shader_records::write_with_reflection(bit_of(stage), reflection, chunks, {});
}

} // namespace galley
