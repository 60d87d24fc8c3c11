#include <galley_internal/formats/patch_listing.h>

#include <galley_internal/formats/catalog_writer.h>
#include <galley_internal/formats/patch.h>
#include <galley_internal/formats/patch_delta.h>

#include <map>
#include <unordered_map>

namespace galley {
namespace {

/// Writes or reads entries, each by how it differs from what those before it lead one to expect.
class EntryCoder {
public:
    void write(const CatalogEntry& entry, std::span<const CatalogEdge> edges, ByteWriter& out) {
        AssetType& type = type_for(entry.type.code);
        out.value(entry.type.code);
        out.varint(entry.type != type ? 1 : 0);
        if (std::exchange(type, entry.type) != entry.type) {
            out.value(type.version);
            out.value(type.signature);
        }
        out.value(entry.hash);
        out.varint(entry.size);
        out.varint(entry.place.bundle ^ bundle_);
        out.varint(to_zigzag(entry.place.position - ends_[entry.place.bundle]));
        note_place(entry);

        out.text(entry.address);
        out.text(entry.stored_as == entry.address ? "" : entry.stored_as);
        out.text(entry.labels);
        out.text(entry.source);
        out.varint(edges.size());
        for (const CatalogEdge& edge : edges) {
            out.value(edge.type);
            out.value(edge.kind);
            out.text(edge.address);
        }
    }

    CatalogEntry read(std::vector<CatalogEdge>& edges, ByteReader& in) {
        AssetType& type = type_for(in.value<TypeCode>());
        if (in.varint() != 0) {
            type.version = in.value<std::uint16_t>();
            type.signature = in.value<Digest>();
        }
        CatalogEntry entry = {.type = type, .hash = in.value<Digest>(), .size = in.varint()};
        entry.place.bundle = static_cast<std::uint32_t>(in.varint()) ^ bundle_;
        entry.place.position = from_zigzag(in.varint()) + ends_[entry.place.bundle];
        note_place(entry);

        entry.address = in.text();
        entry.stored_as = in.text();
        if (entry.stored_as.empty()) entry.stored_as = entry.address;
        entry.labels = in.text();
        entry.source = in.text();
        edges.clear();
        for (std::size_t left = in.count(); left > 0 && in.ok(); --left) {
            CatalogEdge& edge = edges.emplace_back();
            edge.type = in.value<TypeCode>();
            edge.kind = in.value<EdgeKind>();
            edge.address = in.text();
        }
        return entry;
    }

private:
    AssetType& type_for(TypeCode code) {
        return types_.try_emplace(code, AssetType{.code = code}).first->second;
    }

    void note_place(const CatalogEntry& entry) {
        bundle_ = entry.place.bundle;
        ends_[bundle_] = bundle_padded(entry.place.position + entry.size);
    }

    std::map<TypeCode, AssetType> types_;
    std::unordered_map<std::uint32_t, std::uint64_t> ends_;
    std::uint32_t bundle_ = 0;
};

std::vector<BundleRecord> read_bundles(ByteReader& in) {
    std::vector<BundleRecord> bundles;
    for (std::size_t left = in.count(); left > 0 && in.ok(); --left) {
        BundleRecord bundle = {.id = in.value<std::uint32_t>(), .name = in.value<Digest>()};
        bundle.size = in.varint();
        const std::string_view groups = in.text();
        bundle.group = groups.substr(0, groups.find('\0'));
        bundle.other_groups = groups.substr(bundle.group.size());
        bundle.remote = in.varint() != 0;
        if (bundle.remote) bundle.hash = in.value<Digest>();
        if (!bundles.empty() && bundles.back().id >= bundle.id) in.fail();
        bundles.push_back(bundle);
    }
    return bundles;
}

} // namespace

Buffer listing_of(const PackedBuild& build) {
    Buffer listing;
    listing.reserve(build.file().size());
    ByteWriter out(listing);
    out.varint(build.bundles().size());
    for (const BundleRecord& bundle : build.bundles()) {
        out.value(bundle.id);
        out.value(bundle.name);
        out.varint(bundle.size);
        out.text(std::string(bundle.group).append(bundle.other_groups));
        out.varint(bundle.remote ? 1 : 0);
        if (bundle.remote) out.value(bundle.hash);
    }
    EntryCoder coder;
    for (std::size_t index = 0; index < build.catalog().size(); ++index)
        coder.write(build.catalog().entry(index), build.catalog().edges(index), out);
    return listing;
}

Result<PackedBuild> build_from_listing(Bytes listing) {
    ByteReader in(listing);
    const std::vector<BundleRecord> bundles = read_bundles(in);
    CatalogWriter writer;
    EntryCoder coder;
    std::vector<CatalogEdge> edges;
    while (!in.rest().empty()) {
        const CatalogEntry entry = coder.read(edges, in);
        if (in.ok()) writer.add(entry, edges);
    }
    if (!in.ok()) return damaged_patch("its catalog is malformed");
    GALLEY_LET(Buffer file, writer.finish_file(write_bundle_table(bundles)));
    return PackedBuild::open(std::move(file));
}

} // namespace galley
