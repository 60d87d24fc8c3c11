#include "documents/unicode.h"

#include <galley/core/bytes.h>
#include <galley/core/text.h>

#include <utf8proc.h>

#include <cstdlib>

namespace galley {
namespace {

std::size_t ascii_size(std::string_view text) {
    constexpr std::uint64_t high_bits = 0x8080'8080'8080'8080;
    const Bytes bytes = bytes_of(text);
    std::size_t size = 0;
    while (size + 8 <= bytes.size() && (load<std::uint64_t>(&bytes[size]) & high_bits) == 0) {
        size += 8;
    }
    while (size < bytes.size() && bytes[size] < 0x80) ++size;
    return size;
}

/// `text` after utf8proc's `steps`; unchanged if it is not UTF-8.
std::string mapped(std::string_view text, unsigned steps) {
    utf8proc_uint8_t* characters = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(bytes_of(text).data(), std::ssize(text), &characters,
                     static_cast<utf8proc_option_t>(steps | UTF8PROC_STABLE));
    if (size < 0) return std::string(text);
    std::string result(text_of({characters, static_cast<std::size_t>(size)}));
    std::free(characters);
    return result;
}

} // namespace

std::string to_nfc(std::string_view text) {
    return ascii_size(text) == text.size() ? std::string(text) : mapped(text, UTF8PROC_COMPOSE);
}

std::string fold_case(std::string_view text) {
    if (ascii_size(text) == text.size() || !is_utf8(text)) return ascii_lower(text);
    // Marks are put in order first, because folding turns one of them (U+0345) into a letter.
    return mapped(mapped(text, UTF8PROC_DECOMPOSE), UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE);
}

std::size_t valid_utf8_size(std::string_view text) {
    std::string_view rest = text;
    while (true) {
        rest.remove_prefix(ascii_size(rest));
        if (rest.empty()) return text.size();
        utf8proc_int32_t character = 0;
        const auto size = utf8proc_iterate(bytes_of(rest).data(), std::ssize(rest), &character);
        if (size <= 0) return text.size() - rest.size();
        rest.remove_prefix(static_cast<std::size_t>(size));
    }
}

} // namespace galley
