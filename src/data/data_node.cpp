#include <galley/data/data_node.h>

#include <galley/core/hash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace galley {
namespace {

/// Up to this many keys, comparing each is quicker than hashing.
constexpr std::size_t most_unindexed_members = 12;

} // namespace

DataNode::DataNode() = default;
DataNode::DataNode(double value) : value_(value) {}
DataNode::DataNode(std::string value) : value_(std::move(value)) {}
DataNode::DataNode(std::string_view value) : DataNode(std::string(value)) {}
DataNode::DataNode(const char* value) : DataNode(std::string(value)) {}
DataNode::DataNode(const DataNode& other) = default;
DataNode::DataNode(DataNode&& other) noexcept = default;
DataNode::~DataNode() = default;

DataNode& DataNode::operator=(const DataNode& other) {
    return *this = DataNode(other);
}

DataNode& DataNode::operator=(DataNode&& other) noexcept {
    // `other` may lie inside this node, so it is taken out before the old value goes.
    DataNode taken(std::move(other));
    value_ = std::move(taken.value_);
    position_ = taken.position_;
    return *this;
}

void DataNode::hold(bool value) {
    value_ = value;
}

void DataNode::hold(std::int64_t value) {
    value_ = value;
}

void DataNode::hold(std::uint64_t value) {
    if (std::in_range<std::int64_t>(value)) {
        value_ = static_cast<std::int64_t>(value);
    } else {
        value_ = value;
    }
}

DataNode DataNode::array(std::vector<DataNode> items) {
    DataNode node;
    node.value_ = std::move(items);
    return node;
}

DataNode DataNode::object() {
    DataNode node;
    node.value_ = Object{};
    return node;
}

DataNode DataNode::object(std::initializer_list<Member> members) {
    DataNode node = object();
    for (const Member& member : members) node.set(member.key, member.value, member.key_position);
    return node;
}

DataNode::Kind DataNode::kind() const {
    static constexpr std::array kinds = {Kind::null,    Kind::boolean,  Kind::integer,
                                         Kind::integer, Kind::floating, Kind::string,
                                         Kind::array,   Kind::object};
    return kinds[value_.index()];
}

std::optional<bool> DataNode::as_boolean() const {
    if (const auto* value = std::get_if<bool>(&value_)) return *value;
    return std::nullopt;
}

std::optional<std::int64_t> DataNode::as_integer() const {
    if (const auto* value = std::get_if<std::int64_t>(&value_)) return *value;
    return std::nullopt;
}

std::optional<std::uint64_t> DataNode::as_unsigned() const {
    if (const auto* value = std::get_if<std::uint64_t>(&value_)) return *value;
    if (const auto value = as_integer(); value >= 0) return static_cast<std::uint64_t>(*value);
    return std::nullopt;
}

std::optional<double> DataNode::as_number() const {
    if (const auto* value = std::get_if<double>(&value_)) return *value;
    if (const auto value = as_integer()) return static_cast<double>(*value);
    if (const auto value = as_unsigned()) return static_cast<double>(*value);
    return std::nullopt;
}

std::optional<std::string_view> DataNode::as_string() const {
    if (const auto* value = std::get_if<std::string>(&value_)) return *value;
    return std::nullopt;
}

std::span<const DataNode> DataNode::items() const {
    if (const auto* items = std::get_if<std::vector<DataNode>>(&value_)) return *items;
    return {};
}

std::span<DataNode> DataNode::items() {
    if (auto* items = std::get_if<std::vector<DataNode>>(&value_)) return *items;
    return {};
}

std::span<const DataNode::Member> DataNode::members() const {
    if (const auto* object = std::get_if<Object>(&value_)) return object->members;
    return {};
}

/// The slot that holds `key`, or the free one where it belongs.
std::size_t DataNode::Object::slot_of(std::string_view key) const {
    const std::size_t mask = slots.size() - 1;
    std::size_t slot = checksum(bytes_of(key)) & mask;
    while (slots[slot] != 0 && members[slots[slot] - 1].key != key) slot = (slot + 1) & mask;
    return slot;
}

void DataNode::Object::index_last_member() {
    if (members.size() <= most_unindexed_members) return;
    std::size_t first = members.size() - 1;
    if (slots.size() < 2 * members.size()) {
        slots.assign(std::bit_ceil(3 * members.size()), 0);
        first = 0;
    }
    for (std::size_t i = first; i < members.size(); ++i) {
        slots[slot_of(members[i].key)] = static_cast<std::uint32_t>(i + 1);
    }
}

const DataNode::Member* DataNode::find_member(std::string_view key) const {
    const auto* object = std::get_if<Object>(&value_);
    if (!object) return nullptr;
    if (object->slots.empty()) {
        const auto found = std::ranges::find(object->members, key, &Member::key);
        return found == object->members.end() ? nullptr : &*found;
    }
    const std::uint32_t entry = object->slots[object->slot_of(key)];
    return entry == 0 ? nullptr : &object->members[entry - 1];
}

const DataNode* DataNode::find(std::string_view key) const {
    const Member* member = find_member(key);
    return member ? &member->value : nullptr;
}

DataNode* DataNode::find(std::string_view key) {
    return const_cast<DataNode*>(std::as_const(*this).find(key));
}

DataNode& DataNode::set(std::string key, DataNode value, Position key_position) {
    if (auto* member = const_cast<Member*>(find_member(key))) {
        member->key_position = key_position;
        return member->value = std::move(value);
    }
    if (!is_object()) value_ = Object{};
    auto& object = std::get<Object>(value_);
    object.members.push_back({std::move(key), std::move(value), key_position});
    object.index_last_member();
    return object.members.back().value;
}

std::optional<DataNode> DataNode::remove(std::string_view key) {
    const Member* member = find_member(key);
    if (!member) return std::nullopt;
    auto& object = std::get<Object>(value_);
    const auto place = object.members.begin() + (member - object.members.data());
    DataNode value = std::move(place->value);
    object.members.erase(place);
    object.slots.clear();
    object.index_last_member(); // and, with no table, all before it
    return value;
}

DataNode& DataNode::push_back(DataNode item) {
    if (!is_array()) value_ = std::vector<DataNode>();
    return std::get<std::vector<DataNode>>(value_).emplace_back(std::move(item));
}

bool operator==(const DataNode& left, const DataNode& right) {
    using Kind = DataNode::Kind;
    if (left.kind() != right.kind()) return false;
    switch (left.kind()) {
    case Kind::null: return true;
    case Kind::boolean: return left.as_boolean() == right.as_boolean();
    case Kind::integer:
        return left.as_integer() == right.as_integer() && left.as_unsigned() == right.as_unsigned();
    case Kind::floating:
        return std::bit_cast<std::uint64_t>(*left.as_number()) ==
               std::bit_cast<std::uint64_t>(*right.as_number());
    case Kind::string: return left.as_string() == right.as_string();
    case Kind::array: return std::ranges::equal(left.items(), right.items());
    case Kind::object:
        return std::ranges::equal(left.members(), right.members(), [](auto& one, auto& other) {
            return one.key == other.key && one.value == other.value;
        });
    }
    return false;
}

std::string_view name_of(DataNode::Kind kind) {
    static constexpr std::array names = {"null",     "a boolean", "an integer", "a float",
                                         "a string", "an array",  "an object"};
    return names[static_cast<std::size_t>(kind)];
}

} // namespace galley
