#include <galley_internal/core/text_file.h>

#include <galley/core/text.h>

#include <algorithm>
#include <array>

namespace galley {
namespace {

using namespace std::string_view_literals;

/// Appends the ASCII that UTF-16 `bytes` start with, in whole blocks, and gives the bytes taken.
/// `high` is which byte of a unit is the more significant. The loops have no branch inside, so that
/// compilers vectorise them.
std::size_t append_ascii_blocks(std::string& text, Bytes bytes, std::size_t high) {
    const std::uint16_t beyond_ascii = high == 0 ? 0x80FF : 0xFF80;
    std::array<std::uint16_t, 64> units;
    std::array<char, units.size()> ascii;
    std::size_t taken = 0;
    for (; bytes.size() - taken >= sizeof units; taken += sizeof units) {
        std::memcpy(units.data(), &bytes[taken], sizeof units);
        std::uint16_t all = 0;
        for (std::size_t i = 0; i < units.size(); ++i) {
            all |= units[i];
            ascii[i] = static_cast<char>(units[i] | units[i] >> 8U);
        }
        if ((all & beyond_ascii) != 0) break;
        text.append(ascii.data(), ascii.size());
    }
    return taken;
}

/// Git writes seven of one sign, then a space and a name or nothing.
bool is_conflict_marker(std::string_view line) {
    const auto starts = [&](std::string_view marker) { return line.starts_with(marker); };
    if (!std::ranges::any_of(std::array{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, starts)) {
        return false;
    }
    return line.size() == 7 || line[7] == ' ';
}

} // namespace

/// Every syntax that we read starts with an ASCII character, so where there is no byte order mark
/// the zeros beside that character tell the encoding (RFC 4627, section 3).
Encoding encoding_of(Bytes bytes) {
    const std::string_view text = text_of(bytes);
    if (text.starts_with("\xFF\xFE\0\0"sv) || text.starts_with("\0\0\xFE\xFF"sv)) {
        return Encoding::utf32;
    }
    if (text.starts_with("\xFF\xFE")) return Encoding::utf16_little;
    if (text.starts_with("\xFE\xFF")) return Encoding::utf16_big;
    if (bytes.size() < 2 || (bytes[0] == 0) == (bytes[1] == 0)) return Encoding::utf8;
    return bytes[0] == 0 ? Encoding::utf16_big : Encoding::utf16_little;
}

Result<std::string> from_utf16(Bytes bytes, Encoding encoding) {
    const std::size_t high = encoding == Encoding::utf16_big ? 0 : 1;
    std::string text;
    text.reserve(bytes.size() / 2);
    const auto unit_at = [&](std::size_t i) {
        return static_cast<char32_t>(bytes[i + high] << 8U | bytes[i + 1 - high]);
    };
    const auto damage = [&](std::string_view how) {
        return Error{ErrorCode::invalid, concat("the UTF-16 text ", how), position_after(text)};
    };
    for (std::size_t i = 0; i + 2 <= bytes.size(); i += 2) {
        if (i % 64 == 0)
            i += append_ascii_blocks(text, bytes.subspan(i, bytes.size() - i - 2), high);
        char32_t character = unit_at(i);
        if (character == 0xFEFF && text.empty()) continue;
        if ((character & 0xF800U) == 0xD800) {
            i += 2;
            if (character >= 0xDC00 || i + 2 > bytes.size() || (unit_at(i) & 0xFC00U) != 0xDC00) {
                return damage("has half of a surrogate pair");
            }
            character = 0x10000 + ((character & 0x3FFU) << 10U | (unit_at(i) & 0x3FFU));
        }
        append_utf8(text, character);
    }
    if (bytes.size() % 2 != 0) return damage("ends inside a character");
    return text;
}

void append_utf8(std::string& text, char32_t character) {
    if (character < 0x80) return text.push_back(static_cast<char>(character));
    unsigned rest = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    text.push_back(static_cast<char>(0xFF80U >> rest | character >> 6 * rest));
    while (rest-- > 0) text.push_back(static_cast<char>(0x80U | (character >> 6 * rest & 0x3FU)));
}

Position position_after(std::string_view text, Position start) {
    char before = 0;
    for (const char byte : text) {
        if (byte != '\n' && byte != '\r') {
            start.column += (byte & 0xC0) == 0x80 ? 0 : 1;
        } else if (byte == '\r' || before != '\r') {
            start = {start.line + 1, 1};
        }
        before = byte;
    }
    return start;
}

Result<void> check_not_lfs_pointer(Bytes bytes) {
    if (!text_of(bytes).starts_with("version https://git-lfs.github.com/spec/")) return {};
    return Error{ErrorCode::invalid,
                 "this is a Git LFS pointer, not the file itself; run 'git lfs pull'",
                 {1, 1}};
}

Result<void> check_no_conflict_marker(std::string_view text) {
    for (std::size_t start = 0; start < text.size();) {
        const std::string_view line = text.substr(start, text.find_first_of("\r\n", start) - start);
        if (is_conflict_marker(line)) {
            return Error{ErrorCode::invalid,
                         concat("merge conflict marker '", line.substr(0, 7),
                                "'; resolve the conflict and remove its markers"),
                         position_after(text.substr(0, start))};
        }
        start += line.size() + 1;
    }
    return {};
}

} // namespace galley
