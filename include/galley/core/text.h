#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace galley {

namespace detail {

/// One argument of `concat`, as text.
class TextPiece {
public:
    TextPiece(std::string_view text) : text_(text) {}
    TextPiece(const std::string& text) : text_(text) {}
    TextPiece(const char* text) : text_(text) {}
    TextPiece(char character) : digits_{character}, text_(digits_, 1) {}
    TextPiece(double number);
    TextPiece(bool) = delete;
    template <std::integral T>
    TextPiece(T number) {
        if constexpr (std::is_signed_v<T>) {
            print(static_cast<std::int64_t>(number));
        } else {
            print(static_cast<std::uint64_t>(number));
        }
    }
    TextPiece(const TextPiece&) = delete;

    [[nodiscard]] std::string_view text() const { return text_; }

private:
    void print(std::int64_t number);
    void print(std::uint64_t number);

    char digits_[32];
    std::string_view text_;
};

std::string join(std::initializer_list<TextPiece> pieces);

} // namespace detail

/// Strings, characters and numbers, joined. Numbers do not depend on the locale, and a float is the
/// shortest text that reads back as the same value.
template <class... Pieces>
[[nodiscard]] std::string concat(const Pieces&... pieces) {
    return detail::join({pieces...});
}

/// `text` with A to Z in lower case; other bytes stay.
[[nodiscard]] std::string ascii_lower(std::string_view text);

/// Whether `text` is well-formed UTF-8.
[[nodiscard]] bool is_utf8(std::string_view text);

/// "1 asset", "2 assets".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

/// "312 B", "1.5 MiB".
[[nodiscard]] std::string size_text(std::uint64_t bytes);

} // namespace galley
