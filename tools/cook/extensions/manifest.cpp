#include "cook/extensions/manifest.h"

#include "documents/node_bytes.h"

#include <algorithm>

namespace galley {
namespace {

void write(ByteWriter& out, const ProcessorFacts& processor) {
    out.text(processor.name);
    galley::write(out, processor.extensions);
    out.varint(processor.emits.size());
    for (const TypeCode type : processor.emits) out.value(type);
    out.text(processor.settings);
    out.value(processor.version);
    out.varint(processor.takes_empty_source ? 1 : 0);
}

void read(ByteReader& in, ProcessorFacts& processor) {
    processor.name = in.text();
    galley::read(in, processor.extensions);
    processor.emits.resize(in.count());
    for (TypeCode& type : processor.emits) type = in.value<TypeCode>();
    processor.settings = in.text();
    processor.version = in.value<std::uint16_t>();
    processor.takes_empty_source = in.varint() != 0;
}

} // namespace

bool Library::is_current() const {
    return std::ranges::all_of(files, &StampedFile::is_current);
}

void write(ByteWriter& out, const std::vector<std::string>& texts) {
    out.varint(texts.size());
    for (const std::string& text : texts) out.text(text);
}

void read(ByteReader& in, std::vector<std::string>& texts) {
    texts.resize(in.count());
    for (std::string& text : texts) text = in.text();
}

void write(ByteWriter& out, const Library& library) {
    out.varint(library.files.size());
    for (const StampedFile& file : library.files) {
        out.text(file.path);
        out.value(file.stamp);
    }
    write(out, library.modules);
    out.value(library.hash);

    const Manifest& manifest = library.manifest;
    write_node(out, manifest.schema);
    write(out, manifest.migrations);
    out.varint(manifest.payload_types.size());
    for (const AssetType& type : manifest.payload_types) {
        out.value(type.code);
        out.value(type.version);
        out.value(type.signature);
    }
    out.varint(manifest.processors.size());
    for (const ProcessorFacts& processor : manifest.processors) write(out, processor);
}

void read(ByteReader& in, Library& library) {
    library.files.resize(in.count());
    for (StampedFile& file : library.files) file = {std::string(in.text()), in.value<FileStamp>()};
    read(in, library.modules);
    library.hash = in.value<Digest>();

    Manifest& manifest = library.manifest;
    manifest.schema = read_node(in);
    read(in, manifest.migrations);
    manifest.payload_types.resize(in.count());
    for (AssetType& type : manifest.payload_types)
        type = {in.value<TypeCode>(), in.value<std::uint16_t>(), in.value<Digest>()};
    manifest.processors.resize(in.count());
    for (ProcessorFacts& processor : manifest.processors) read(in, processor);
}

} // namespace galley
