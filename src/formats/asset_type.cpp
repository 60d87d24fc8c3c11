#include <galley/formats/asset_type.h>

namespace galley {

AssetType raw_type() {
    static const Digest signature = sha256(bytes_of("bytes"));
    return {"RAW", 1, signature};
}

} // namespace galley
