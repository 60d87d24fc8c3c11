// The JSON of a glTF file, read with a type check at every step.
//
// A value of the wrong kind gives the fallback, and the document keeps the first such fault, as a
// `ByteReader` does: the importer reads straight through and asks once. A value does not carry its
// path. That is searched for when a message needs it, so a sound file pays nothing for it.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

#include <array>
#include <memory>

namespace galley {

class JsonDocument;

/// A value of a document, or a member that is absent. `null` counts as absent.
class JsonValue {
public:
    explicit operator bool() const { return absent_key_.empty(); }

    /// A member of an object. `key` must outlive the result.
    [[nodiscard]] JsonValue operator[](std::string_view key) const;

    /// The same value; a fault if it is absent.
    [[nodiscard]] JsonValue required() const;

    /// For `extras`, which may be anything without being at fault.
    [[nodiscard]] bool is_object() const;
    [[nodiscard]] bool is_array() const;
    [[nodiscard]] bool is_text() const;

    [[nodiscard]] std::vector<JsonValue> items() const;
    [[nodiscard]] std::vector<std::string_view> keys() const;
    [[nodiscard]] std::string_view text(std::string_view fallback = {}) const;
    [[nodiscard]] bool flag() const;

    /// A finite number.
    [[nodiscard]] float number(float fallback) const;

    /// An array of exactly as many numbers as `fallback` has.
    template <std::size_t Count>
    [[nodiscard]] std::array<float, Count> numbers(std::array<float, Count> fallback) const {
        read_numbers(fallback);
        return fallback;
    }

    /// A whole number that 32 bits hold.
    [[nodiscard]] std::uint32_t whole(std::uint32_t fallback = 0) const;

    /// An index into the top-level array `list`, which has `count` items.
    [[nodiscard]] std::optional<std::uint32_t> index(std::string_view list,
                                                     std::size_t count) const;

    /// `meshes[2].primitives[0].mode`. Takes a search of the document.
    [[nodiscard]] std::string path() const;

    /// Records a fault at this value, unless there is one already. The result saves a line in
    /// callers that return an optional.
    std::nullopt_t fail(std::string_view message, ErrorCode code = ErrorCode::invalid) const;

private:
    friend class JsonDocument;

    /// A `simdjson::dom::element`, whose header takes too long to compile to include it here.
    using Element = std::array<std::uintptr_t, 2>;

    JsonValue(JsonDocument& document, Element element, std::string_view absent_key = {})
        : document_(&document), element_(element), absent_key_(absent_key) {}

    void read_numbers(std::span<float> numbers) const;

    JsonDocument* document_;
    Element element_; ///< for an absent member, the nearest object that is there
    std::string_view absent_key_;
};

/// A parsed text. Its values and their text are valid while it lives.
class JsonDocument {
public:
    /// Takes whatever `read_json` does, in any encoding that `decode_text` knows. `text` must
    /// outlive the document.
    [[nodiscard]] static Result<std::unique_ptr<JsonDocument>> parse(Bytes text,
                                                                     std::uint32_t max_nesting);
    JsonDocument();
    ~JsonDocument();

    [[nodiscard]] JsonValue root();

    /// Where the text has `key` of an item of the top-level array `list`. The first call reads the
    /// text again, so ask only for a message.
    [[nodiscard]] Position position_of(std::string_view list, std::size_t index,
                                       std::string_view key);

    /// The first fault that any of its values has met, with its line and column.
    [[nodiscard]] const Result<void>& status() const { return status_; }

private:
    friend class JsonValue;
    struct Tree;

    std::unique_ptr<Tree> tree_;
    Result<void> status_;
};

/// The version of the parser behind it.
[[nodiscard]] std::string json_parser_version();

} // namespace galley
