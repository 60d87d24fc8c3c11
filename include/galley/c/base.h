// What all of the C API shares. These rules hold for every function:
//
// - A struct that may grow is passed with its size: `&info, sizeof info`. The library reads and
//   writes that many bytes and no more. What the caller lacks counts as zeros; what the library
//   lacks is zeroed on the way out, and must be zero on the way in. Zero is always the default.
// - A struct that is called *fixed* never changes. No struct has padding on a 64-bit system.
// - A null pointer, a handle of the wrong type or an index past the end gives a status, or null or
//   zero from a function that has none. After a failure, the result is null or zeros.
// - The caller owns each handle that is not `const`, and gives it to its `_release`, which takes
//   null too. Handles may be released in any order. No text is kept after a call.
// - Enumerations may gain values. Treat a status that you do not know as a failure.

#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// 0 or 1. Any other value counts as 1 on the way in.
typedef uint32_t GalleyBool;

/// How a call went.
typedef uint32_t GalleyStatus;
enum {
    GALLEY_OK = 0,
    GALLEY_ERROR_INVALID = 1,       ///< the data or the address is malformed
    GALLEY_ERROR_NOT_FOUND = 2,     ///< there is no such file, asset or name
    GALLEY_ERROR_WRONG_TYPE = 3,    ///< the asset is of another type
    GALLEY_ERROR_UNSUPPORTED = 4,   ///< of a version or a feature that this build lacks
    GALLEY_ERROR_LIMIT = 5,         ///< past a limit, such as the memory budget
    GALLEY_ERROR_IO = 6,            ///< the operating system or the network refused
    GALLEY_ERROR_PENDING = 7,       ///< the asset is still loading
    GALLEY_ERROR_CANCELLED = 8,     ///< it was asked to stop
    GALLEY_ERROR_ARGUMENT = 9,      ///< a null pointer, a wrong size or an unknown enumerator
    GALLEY_ERROR_OUT_OF_RANGE = 10, ///< an index is past the end, or an array is too short
    GALLEY_ERROR_UPLOADED = 11,     ///< a loader has let the asset's bytes go
    GALLEY_ERROR_REENTERED = 12,    ///< a callback has called the registry that called it
};

/// Why a call failed. Wherever a function takes one, it may be null. Fixed.
typedef struct GalleyError {
    char message[1024]; ///< UTF-8, ended by a zero; empty after a success
} GalleyError;

/// UTF-8 that someone else owns. No zero need follow it. What the library gives is never null.
/// Fixed.
typedef struct GalleyText {
    const char* data;
    uint64_t size;
} GalleyText;

/// Bytes that someone else owns. Fixed.
typedef struct GalleyBytes {
    const uint8_t* data;
    uint64_t size;
} GalleyBytes;

/// A box along the axes. Space is right-handed, with Y up, in metres. Fixed.
typedef struct GalleyBounds {
    float min[3];
    float max[3];
} GalleyBounds;

/// Scales, then rotates, then translates. Fixed.
typedef struct GalleyTransform {
    float translation[3];
    float rotation[4]; ///< a unit quaternion: x, y, z and w
    float scale[3];
} GalleyTransform;

/// Four columns of four, as OpenGL and glTF have them. Fixed.
typedef struct GalleyMatrix {
    float m[16];
} GalleyMatrix;

/// The three letters of an asset's type, the first in the lowest byte.
typedef uint32_t GalleyType;
enum {
    GALLEY_TYPE_ANY = 0,
    GALLEY_TYPE_TEXTURE = 0x443254,           ///< T2D
    GALLEY_TYPE_ATLAS = 0x4C5441,             ///< ATL
    GALLEY_TYPE_MESH = 0x48534D,              ///< MSH
    GALLEY_TYPE_MODEL = 0x4C444D,             ///< MDL
    GALLEY_TYPE_COLLISION = 0x4C4F43,         ///< COL
    GALLEY_TYPE_SKELETON = 0x4C4B53,          ///< SKL
    GALLEY_TYPE_ANIMATION = 0x4D4E41,         ///< ANM
    GALLEY_TYPE_SHADER = 0x444853,            ///< SHD
    GALLEY_TYPE_MATERIAL = 0x54414D,          ///< MAT
    GALLEY_TYPE_MATERIAL_INSTANCE = 0x4E494D, ///< MIN
    GALLEY_TYPE_SOUND = 0x445541,             ///< AUD
    GALLEY_TYPE_FONT = 0x544E46,              ///< FNT
    GALLEY_TYPE_LEVEL = 0x4C564C,             ///< LVL
    GALLEY_TYPE_PREFAB = 0x424650,            ///< PFB
    GALLEY_TYPE_DATA = 0x544144,              ///< DAT
    GALLEY_TYPE_RAW = 0x574152,               ///< RAW
    GALLEY_TYPE_FRAME = 0x4D5246,             ///< FRM; only C++ has accessors for it
};

/// A counted reference to an asset, from `galley_load`. The pointers that are read through one lead
/// into the loaded bytes. They are valid while it lives, until an update reloads the asset.
typedef struct GalleyAsset GalleyAsset;

/// Hears how many bytes of a long task are done, and gives 0 to cancel it.
typedef GalleyBool (*GalleyProceed)(void* context, uint64_t done, uint64_t total);

/// What a build may lack. Its functions are there anyway, and give `GALLEY_ERROR_UNSUPPORTED`.
typedef uint32_t GalleyFeatures;
enum {
    GALLEY_FEATURE_RELOAD = 1, ///< the client of the cook server
    GALLEY_FEATURE_OPUS = 2,   ///< the decoder of sounds
};

/// The library's version, as `major * 1000000 + minor * 1000 + patch`.
uint32_t galley_version(void);

/// The features that this build has, as bits.
GalleyFeatures galley_features(void);

/// A few words for a status, such as "not found". Never null, ended by a zero, and valid for ever.
const char* galley_status_name(GalleyStatus status);

/// The characters of `string` before its zero, not copied. Null counts as empty.
GalleyText galley_text(const char* string);

#ifdef __cplusplus
}
#endif
