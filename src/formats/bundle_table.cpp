#include <galley_internal/formats/bundle_table.h>

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

#include <algorithm>
#include <cstddef>
#include <map>

namespace galley {
namespace {

struct Row {
    std::uint64_t checksum;
    Digest name;
    Digest hash;
    std::uint64_t size;
    std::uint32_t id;
    std::uint32_t flags;
    std::uint32_t group_offset;
    std::uint32_t group_size;
};

static_assert(sizeof(Row) == 96);

constexpr std::uint32_t remote_flag = 1;

Error damaged() {
    return {ErrorCode::invalid, "damaged catalog: its list of bundles does not match its checksum"};
}

std::uint64_t count_checksum(const std::uint64_t& count) {
    return checksum(bytes_of(std::span(&count, 1)));
}

std::uint64_t row_checksum(const Row& row, Bytes group) {
    return checksum(bytes_of(std::span(&row, 1)).subspan(sizeof row.checksum)) ^ checksum(group);
}

} // namespace

std::vector<std::string_view> BundleRecord::groups() const {
    std::vector<std::string_view> names = {group};
    for (std::string_view rest = other_groups; !rest.empty();) {
        rest.remove_prefix(1);
        names.push_back(rest.substr(0, rest.find('\0')));
        rest.remove_prefix(names.back().size());
    }
    return names;
}

std::string BundleRecord::file_name() const {
    return concat(name.hex().substr(0, 32), ".bundle");
}

std::string BundleRecord::path() const {
    return concat(remote ? remote_bundle_folder : local_bundle_folder, '/', file_name());
}

Buffer write_bundle_table(std::span<const BundleRecord> bundles) {
    std::map<std::string, std::uint32_t> group_offsets;
    for (const BundleRecord& bundle : bundles)
        group_offsets.emplace(concat(bundle.group, bundle.other_groups), 0);
    std::string groups;
    for (auto& [group, offset] : group_offsets) {
        offset = static_cast<std::uint32_t>(groups.size());
        groups += group;
    }

    std::vector<Row> rows;
    rows.reserve(bundles.size());
    for (const BundleRecord& bundle : bundles) {
        const std::string names = concat(bundle.group, bundle.other_groups);
        rows.push_back({0, bundle.name, bundle.hash, bundle.size, bundle.id,
                        bundle.remote ? remote_flag : 0U, group_offsets[names],
                        static_cast<std::uint32_t>(names.size())});
        rows.back().checksum = row_checksum(rows.back(), bytes_of(names));
    }
    std::ranges::sort(rows, {}, &Row::id);

    Buffer table;
    ByteWriter out(table);
    out.value<std::uint64_t>(rows.size());
    out.value(count_checksum(rows.size()));
    out.raw(bytes_of(std::span(rows)));
    out.raw(bytes_of(groups));
    return table;
}

Result<BundleTable> BundleTable::open(Bytes table) {
    if (table.empty()) return BundleTable({}, {});
    ByteReader in(table);
    const auto count = in.value<std::uint64_t>();
    if (in.value<std::uint64_t>() != count_checksum(count)) return damaged();
    if (count > in.rest().size() / sizeof(Row)) return damaged();
    const Bytes rows = in.raw(static_cast<std::size_t>(count) * sizeof(Row));
    return BundleTable(rows, in.rest());
}

std::size_t BundleTable::size() const {
    return records_.size() / sizeof(Row);
}

Result<BundleRecord> BundleTable::record(std::size_t index) const {
    const auto row = load<Row>(&records_[index * sizeof(Row)]);
    if (!fits(row.group_offset, row.group_size, groups_.size())) return damaged();
    const Bytes group = groups_.subspan(row.group_offset, row.group_size);
    if (row.checksum != row_checksum(row, group)) return damaged();
    const std::string_view names = text_of(group);
    const std::string_view own = names.substr(0, names.find('\0'));
    return BundleRecord{.id = row.id,
                        .name = row.name,
                        .group = own,
                        .size = row.size,
                        .remote = (row.flags & remote_flag) != 0,
                        .hash = row.hash,
                        .other_groups = names.substr(own.size())};
}

// The ids on the way are not checked: a wrong one can only make the search fail.
Result<BundleRecord> BundleTable::find(std::uint32_t id) const {
    for (std::size_t low = 0, high = size(); low < high;) {
        const std::size_t middle = low + (high - low) / 2;
        const auto found = load<std::uint32_t>(&records_[middle * sizeof(Row) + offsetof(Row, id)]);
        if (found == id) return record(middle);
        if (found < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return Error{ErrorCode::invalid, "damaged catalog: an entry's bundle is not in its list"};
}

Result<std::vector<BundleRecord>> BundleTable::records() const {
    std::vector<BundleRecord> all;
    all.reserve(size());
    for (std::size_t index = 0; index < size(); ++index) {
        GALLEY_LET(const BundleRecord bundle, record(index));
        all.push_back(bundle);
    }
    return all;
}

} // namespace galley
