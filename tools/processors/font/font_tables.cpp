#include "processors/font/font_tables.h"

#include <galley/core/diagnostic.h>
#include <galley/core/text.h>
#include <galley_internal/core/text_file.h>

namespace galley {
namespace {

Result<void> check_signature(std::string_view signature) {
    using namespace std::string_view_literals;
    if (signature == "wOFF" || signature == "wOF2") {
        return Error{ErrorCode::unsupported,
                     "it is a web font (WOFF); use the TTF or OTF file that it was made from"};
    }
    for (const std::string_view known : {"\0\1\0\0"sv, "OTTO"sv, "true"sv, "ttcf"sv}) {
        if (signature == known) return {};
    }
    return Error{ErrorCode::invalid, "by its content it is no TrueType or OpenType font"};
}

} // namespace

Result<FontDirectory> FontDirectory::open(Bytes file, std::uint32_t index) {
    FontReading reading;
    const FontTable whole(file, reading);
    GALLEY_TRY(check_signature(whole.tag(0)));
    const bool collection = whole.tag(0) == "ttcf";
    if (const std::uint32_t fonts = collection ? whole.u32(8) : 1;
        index >= fonts && !reading.overrun) {
        return Error{ErrorCode::invalid, concat("font.index is ", index, ", and the file holds ",
                                                counted(fonts, "font"), ", from index 0")};
    }
    const FontTable head = whole.from(collection ? whole.u32(12 + 4 * index) : 0);
    FontDirectory directory;
    for (std::size_t i = 0; i < head.u16(4) && !reading.overrun; ++i) {
        const FontTable record = head.from(12 + 16 * i);
        if (fits(record.u32(8), record.u32(12), file.size())) {
            directory.tables_.emplace_back(record.tag(0),
                                           file.subspan(record.u32(8), record.u32(12)));
        } else if (record.tag(0) != "DSIG") { // tools that shrink a font leave this one dangling
            return Error{ErrorCode::invalid,
                         concat("the file is cut short: its table '", printable(record.tag(0)),
                                "' is not all there")};
        }
    }
    if (reading.overrun)
        return Error{ErrorCode::invalid, "the file is cut short within its list of tables"};
    return directory;
}

Bytes FontDirectory::table(std::string_view tag) const {
    for (const auto& [name, bytes] : tables_) {
        if (name == tag) return bytes;
    }
    return {};
}

std::string FontDirectory::family() const {
    constexpr std::uint16_t family_id = 1, macintosh = 1, american_english = 0x409;
    const Bytes bytes = table("name");
    FontReading reading;
    const FontTable names(bytes, reading);
    std::string family;
    for (std::size_t i = 0; i < names.u16(2) && !reading.overrun; ++i) {
        const FontTable record = names.from(6 + 12 * i);
        const std::size_t start = std::size_t{names.u16(4)} + record.u16(10);
        if (record.u16(6) != family_id || record.u16(0) == macintosh ||
            !fits(start, record.u16(8), bytes.size())) {
            continue;
        }
        const auto text = from_utf16(bytes.subspan(start, record.u16(8)), Encoding::utf16_big);
        if (text && (family.empty() || record.u16(4) == american_english)) family = *text;
    }
    return family;
}

} // namespace galley
