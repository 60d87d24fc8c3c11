#include "data/xml_scanner.h"

#ifdef GALLEY_HIGHWAY

#include "data/xml_characters.h"

#include <galley/core/bytes.h>

// Wider vectors would speed up only the marking, which is the smaller part of the work.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_AVX2 - 1)
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "data/xml_scanner.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace galley::xml::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 || HWY_TARGET == HWY_SSE2

/// Without an instruction that looks up bytes, the parser is faster by itself.
std::size_t scan(Tree& /*tree*/, Window& /*window*/, std::size_t offset,
                 std::uint32_t /*max_nesting*/) {
    return offset;
}

#else

namespace hn = hwy::HWY_NAMESPACE;

using Lanes = hn::CappedTag<std::uint8_t, 32>;
using Vector = hn::Vec<Lanes>;
constexpr Lanes lanes;

/// A set of ASCII characters as 16 columns, by the low half of a byte. The high half picks the bit.
template <Class Set>
constexpr std::array<std::uint8_t, 16> columns = [] {
    std::array<std::uint8_t, 16> bits = {};
    for (unsigned c = 0; c < 0x80; ++c) {
        if (is_in(Set, static_cast<char>(c)))
            bits[c % 16] |= static_cast<std::uint8_t>(1U << c / 16);
    }
    return bits;
}();
constexpr std::array<std::uint8_t, 16> rows = {1, 2, 4, 8, 16, 32, 64, 128};

template <Class Set>
HWY_INLINE hn::Mask<Lanes> outside(Vector bytes) {
    const Vector column = hn::TableLookupBytes(hn::LoadDup128(lanes, columns<Set>.data()),
                                               hn::And(bytes, hn::Set(lanes, 15)));
    const Vector row =
        hn::TableLookupBytes(hn::LoadDup128(lanes, rows.data()), hn::ShiftRight<4>(bytes));
    return hn::Eq(hn::And(column, row), hn::Zero(lanes));
}

/// Marks the bytes of one vector, which lie at `at` in the window.
HWY_INLINE void mark(Window& window, std::size_t at, Vector bytes) {
    hn::StoreMaskBits(lanes, outside<Class::name>(bytes), window.name_ends + at / 8);
    hn::StoreMaskBits(lanes, outside<Class::in_double_quotes>(bytes), window.value_ends + at / 8);
    hn::StoreMaskBits(lanes, outside<Class::space>(bytes), window.space_ends + at / 8);
}

/// Copies and marks the text from `start` on, and has the text after that fetched meanwhile.
HWY_NOINLINE void move_window(Window& window, Bytes text, std::size_t start) {
    constexpr std::size_t usual_tag_size = 256;
    const std::size_t size = std::min(text.size() - start, Window::max_size);
    const bool is_last = start + size == text.size();
    window.start = start;
    window.size = size;
    window.limit = is_last ? size + 1 : size - usual_tag_size;

    const std::uint8_t* from = text.data() + start;
    const std::size_t ahead = std::min(text.size() - start - size, Window::max_size);
    const std::size_t width = hn::Lanes(lanes);
    std::size_t at = 0;
    for (; at + width <= size; at += width) {
        hwy::Prefetch(from + ahead + at);
        const Vector bytes = hn::LoadU(lanes, from + at);
        hn::Store(bytes, lanes, window.text + at);
        mark(window, at, bytes);
    }
    std::memset(window.text + at, 0, Window::padding);
    std::memcpy(window.text + at, from + at, size - at);
    mark(window, at, hn::Load(lanes, window.text + at));
    for (std::uint8_t* marks : {window.name_ends, window.value_ends, window.space_ends}) {
        store(marks + (at + width) / 8, ~std::uint64_t{0});
    }
}

/// Where the plain text at `offset` ends, or comes too near the end of all text to go on.
HWY_INLINE std::size_t end_of_text(Bytes text, std::size_t offset) {
    for (; offset + hn::Lanes(lanes) <= text.size(); offset += hn::Lanes(lanes)) {
        const std::intptr_t end =
            hn::FindFirstTrue(lanes, outside<Class::in_text>(hn::LoadU(lanes, &text[offset])));
        if (end >= 0) return offset + static_cast<std::size_t>(end);
    }
    return offset;
}

/// Where a value ends that is in single quotes or goes beyond ASCII; 0 if there is no such value.
HWY_NOINLINE std::size_t end_of_rare_value(const Window& window, std::size_t value) {
    const std::uint8_t quote = window.text[value - 1];
    if (window.text[value - 2] != '=' || (quote != '"' && quote != '\'')) return 0;
    const std::size_t end =
        value + character_run(quote == '"' ? Class::in_double_quotes : Class::in_single_quotes,
                              text_of({window.text + value, window.size - value}));
    return window.text[end] == quote ? end : 0;
}

/// Whether one of the attributes before `last` has its name. With very many it just says so, which
/// leaves them to the parser's sorting.
HWY_NOINLINE bool may_repeat(const std::uint8_t* text, const Cell* first, const Cell* last) {
    if (last - first > 48) return true;
    const std::uint32_t size = last->second & max_name_size;
    for (; first != last; ++first) {
        if ((first->second & max_name_size) != size) continue;
        // A name of one letter is followed by `=` in both.
        if (load<std::uint16_t>(text + first->first) == load<std::uint16_t>(text + last->first) &&
            std::memcmp(text + first->first, text + last->first, size) == 0) {
            return true;
        }
    }
    return false;
}

/// The state of one call, which lives in registers. Places count from the start of the window. Each
/// step either passes all of its tag or text and says so, or changes nothing.
class Scanner {
public:
    HWY_INLINE Scanner(Tree& tree, Window& window, std::size_t offset, std::uint32_t max_nesting)
        : tree_(tree), window_(window), text_(bytes_of(tree.storage.text)),
          at_(offset - window.start), open_(tree.open), depth_(tree.depth),
          max_nesting_(max_nesting) {
        make_room();
    }

    HWY_INLINE std::size_t run() {
        while (step() && depth_ != 0) {
        }
        tree_.count = index_of(out_);
        tree_.open = open_;
        tree_.depth = depth_;
        return window_.start + at_;
    }

private:
    /// A start tag, part of the way through.
    struct Tag {
        std::size_t at;
        std::size_t origin; ///< the first of `value_ends` from here is the next opening quote
        Cell* out;
        std::uint64_t name_bits = 0;
    };

    /// So many marks are sure to be in one unaligned word.
    static constexpr unsigned reach = 56;

    /// No byte gives more than one cell.
    HWY_INLINE void make_room() {
        tree_.reserve(std::min(text_.size() - window_.start, Window::max_size) + 2 * node_cells);
        out_ = tree_.cells + tree_.count;
    }

    [[nodiscard]] HWY_INLINE std::uint32_t index_of(const Cell* cell) const {
        return static_cast<std::uint32_t>(cell - tree_.cells);
    }
    [[nodiscard]] HWY_INLINE std::uint32_t offset_of(std::size_t at) const {
        return static_cast<std::uint32_t>(window_.start + at);
    }
    [[nodiscard]] HWY_INLINE std::uint8_t byte(std::size_t at) const { return window_.text[at]; }
    [[nodiscard]] HWY_INLINE bool has(std::size_t at, char first, char second) const {
        return load<std::uint16_t>(window_.text + at) == (first | second << 8);
    }

    /// Of the name characters, those from 'A' on may start a name, and but for ':' no others.
    [[nodiscard]] HWY_INLINE bool may_start_name(std::size_t at) const { return byte(at) >= 'A'; }

    [[nodiscard]] HWY_INLINE static std::uint64_t marks_from(const Window::Marks& marks,
                                                             std::size_t at) {
        return load<std::uint64_t>(marks + at / 8) >> at % 8;
    }

    /// The distance to the next mark, or `reach`.
    [[nodiscard]] HWY_INLINE static std::size_t distance(const Window::Marks& marks,
                                                         std::size_t at) {
        return hwy::Num0BitsBelowLS1Bit_Nonzero64(marks_from(marks, at) | 1ULL << reach);
    }

    /// The place of the next mark, however far.
    [[nodiscard]] HWY_INLINE static std::size_t next(const Window::Marks& marks, std::size_t at) {
        while (HWY_UNLIKELY(marks_from(marks, at) == 0)) at += reach;
        return at + hwy::Num0BitsBelowLS1Bit_Nonzero64(marks_from(marks, at));
    }

    HWY_INLINE bool step() {
        if (HWY_UNLIKELY(at_ >= window_.limit)) {
            move_window(window_, text_, window_.start + at_);
            at_ = 0;
            tree_.count = index_of(out_);
            make_room();
        }
        const std::size_t start = next(window_.space_ends, at_);
        if (byte(start) != '<') return start < window_.size && text();
        if (byte(start + 1) == '/') return end_tag(start);
        return may_start_name(start + 1) && start_tag(start);
    }

    /// It reads the document rather than the window, since text may be long.
    HWY_INLINE bool text() {
        const std::uint32_t start = offset_of(at_);
        std::size_t end = end_of_text(text_, start);
        if (HWY_UNLIKELY(end < text_.size() && text_[end] >= 0x80)) {
            end += character_run(Class::in_text, text_of(text_.subspan(end)));
        }
        if (end + 2 > text_.size() || text_[end] != '<') return false;
        if (text_[end + 1] == '!' || text_[end + 1] == '?') return false; // the text goes on
        *out_++ = {start, static_cast<std::uint32_t>(end - start)};
        *out_++ = {node_cells, static_cast<std::uint32_t>(XmlKind::text)};
        at_ += end - start;
        return true;
    }

    HWY_INLINE bool end_tag(std::size_t start) {
        if (HWY_UNLIKELY(depth_ == 0)) return false;
        Cell* const element = tree_.cells + open_;
        const std::size_t size = element->second;
        const std::uint8_t* name = &text_[element->first];
        const std::uint8_t* found = window_.text + start + 2;
        if (HWY_LIKELY(size <= hn::Lanes(lanes) &&
                       element->first + hn::Lanes(lanes) <= text_.size())) {
            const auto differs = hn::Ne(hn::LoadU(lanes, name), hn::LoadU(lanes, found));
            if (static_cast<std::size_t>(hn::FindFirstTrue(lanes, differs)) < size) return false;
        } else if (start + size > window_.size || std::memcmp(name, found, size) != 0) {
            return false;
        }
        if (HWY_UNLIKELY(found[size] != '>')) return false;
        open_ = std::exchange(element[1].first, index_of(out_) - open_);
        --depth_;
        at_ = start + size + 3;
        return true;
    }

    HWY_INLINE bool start_tag(std::size_t start) {
        if (HWY_UNLIKELY(depth_ >= max_nesting_)) return false;
        const std::size_t name_size = distance(window_.name_ends, start + 1);
        out_[0] = {offset_of(start + 1), static_cast<std::uint32_t>(name_size)};
        Tag tag = {.at = start + 1 + name_size, .origin = start + 1, .out = out_ + node_cells};
        while (skip_to_attribute(tag)) {
            if (HWY_UNLIKELY(!attribute(tag))) return false;
        }

        const auto cells = static_cast<std::uint32_t>(tag.out - out_);
        const std::uint32_t attributes = (cells - node_cells) << attribute_count_shift;
        if (has(tag.at, '/', '>')) {
            out_[1] = {cells, attributes};
            at_ = tag.at + 2;
        } else if (HWY_LIKELY(byte(tag.at) == '>')) {
            out_[1] = {std::exchange(open_, index_of(out_)), attributes};
            ++depth_;
            at_ = tag.at + 1;
        } else {
            return false;
        }
        out_ = tag.out;
        return true;
    }

    /// Passes white space, and says whether there was some with a name after it.
    HWY_INLINE bool skip_to_attribute(Tag& tag) const {
        if (byte(tag.at) > ' ') return false;
        if (HWY_LIKELY(byte(tag.at) == ' ' && may_start_name(tag.at + 1))) {
            ++tag.at;
            return true;
        }
        tag.origin = tag.at = next(window_.space_ends, tag.at);
        return may_start_name(tag.at);
    }

    HWY_INLINE bool attribute(Tag& tag) const {
        const std::size_t name_size = distance(window_.name_ends, tag.at);
        const std::size_t value = tag.at + name_size + 2;
        const std::size_t end = end_of_value(tag.origin, value);
        if (HWY_UNLIKELY(end == 0)) return false;
        *tag.out = attribute_cell(offset_of(tag.at), name_size, end - value);

        const std::uint64_t bit = name_bit(text_of({window_.text + tag.at, name_size}));
        if (HWY_UNLIKELY((tag.name_bits & bit) != 0) &&
            may_repeat(text_.data(), out_ + node_cells, tag.out)) {
            return false;
        }
        tag = {end + 1, end + 1, tag.out + 1, tag.name_bits | bit};
        return true;
    }

    /// The place of the closing quote; 0 if `value` follows no `="` or `='`, or needs decoding.
    [[nodiscard]] HWY_INLINE std::size_t end_of_value(std::size_t origin, std::size_t value) const {
        if (HWY_LIKELY(has(value - 2, '=', '"'))) {
            // Speed is set by the chain from one closing quote to the next, so that does not go by
            // way of the name: the closing quote is the second mark.
            std::uint64_t marks = marks_from(window_.value_ends, origin);
            marks &= marks - 1;
            const std::size_t end = HWY_LIKELY(marks != 0)
                                        ? origin + hwy::Num0BitsBelowLS1Bit_Nonzero64(marks)
                                        : next(window_.value_ends, value);
            if (HWY_LIKELY(byte(end) == '"')) return end;
        }
        return end_of_rare_value(window_, value);
    }

    Tree& tree_;
    Window& window_;
    Bytes text_;
    std::size_t at_;
    Cell* out_ = nullptr;
    std::uint32_t open_;
    std::uint32_t depth_;
    std::uint32_t max_nesting_;
};

std::size_t scan(Tree& tree, Window& window, std::size_t offset, std::uint32_t max_nesting) {
    return Scanner(tree, window, offset, max_nesting).run();
}

#endif

} // namespace
} // namespace galley::xml::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace galley::xml {

HWY_EXPORT(scan);

std::size_t scan(Tree& tree, Window& window, std::size_t offset, std::uint32_t max_nesting) {
    return HWY_DYNAMIC_DISPATCH(scan)(tree, window, offset, max_nesting);
}

} // namespace galley::xml
#endif

#else

std::size_t galley::xml::scan(Tree& /*tree*/, Window& /*window*/, std::size_t offset,
                              std::uint32_t /*max_nesting*/) {
    return offset;
}

#endif
