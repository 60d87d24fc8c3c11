// The tables of an OpenType file, for what FreeType does not read, or passes over in silence.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

namespace galley {

/// Big-endian fields from some place in a table to its end. A field past that is 0 and is noted, so
/// one check after all reading is enough.
class FontTable {
public:
    /// `overrun` must outlive this and all that is made from it.
    FontTable(Bytes bytes, bool& overrun) : bytes_(bytes), overrun_(&overrun) {}

    [[nodiscard]] bool empty() const { return bytes_.empty(); }

    [[nodiscard]] std::uint8_t u8(std::size_t at) const {
        if (at < bytes_.size()) return bytes_[at];
        *overrun_ = true;
        return 0;
    }
    [[nodiscard]] std::uint16_t u16(std::size_t at) const {
        return static_cast<std::uint16_t>(u8(at) << 8 | u8(at + 1));
    }
    [[nodiscard]] std::int16_t i16(std::size_t at) const {
        return static_cast<std::int16_t>(u16(at));
    }
    [[nodiscard]] std::uint32_t u32(std::size_t at) const {
        return std::uint32_t{u16(at)} << 16 | u16(at + 2);
    }
    [[nodiscard]] std::string_view tag(std::size_t at) const {
        return text_of(from(at).bytes_).substr(0, 4);
    }

    /// What starts at `offset`.
    [[nodiscard]] FontTable from(std::size_t offset) const {
        if (offset > bytes_.size()) *overrun_ = true;
        return {offset > bytes_.size() ? Bytes() : bytes_.subspan(offset), *overrun_};
    }
    /// What the 16-bit offset at `at` leads to; empty if it is 0.
    [[nodiscard]] FontTable child(std::size_t at) const {
        return from(u16(at) == 0 ? bytes_.size() : u16(at));
    }

private:
    Bytes bytes_;
    bool* overrun_;
};

/// The tables of one font.
class FontDirectory {
public:
    /// The font `index` of a collection; 0 for another file. `file` may be untrusted.
    [[nodiscard]] static Result<FontDirectory> open(Bytes file, std::uint32_t index);

    /// Empty if there is none.
    [[nodiscard]] Bytes table(std::string_view tag) const;

    /// The family in the table `name`, in English if it is there in several languages.
    [[nodiscard]] std::string family() const;

private:
    std::vector<std::pair<std::string_view, Bytes>> tables_;
};

} // namespace galley
