// What the payloads of meshes, models and materials are made of: chunks of records that have no
// padding, and one chunk of text that they point into.
//
// Each format describes its records to the type registry, which gives its signature. They hold
// enumerations as plain integers, so that a new enumerator leaves older files valid.

#pragma once

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley/data/type.h>
#include <galley/formats/geometry.h>
#include <galley_internal/formats/chunks.h>

namespace galley::records {

/// Characters in the chunk `TEXT`.
struct TextRun {
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    [[nodiscard]] static TextRun append(Buffer& chunk, std::string_view text) {
        const auto start = static_cast<std::uint32_t>(chunk.size());
        ByteWriter(chunk).raw(bytes_of(text));
        return {start, static_cast<std::uint32_t>(text.size())};
    }

    [[nodiscard]] bool within(Bytes chunk) const { return fits(first, count, chunk.size()); }
    [[nodiscard]] std::string_view in(Bytes chunk) const {
        return text_of(chunk.subspan(first, count));
    }
};

inline void describe(StructType<TextRun>& type) {
    type.field("first", &TextRun::first, {}).field("count", &TextRun::count, {});
}

/// The bytes of a chunk of `Record`s; none if it is absent.
template <class Record>
[[nodiscard]] Result<Bytes> chunk_of(const ChunkView& chunks, ChunkTag tag) {
    GALLEY_LET(const auto array, chunks.array<Record>(tag));
    return bytes_of(array);
}

template <class Record>
[[nodiscard]] Record record_at(Bytes chunk, std::size_t index) {
    assert(index < chunk.size() / sizeof(Record));
    return load<Record>(chunk.data() + index * sizeof(Record));
}

/// `kind` is "mesh" or the like.
[[nodiscard]] inline Error damaged(std::string_view kind, std::string_view fault) {
    return {ErrorCode::invalid, concat("damaged ", kind, ": ", fault)};
}

/// The one record of the chunk that marks a payload as a `kind`.
template <class Record>
[[nodiscard]] Result<Record> head_of(const ChunkView& chunks, ChunkTag tag, std::string_view kind) {
    const Bytes bytes = chunks.find(tag).value_or(Bytes());
    if (bytes.size() != sizeof(Record)) return damaged(kind, "its first record is missing");
    return load<Record>(bytes.data());
}

template <class Record>
[[nodiscard]] Bytes bytes_of_record(const Record& record) {
    return bytes_of(std::span(&record, 1));
}

} // namespace galley::records
