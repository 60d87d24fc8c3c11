#pragma once

#include <galley/core/result.h>

#include <concepts>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

namespace galley {

/// A value of a document, whatever its syntax was, with the place where it was written.
///
///     DataNode size = DataNode::object({{"width", 64}, {"tags", DataNode::array({"ui"})}});
///     size.set("height", 32);
///     if (const DataNode* width = size.find("width")) use(width->as_integer());
///
/// Asking a node for a kind that it is not gives nothing, so untrusted documents are safe to read.
class DataNode {
public:
    /// What a node holds.
    enum class Kind : std::uint8_t { null, boolean, integer, floating, string, array, object };

    /// A key of an object with its value.
    struct Member;

    /// Null.
    DataNode();

    /// A boolean, an integer, a float or a string.
    template <std::integral T>
    DataNode(T value) : DataNode() {
        if constexpr (std::is_same_v<T, bool>) {
            hold(value);
        } else if constexpr (std::is_signed_v<T>) {
            hold(std::int64_t{value});
        } else {
            hold(std::uint64_t{value});
        }
    }
    DataNode(double value);
    DataNode(std::string value);
    DataNode(std::string_view value);
    DataNode(const char* value);

    DataNode(const DataNode& other);
    DataNode(DataNode&& other) noexcept;
    DataNode& operator=(const DataNode& other);
    DataNode& operator=(DataNode&& other) noexcept;
    ~DataNode();

    /// An array of `items`.
    [[nodiscard]] static DataNode array(std::vector<DataNode> items = {});

    /// An empty object, or one made by calling `set` for each of `members`.
    [[nodiscard]] static DataNode object();
    [[nodiscard]] static DataNode object(std::initializer_list<Member> members);

    /// What this node holds.
    [[nodiscard]] Kind kind() const;
    [[nodiscard]] bool is_null() const { return kind() == Kind::null; }
    [[nodiscard]] bool is_array() const { return kind() == Kind::array; }
    [[nodiscard]] bool is_object() const { return kind() == Kind::object; }

    /// The value, if it is of that kind and fits. `as_number` takes integers and floats.
    [[nodiscard]] std::optional<bool> as_boolean() const;
    [[nodiscard]] std::optional<std::int64_t> as_integer() const;
    [[nodiscard]] std::optional<std::uint64_t> as_unsigned() const;
    [[nodiscard]] std::optional<double> as_number() const;
    [[nodiscard]] std::optional<std::string_view> as_string() const;

    /// The items of an array; none for another kind.
    [[nodiscard]] std::span<const DataNode> items() const;
    [[nodiscard]] std::span<DataNode> items();

    /// The members of an object, in the order in which they were first set; none for another kind.
    [[nodiscard]] std::span<const Member> members() const;

    /// The value or the member under `key`, or null, in constant time. Valid until the next `set`.
    [[nodiscard]] const DataNode* find(std::string_view key) const;
    [[nodiscard]] DataNode* find(std::string_view key);
    [[nodiscard]] const Member* find_member(std::string_view key) const;

    /// Adds a member or replaces one in its place, and returns the stored value. A node that was no
    /// object becomes an empty one first.
    DataNode& set(std::string key, DataNode value, Position key_position = {});

    /// Takes the member under `key` out of an object, in linear time, and gives its value.
    std::optional<DataNode> remove(std::string_view key);

    /// Appends an item and returns it. A node that was no array becomes an empty one first.
    DataNode& push_back(DataNode item);

    /// Where the value starts in its document.
    [[nodiscard]] Position position() const { return position_; }
    void set_position(Position position) { position_ = position; }

    /// Whether two trees say the same. Positions do not count; the order of keys does. Floats
    /// compare by their bits, and 1 is not 1.0.
    friend bool operator==(const DataNode& left, const DataNode& right);

private:
    struct Object {
        std::vector<Member> members;
        std::vector<std::uint32_t> slots; ///< a hash table of indices + 1; small objects have none

        [[nodiscard]] std::size_t slot_of(std::string_view key) const;
        void index_last_member();
    };

    void hold(bool value);
    void hold(std::int64_t value);
    void hold(std::uint64_t value);

    // `std::uint64_t` holds only what `std::int64_t` cannot.
    std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string,
                 std::vector<DataNode>, Object>
        value_;
    Position position_;
};

struct DataNode::Member {
    std::string key;
    DataNode value;
    Position key_position = {};
};

/// The kind as a message names it: "null", "an integer", "an array".
[[nodiscard]] std::string_view name_of(DataNode::Kind kind);

} // namespace galley
