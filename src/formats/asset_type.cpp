#include <galley/formats/asset_type.h>

namespace galley {

AssetType raw_type() {
    static const Digest signature = sha256(bytes_of("bytes"));
    return {"RAW", 1, signature};
}

std::string_view name_of(EdgeKind kind) {
    switch (kind) {
    case EdgeKind::hard: return "hard";
    case EdgeKind::soft: return "soft";
    case EdgeKind::client_only: return "client_only";
    }
    return {};
}

} // namespace galley
