// Shaders. The default fragment is an *index*, which says where the code of each stage and variant
// is. A *variant* is a choice of flags and of enumerations' values, as bits: 0 has no flag and the
// first value of each enumeration, and choices combine with `|`.

#pragma once

#include <galley/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A stage of a pipeline.
typedef uint32_t GalleyStage;
enum {
    GALLEY_STAGE_VERTEX = 0,
    GALLEY_STAGE_HULL = 1,
    GALLEY_STAGE_DOMAIN = 2,
    GALLEY_STAGE_GEOMETRY = 3,
    GALLEY_STAGE_PIXEL = 4,
    GALLEY_STAGE_COMPUTE = 5,
    GALLEY_STAGE_TASK = 6,
    GALLEY_STAGE_MESH = 7,
    GALLEY_STAGE_RAY_GENERATION = 8,
    GALLEY_STAGE_INTERSECTION = 9,
    GALLEY_STAGE_ANY_HIT = 10,
    GALLEY_STAGE_CLOSEST_HIT = 11,
    GALLEY_STAGE_MISS = 12,
    GALLEY_STAGE_CALLABLE = 13,
};

/// An index, or the code of one stage.
typedef struct GalleyShaderInfo {
    GalleyBytes code;         ///< SPIR-V whose entry point is `main`; empty for an index
    const uint64_t* variants; ///< of an index: those that are not excluded, rising
    uint32_t variant_count;
    uint32_t stages; ///< the bit `1 << stage` for each that it has
} GalleyShaderInfo;

/// Describes a shader.
GalleyStatus galley_shader_info(const GalleyAsset* shader, GalleyShaderInfo* info, uint32_t size);

/// The variant that gives the enumeration `name` this `value`, or that sets the flag `name` if
/// `value` is empty. `GALLEY_ERROR_NOT_FOUND` if the index has no such choice.
GalleyStatus galley_shader_choice(const GalleyAsset* shader, GalleyText name, GalleyText value,
                                  uint64_t* variant);

/// Where the code is. `GALLEY_ERROR_NOT_FOUND` if the variant is excluded or lacks the stage.
GalleyStatus galley_shader_code_address(const GalleyAsset* shader, GalleyStage stage,
                                        uint64_t variant, GalleyText* address);

/// What a value in a shader is made of.
typedef uint32_t GalleyScalar;
enum {
    GALLEY_SCALAR_STRUCTURE = 0,
    GALLEY_SCALAR_BOOLEAN = 1,
    GALLEY_SCALAR_INT8 = 2,
    GALLEY_SCALAR_UINT8 = 3,
    GALLEY_SCALAR_INT16 = 4,
    GALLEY_SCALAR_UINT16 = 5,
    GALLEY_SCALAR_INT32 = 6,
    GALLEY_SCALAR_UINT32 = 7,
    GALLEY_SCALAR_INT64 = 8,
    GALLEY_SCALAR_UINT64 = 9,
    GALLEY_SCALAR_FLOAT16 = 10,
    GALLEY_SCALAR_FLOAT32 = 11,
    GALLEY_SCALAR_FLOAT64 = 12,
    GALLEY_SCALAR_ADDRESS = 13,
};

/// The type of a descriptor. Up to the storage buffer, the values are Vulkan's.
typedef uint32_t GalleyBindingKind;
enum {
    GALLEY_BINDING_SAMPLER = 0,
    GALLEY_BINDING_COMBINED_TEXTURE = 1,
    GALLEY_BINDING_TEXTURE = 2,
    GALLEY_BINDING_STORAGE_IMAGE = 3,
    GALLEY_BINDING_UNIFORM_TEXEL_BUFFER = 4,
    GALLEY_BINDING_STORAGE_TEXEL_BUFFER = 5,
    GALLEY_BINDING_UNIFORM_BUFFER = 6,
    GALLEY_BINDING_STORAGE_BUFFER = 7,
    GALLEY_BINDING_INPUT_ATTACHMENT = 8,
    GALLEY_BINDING_ACCELERATION_STRUCTURE = 9,
};

/// The shape of one layer of an image.
typedef uint32_t GalleyImageDimension;
enum {
    GALLEY_IMAGE_NONE = 0,
    GALLEY_IMAGE_1D = 1,
    GALLEY_IMAGE_2D = 2,
    GALLEY_IMAGE_3D = 3,
    GALLEY_IMAGE_CUBE = 4,
};

/// What a shader expects of the game. It is a copy, which owns the names that it gives.
typedef struct GalleyReflection GalleyReflection;

/// How many of everything a reflection has.
typedef struct GalleyReflectionInfo {
    uint32_t binding_count;
    uint32_t input_count;
    uint32_t output_count;
    uint32_t constant_count;
    uint32_t push_constant_size;
    uint32_t push_constant_count; ///< they are the members from 0 on
    uint32_t workgroup[3];        ///< zeros for a stage that has none
} GalleyReflectionInfo;

/// A resource that the game binds.
typedef struct GalleyBinding {
    GalleyText name;
    GalleyBindingKind kind;
    uint32_t set;
    uint32_t binding;
    uint32_t count; ///< of descriptors; 0 if the array has no size
    GalleyImageDimension dimension;
    GalleyScalar scalar; ///< what reading an image gives
    GalleyBool layered;
    GalleyBool multisampled;
    uint32_t buffer_size;
    uint32_t first_member;
    uint32_t member_count;
    GalleyBool varies; ///< stages or variants of an index contradict each other on it
} GalleyBinding;

/// A member of a buffer or of a structure in one: `vectors` runs of `components` scalars.
typedef struct GalleyMember {
    GalleyText name;
    const uint32_t* array_counts;  ///< outermost first; 0 for as many as there is room for
    const uint32_t* array_strides; ///< in bytes
    uint32_t array_dimensions;     ///< 0 if it is no array
    uint32_t offset;               ///< from the start of what it is a member of
    GalleyScalar scalar;
    uint32_t components;
    uint32_t vectors;
    uint32_t vector_stride;
    GalleyBool row_major;
    uint32_t first_member; ///< of a structure
    uint32_t member_count;
    uint32_t reserved;
} GalleyMember;

/// An input or output of a stage.
typedef struct GalleyVarying {
    GalleyText name;
    GalleyText semantic; ///< HLSL's, as `TEXCOORD0`; empty for GLSL
    uint32_t location;
    GalleyScalar scalar;
    uint32_t components;
    uint32_t vectors;
    uint32_t count; ///< of elements, if it is an array
    uint32_t reserved;
} GalleyVarying;

/// A specialization constant.
typedef struct GalleyConstant {
    GalleyText name;
    uint64_t default_bits;
    uint32_t id;
    GalleyScalar scalar;
} GalleyConstant;

/// Of code, what it uses; of an index, what any stage or variant declares.
GalleyStatus galley_shader_reflect(const GalleyAsset* shader, GalleyReflection** reflection);

/// Frees it.
void galley_reflection_release(GalleyReflection* reflection);

/// Describes a reflection.
GalleyStatus galley_reflection_info(const GalleyReflection* reflection, GalleyReflectionInfo* info,
                                    uint32_t size);

/// Bindings are by set, then by binding.
GalleyStatus galley_reflection_binding(const GalleyReflection* reflection, uint32_t index,
                                       GalleyBinding* binding, uint32_t size);

/// The members of all buffers and structures are in one table, which `first_member` leads into.
GalleyStatus galley_reflection_member(const GalleyReflection* reflection, uint32_t index,
                                      GalleyMember* member, uint32_t size);

/// Inputs are by location.
GalleyStatus galley_reflection_input(const GalleyReflection* reflection, uint32_t index,
                                     GalleyVarying* input, uint32_t size);

/// Outputs are by location.
GalleyStatus galley_reflection_output(const GalleyReflection* reflection, uint32_t index,
                                      GalleyVarying* output, uint32_t size);

/// Constants are by id.
GalleyStatus galley_reflection_constant(const GalleyReflection* reflection, uint32_t index,
                                        GalleyConstant* constant, uint32_t size);

#ifdef __cplusplus
}
#endif
