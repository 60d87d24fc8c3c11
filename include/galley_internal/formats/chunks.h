// The container of every built-in payload but a texture's. The table comes first, so that a reader
// finds a chunk without touching the others, and skips the tags that it does not know.
//
//   "GCHK"  u32 count  u64 size of the whole container
//   count x { tag[4]  u32 zero  u64 offset  u64 size }
//   the chunks, each at a multiple of 16, with zeros between

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

#include <array>
#include <optional>

namespace galley {

/// The four letters that name a chunk.
struct ChunkTag {
    std::array<char, 4> letters = {};

    constexpr ChunkTag() = default;
    constexpr ChunkTag(const char (&text)[5]) : letters{text[0], text[1], text[2], text[3]} {}

    friend bool operator==(const ChunkTag&, const ChunkTag&) = default;
};

/// One chunk, whose bytes someone else owns.
struct Chunk {
    ChunkTag tag;
    Bytes bytes;
};

/// A container that holds `chunks`, in their order.
[[nodiscard]] Buffer write_chunks(std::span<const Chunk> chunks);

/// A container, viewed in place. Valid while the bytes that it was opened on live.
class ChunkView {
public:
    /// Checks every offset and length, so `payload` may be untrusted. It must start at a multiple
    /// of 16.
    [[nodiscard]] static Result<ChunkView> open(Bytes payload);

    /// The first chunk with `tag`, if there is one.
    [[nodiscard]] std::optional<Bytes> find(ChunkTag tag) const;

    /// A chunk as an array of `T`; empty if there is no such chunk, an error if its size is no
    /// multiple of `T`'s. The values themselves are the caller's to check.
    template <class T>
        requires(std::is_trivially_copyable_v<T> && alignof(T) <= 16)
    [[nodiscard]] Result<std::span<const T>> array(ChunkTag tag) const {
        const Bytes bytes = find(tag).value_or(Bytes());
        if (bytes.size() % sizeof(T) != 0) return ragged(tag);
        return std::span(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T));
    }

private:
    ChunkView(Bytes payload, std::size_t count) : payload_(payload), count_(count) {}
    static Error ragged(ChunkTag tag);

    Bytes payload_;
    std::size_t count_;
};

} // namespace galley
