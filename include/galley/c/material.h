// An *instance* says how a surface looks, by named parameters and textures: that is all that a
// renderer with shaders of its own needs. A *material* says which cooked shader draws its
// instances, and where their values are bound.

#pragma once

#include <galley/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// How a pixel's colour `c` and alpha `a` meet the colour `d` that lies behind it.
typedef uint32_t GalleyBlend;
enum {
    GALLEY_BLEND_OPAQUE = 0,
    GALLEY_BLEND_MASK = 1,          ///< absent where `a` is below the parameter `alpha_cutoff`
    GALLEY_BLEND_ALPHA = 2,         ///< `c * a + d * (1 - a)`
    GALLEY_BLEND_PREMULTIPLIED = 3, ///< `c + d * (1 - a)`
    GALLEY_BLEND_ADDITIVE = 4,      ///< `c * a + d`
    GALLEY_BLEND_MULTIPLY = 5,      ///< `c * d`
};

/// Which side of a triangle is not drawn.
typedef uint32_t GalleyCull;
enum {
    GALLEY_CULL_BACK = 0,
    GALLEY_CULL_FRONT = 1,
    GALLEY_CULL_NONE = 2,
};

/// Where a pixel must lie, beside the depth that is there, to be drawn.
typedef uint32_t GalleyDepthTest;
enum {
    GALLEY_DEPTH_NEARER = 0,
    GALLEY_DEPTH_NEARER_OR_EQUAL = 1,
    GALLEY_DEPTH_EQUAL = 2,
    GALLEY_DEPTH_FARTHER_OR_EQUAL = 3,
    GALLEY_DEPTH_FARTHER = 4,
    GALLEY_DEPTH_ALWAYS = 5,
};

/// How a sampler mixes neighbouring texels, or neighbouring mips.
typedef uint32_t GalleyFilter;
enum {
    GALLEY_FILTER_NEAREST = 0,
    GALLEY_FILTER_LINEAR = 1,
};

/// What a sampler does outside 0 to 1.
typedef uint32_t GalleyWrap;
enum {
    GALLEY_WRAP_REPEAT = 0,
    GALLEY_WRAP_MIRROR = 1,
    GALLEY_WRAP_CLAMP = 2,
};

/// An instance of a material, or a plain description.
typedef struct GalleyInstanceInfo {
    GalleyText material; ///< its address; empty for a plain description
    GalleyBytes buffer;  ///< the parameters, ready to be uploaded; empty for a plain description
    GalleyBlend blend;
    GalleyCull cull;
    GalleyDepthTest depth_test;
    GalleyBool depth_write;
    float depth_bias; ///< towards the camera, in the least steps of depth
    uint32_t parameter_count;
    uint32_t slot_count;
    uint32_t reserved;
} GalleyInstanceInfo;

/// A number or a vector. Colours are linear. Integers and booleans are given as floats.
typedef struct GalleyParameter {
    GalleyText name;
    float value[4];
    uint32_t components;
    uint32_t reserved;
} GalleyParameter;

/// A texture, and how it lies on the surface.
typedef struct GalleySlot {
    GalleyText name;
    GalleyText texture; ///< its address
    GalleyFilter magnify;
    GalleyFilter minify;
    GalleyBool use_mips;
    GalleyFilter mip_filter;
    GalleyWrap wrap_u;
    GalleyWrap wrap_v;
    uint32_t uv_set;
    float u_row[3]; ///< u becomes `dot(u_row, (u, v, 1))`
    float v_row[3];
    uint32_t reserved;
} GalleySlot;

/// Describes an instance.
GalleyStatus galley_instance_info(const GalleyAsset* instance, GalleyInstanceInfo* info,
                                  uint32_t size);

/// An instance has all parameters of its material.
GalleyStatus galley_instance_parameter(const GalleyAsset* instance, uint32_t index,
                                       GalleyParameter* parameter, uint32_t size);

/// The parameter with this name, or `GALLEY_ERROR_NOT_FOUND`.
GalleyStatus galley_instance_find_parameter(const GalleyAsset* instance, GalleyText name,
                                            GalleyParameter* parameter, uint32_t size);

/// Each slot holds a texture.
GalleyStatus galley_instance_slot(const GalleyAsset* instance, uint32_t index, GalleySlot* slot,
                                  uint32_t size);

/// The slot with this name, or `GALLEY_ERROR_NOT_FOUND`.
GalleyStatus galley_instance_find_slot(const GalleyAsset* instance, GalleyText name,
                                       GalleySlot* slot, uint32_t size);

/// The flags that an instance chooses, as a variant of the index of one of its material's shaders.
GalleyStatus galley_instance_variant(const GalleyAsset* instance, const GalleyAsset* shader,
                                     uint64_t* variant);

/// What a renderer needs to draw any instance of a material.
typedef struct GalleyMaterialInfo {
    uint32_t shader_count; ///< more than 1 if the stages come from several files
    uint32_t buffer_size;  ///< of the parameters; 0 if the shader has none
    uint32_t buffer_set;
    uint32_t buffer_binding;
    uint32_t parameter_count;
    uint32_t slot_count;
} GalleyMaterialInfo;

/// What each component of a parameter is. All take four bytes.
typedef uint32_t GalleyParameterType;
enum {
    GALLEY_PARAMETER_FLOAT32 = 0,
    GALLEY_PARAMETER_INT32 = 1,
    GALLEY_PARAMETER_UINT32 = 2,
    GALLEY_PARAMETER_BOOLEAN = 3,
};

/// Where a parameter lies in the buffer.
typedef struct GalleyParameterLayout {
    GalleyText name;
    GalleyParameterType type;
    uint32_t components;
    uint32_t offset;
    GalleyBool is_color;
    float min;
    float max;
} GalleyParameterLayout;

/// How a shader reads a slot's texture.
typedef uint32_t GalleySlotDimension;
enum {
    GALLEY_SLOT_FLAT = 0,
    GALLEY_SLOT_ARRAY = 1,
    GALLEY_SLOT_CUBE = 2,
    GALLEY_SLOT_CUBE_ARRAY = 3,
};

/// Where a texture is bound.
typedef struct GalleySlotLayout {
    GalleyText name;
    GalleySlotDimension dimension;
    uint32_t texture_set;
    uint32_t texture_binding;
    GalleyBool has_sampler;
    uint32_t sampler_set; ///< the texture's, for a combined image sampler
    uint32_t sampler_binding;
    int32_t uv_offset; ///< of the two rows of its transform in the buffer, or -1
    uint32_t reserved;
} GalleySlotLayout;

/// Describes a material.
GalleyStatus galley_material_info(const GalleyAsset* material, GalleyMaterialInfo* info,
                                  uint32_t size);

/// The address of a shader's index.
GalleyStatus galley_material_shader(const GalleyAsset* material, uint32_t index,
                                    GalleyText* address);

/// Each parameter lies within the buffer.
GalleyStatus galley_material_parameter(const GalleyAsset* material, uint32_t index,
                                       GalleyParameterLayout* layout, uint32_t size);

/// Every instance has the same slots, in the same order.
GalleyStatus galley_material_slot(const GalleyAsset* material, uint32_t index,
                                  GalleySlotLayout* layout, uint32_t size);

#ifdef __cplusplus
}
#endif
