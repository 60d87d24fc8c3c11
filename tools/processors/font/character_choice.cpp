#include "processors/font/character_choice.h"

#include <galley/core/text.h>
#include <galley_internal/data/suggestion.h>

#include <algorithm>
#include <charconv>
#include <cstdio>

namespace galley {
namespace {

constexpr std::uint32_t last_code_point = 0x10FFFF;

struct CodeRange {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
};
using CodeRanges = std::vector<CodeRange>;

/// Letters in use, and not whole Unicode blocks, which no font fills.
constexpr std::pair<std::string_view, CodeRange> named_sets[] = {
    {"ascii", {0x20, 0x7E}},
    {"latin1", {0x20, 0xFF}},
    {"latin_extended", {0x100, 0x148}},
    {"latin_extended", {0x14A, 0x17E}},
    {"latin_extended", {0x218, 0x21B}},
    {"greek", {0x386, 0x386}},
    {"greek", {0x388, 0x38A}},
    {"greek", {0x38C, 0x38C}},
    {"greek", {0x38E, 0x3A1}},
    {"greek", {0x3A3, 0x3CE}},
    {"cyrillic", {0x400, 0x45F}},
    {"cyrillic", {0x490, 0x491}},
    {"kana", {0x3041, 0x3096}},
    {"kana", {0x30A1, 0x30FC}},
    {"punctuation", {0x2013, 0x2014}},
    {"punctuation", {0x2018, 0x201A}},
    {"punctuation", {0x201C, 0x201E}},
    {"punctuation", {0x2022, 0x2022}},
    {"punctuation", {0x2026, 0x2026}},
    {"punctuation", {0x2039, 0x203A}},
    {"punctuation", {0x20AC, 0x20AC}},
    {"punctuation", {0x2122, 0x2122}},
};

/// Controls, the soft hyphen and the byte order mark, which nobody misses.
bool is_never_drawn(std::uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0xAD || code == 0xFEFF;
}

/// `text` is in lower case.
std::optional<std::uint32_t> code_point_in(std::string_view text) {
    if (text.starts_with("u+")) text.remove_prefix(2);
    std::uint32_t code = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), code, 16);
    if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size() ||
        code > last_code_point)
        return std::nullopt;
    return code;
}

Result<CodeRanges> parse_range(std::string_view written) {
    std::string text = ascii_lower(written);
    std::erase(text, ' ');
    CodeRanges ranges;
    std::vector<std::string_view> names = {"all"};
    for (const auto& [name, range] : named_sets) {
        if (name == text) ranges.push_back(range);
        if (name != names.back()) names.push_back(name);
    }
    if (!ranges.empty()) return ranges;

    const std::size_t dash = text.find('-');
    const auto first = code_point_in(std::string_view(text).substr(0, dash));
    const auto last = dash == text.npos ? first : code_point_in(text.substr(dash + 1));
    if (text.starts_with("u+") && first && last && *first <= *last)
        return CodeRanges{{*first, *last}};
    return Error{ErrorCode::invalid,
                 concat("font.ranges has '", written,
                        "', which is neither a rising range such as U+0400-04FF nor a set's name",
                        suggestion(text, names))};
}

/// `text` is UTF-8, as all settings are.
CodeRanges characters_of(std::string_view text) {
    std::vector<std::uint32_t> codes;
    for (const std::uint8_t byte : bytes_of(text)) {
        const int marks = std::countl_one(byte);
        const std::uint32_t bits = byte & (0x7FU >> marks);
        if (marks == 1 && !codes.empty()) {
            codes.back() = codes.back() << 6 | bits;
        } else {
            codes.push_back(bits);
        }
    }
    std::ranges::sort(codes);
    CodeRanges ranges;
    for (const std::uint32_t code : codes) {
        if (ranges.empty() || ranges.back().last != code) ranges.push_back({code, code});
    }
    return ranges;
}

std::string hexadecimal(std::uint32_t code) {
    char digits[9];
    std::snprintf(digits, sizeof digits, "%04X", code);
    return digits;
}

std::string spelled(const CodeRanges& ranges) {
    constexpr std::size_t most = 8;
    std::string text;
    for (std::size_t i = 0; i < std::min(ranges.size(), most); ++i) {
        text += concat(i == 0 ? "U+" : ", U+", hexadecimal(ranges[i].first));
        if (ranges[i].last != ranges[i].first) text += concat('-', hexadecimal(ranges[i].last));
    }
    return ranges.size() > most ? concat(text, " and more") : text;
}

class Chooser {
public:
    explicit Chooser(std::span<const FontCharacter> available)
        : available_(available), chosen_(available.size()) {}

    void take_all() { chosen_.assign(chosen_.size(), true); }

    /// Gives a warning that names `what` if the font lacks any of them.
    std::optional<Diagnostic> take(const CodeRanges& ranges, std::string_view what) {
        std::size_t asked = 0;
        std::size_t lacking = 0;
        CodeRanges gaps;
        for (const CodeRange range : ranges) {
            for (std::uint32_t code = range.first; code <= range.last; ++code) {
                const bool found = take(code);
                if (is_never_drawn(code)) continue;
                ++asked;
                if (found) continue;
                ++lacking;
                if (gaps.empty() || gaps.back().last + 1 != code) gaps.push_back({code, code});
                gaps.back().last = code;
            }
        }
        if (lacking == 0) return std::nullopt;
        const std::string share = lacking == asked ? "all" : concat(lacking, " of the ", asked);
        return Diagnostic{
            .severity = Severity::warning,
            .message =
                concat("the font lacks ", share, " characters of ", what, ": ", spelled(gaps)),
            .help = "ask only for what it has, and take the others from a second font"};
    }

    [[nodiscard]] std::vector<FontCharacter> taken() const {
        std::vector<FontCharacter> characters;
        for (std::size_t i = 0; i < chosen_.size(); ++i) {
            if (chosen_[i]) characters.push_back(available_[i]);
        }
        return characters;
    }

private:
    bool take(std::uint32_t code) {
        const auto at = std::ranges::lower_bound(available_, code, {}, &FontCharacter::code_point);
        if (at == available_.end() || at->code_point != code) return false;
        chosen_[static_cast<std::size_t>(at - available_.begin())] = true;
        return true;
    }

    std::span<const FontCharacter> available_;
    std::vector<bool> chosen_;
};

/// Nobody has asked for these, so none is missed. A font without letters is one of icons.
std::vector<FontCharacter> usual_choice(std::span<const FontCharacter> available) {
    Chooser chooser(available);
    for (const char* name : {"latin1", "punctuation"}) chooser.take(*parse_range(name), name);
    const auto is_visible = [](FontCharacter each) {
        return !is_never_drawn(each.code_point) && each.code_point != ' ' &&
               each.code_point != 0xA0;
    };
    if (std::ranges::none_of(chooser.taken(), is_visible)) chooser.take_all();
    return chooser.taken();
}

} // namespace

Result<CharacterChoice> choose_characters(std::span<const FontCharacter> available,
                                          const FontSettings& settings) {
    if (settings.ranges.empty() && settings.characters.empty())
        return CharacterChoice{usual_choice(available)};
    Chooser chooser(available);
    std::vector<Diagnostic> warnings;
    for (const std::string& written : settings.ranges) {
        if (ascii_lower(written) == "all") {
            chooser.take_all();
            continue;
        }
        GALLEY_LET(const CodeRanges ranges, parse_range(written));
        if (auto warning = chooser.take(ranges, concat("the range '", written, '\'')))
            warnings.push_back(*std::move(warning));
    }
    if (auto warning = chooser.take(characters_of(settings.characters), "font.characters"))
        warnings.push_back(*std::move(warning));
    return CharacterChoice{chooser.taken(), std::move(warnings)};
}

} // namespace galley
