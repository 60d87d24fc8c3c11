// The tables of an OpenType file, for what FreeType does not read, or passes over in silence.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

namespace galley {

/// How the reading of some tables goes. Once it has stopped, every field is 0, which ends every
/// loop; so one check after all reading is enough.
struct FontReading {
    /// Offsets may all lead to the same bytes, so a table's size is no bound on the work.
    std::uint64_t bytes_left = UINT64_MAX;
    bool overrun = false; ///< a field lay past the end of its table

    [[nodiscard]] bool has_stopped() const { return overrun || bytes_left == 0; }
};

/// Big-endian fields from some place in a table to its end.
class FontTable {
public:
    /// `reading` must outlive this and all that is made from it.
    FontTable(Bytes bytes, FontReading& reading) : bytes_(bytes), reading_(&reading) {}

    [[nodiscard]] bool empty() const { return bytes_.empty(); }

    [[nodiscard]] std::uint8_t u8(std::size_t at) const {
        if (reading_->has_stopped()) return 0;
        --reading_->bytes_left;
        reading_->overrun = at >= bytes_.size();
        return reading_->overrun ? 0 : bytes_[at];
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
        if (offset > bytes_.size()) reading_->overrun = true;
        return {offset > bytes_.size() ? Bytes() : bytes_.subspan(offset), *reading_};
    }
    /// What the 16-bit offset at `at` leads to; empty if it is 0.
    [[nodiscard]] FontTable child(std::size_t at) const {
        return from(u16(at) == 0 ? bytes_.size() : u16(at));
    }

private:
    Bytes bytes_;
    FontReading* reading_;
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
