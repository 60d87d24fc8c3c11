#include <galley/formats/data.h>

#include "formats/records.h"

namespace galley {

AssetType DataView::type() {
    static const Digest signature = sha256(bytes_of("chunks DATA:record"));
    return {"DAT", 1, signature};
}

Result<DataView> DataView::open(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    const std::optional<Bytes> bytes = chunks.find("DATA");
    if (!bytes) return records::damaged("data", "its record is missing");
    GALLEY_LET(RecordView record, RecordView::open(*bytes));
    return DataView(std::move(record));
}

Buffer write_data(const TypeInfo& type, const void* value) {
    const Buffer record = to_record(type, value);
    const Chunk chunks[] = {{"DATA", record}};
    return write_chunks(chunks);
}

} // namespace galley
