#pragma once

#include "data/xml_characters.h"

namespace galley::xml {

/// Reads the pieces of syntax that the declaration, the DOCTYPE and the content share. Each
/// function passes what it reads, and checks its characters.
class Cursor {
public:
    /// The parts of `<?target data?>`.
    struct Instruction {
        std::string_view target;
        std::string_view data;
    };

    explicit Cursor(std::string_view text, std::size_t offset = 0)
        : text_(text), rest_(text.substr(offset)) {}

    [[nodiscard]] std::string_view rest() const { return rest_; }
    [[nodiscard]] std::size_t offset() const { return offset_of(rest_); }
    [[nodiscard]] std::uint32_t offset_of(std::string_view part) const {
        return static_cast<std::uint32_t>(part.data() - text_.data());
    }
    void move_to(std::size_t offset) { rest_ = text_.substr(offset); }

    /// What has been passed since `start` was the rest.
    [[nodiscard]] std::string_view since(std::string_view start) const {
        return {start.data(), start.size() - rest_.size()};
    }

    /// The byte so far ahead; 0 past the end.
    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        return ahead < rest_.size() ? rest_[ahead] : '\0';
    }

    /// Whether `word` comes next. Most do not, and a first look spares the call of `memcmp`.
    [[nodiscard]] bool at(std::string_view word) const {
        return peek() == word[0] && (word.size() == 1 || rest_.starts_with(word));
    }
    [[nodiscard]] bool at_quote() const { return peek() == '"' || peek() == '\''; }

    std::string_view take(std::size_t size) {
        rest_.remove_prefix(size);
        return {rest_.data() - size, size};
    }

    /// These pass something if it is there, and say whether it was.
    bool skip(std::string_view word) {
        const bool is_there = at(word);
        if (is_there) take(word.size());
        return is_there;
    }
    bool skip_space() { return !take(ascii_run(Class::space, rest_)).empty(); }

    Result<void> expect(std::string_view word);
    Result<void> expect_space();

    /// `what` is its role, as in "an attribute's name".
    Result<std::string_view> name(std::string_view what) {
        const std::size_t size = name_size(rest_);
        if (size == 0) return expected(what);
        return take(size);
    }

    /// What lies between two quotes, not decoded.
    Result<std::string_view> literal();

    /// These start at the `<`, and give what lies inside, with line ends as they are written.
    Result<std::string_view> comment();
    Result<std::string_view> cdata();
    Result<Instruction> instruction();

    /// Starts at the `&`, and appends the character that is meant.
    Result<void> reference(std::string& decoded);

    /// Starts inside the quotes of the value that begins at `start`, and appends the rest of it.
    Result<void> rest_of_value(std::string_view start, char quote, std::string& decoded);

    /// A mistake at the start of `place`, which is a part of the text.
    [[nodiscard]] Error mistake(std::string_view place, std::string message,
                                ErrorCode code = ErrorCode::invalid) const;

    /// "expected `what`, but found ..." here, unless the character is at fault by itself.
    [[nodiscard]] Error expected(std::string_view what) const;

private:
    Result<std::string_view> until(std::string_view end, std::string_view start,
                                   std::string_view what);
    Result<char32_t> character_number(std::string_view start);

    std::string_view text_;
    std::string_view rest_;
};

} // namespace galley::xml
