// Data records, levels and prefabs. C has no registered types, so a record is given as a tree of
// values, as JSON would have it: a struct is an object with every field, an enumeration is its
// word, an asset is its address, and an entity is its index or null.

#pragma once

#include <galley/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A value of a tree. The caller owns the root, and the root owns all below it and their text.
typedef struct GalleyValue GalleyValue;

/// What a value holds.
typedef uint32_t GalleyValueKind;
enum {
    GALLEY_VALUE_NULL = 0,
    GALLEY_VALUE_BOOLEAN = 1,
    GALLEY_VALUE_INTEGER = 2,
    GALLEY_VALUE_FLOAT = 3,
    GALLEY_VALUE_STRING = 4,
    GALLEY_VALUE_ARRAY = 5,
    GALLEY_VALUE_OBJECT = 6,
};

/// A value. What its kind lacks is zero or empty.
typedef struct GalleyValueInfo {
    GalleyText string;
    int64_t integer; ///< 0 or 1 for a boolean; of an unsigned one past 2^63, its bits
    double number;   ///< of a float or an integer
    GalleyValueKind kind;
    uint32_t count; ///< of an array's items or an object's members
} GalleyValueInfo;

/// Frees a root.
void galley_value_release(GalleyValue* value);

/// Describes a value.
GalleyStatus galley_value_info(const GalleyValue* value, GalleyValueInfo* info, uint32_t size);

/// An item of an array or a member of an object, or null. Look-ups can be chained.
const GalleyValue* galley_value_at(const GalleyValue* value, uint32_t index);

/// The name of a member of an object; empty if there is none.
GalleyText galley_value_key(const GalleyValue* value, uint32_t index);

/// The member of an object with this name, or null.
const GalleyValue* galley_value_find(const GalleyValue* value, GalleyText key);

/// The type of a data record.
typedef struct GalleyDataInfo {
    GalleyText type;  ///< its name
    uint32_t version; ///< of the type, as it was cooked
    uint32_t reserved;
} GalleyDataInfo;

/// Describes a data record.
GalleyStatus galley_data_info(const GalleyAsset* data, GalleyDataInfo* info, uint32_t size);

/// A copy of a data record's value.
GalleyStatus galley_data_read(const GalleyAsset* data, GalleyValue** value);

/// A *scene* is a level or a prefab. It has one column of components for each type.
typedef struct GalleySceneInfo {
    GalleyText name;
    uint32_t entity_count;
    uint32_t column_count;
} GalleySceneInfo;

/// An entity of a scene.
typedef struct GalleyEntity {
    GalleyText name;
    GalleyText key; ///< by which overrides and references name it; may be empty
    int32_t parent; ///< below this entity's own index, or -1
    GalleyBool active;
    uint32_t tag_count;
    uint32_t reserved;
} GalleyEntity;

/// All the components of one type.
typedef struct GalleyColumn {
    GalleyText type;        ///< its name
    const uint32_t* owners; ///< indices of entities, rising
    uint32_t count;
    uint32_t version; ///< of the type, as it was cooked
} GalleyColumn;

/// Describes a level or a prefab.
GalleyStatus galley_scene_info(const GalleyAsset* scene, GalleySceneInfo* info, uint32_t size);

/// Each entity comes before its children, and those before its next sibling.
GalleyStatus galley_scene_entity(const GalleyAsset* scene, uint32_t index, GalleyEntity* entity,
                                 uint32_t size);

/// An entity's tags are sorted by their bytes.
GalleyStatus galley_scene_tag(const GalleyAsset* scene, uint32_t entity, uint32_t index,
                              GalleyText* tag);

/// Columns are sorted by the names of their types.
GalleyStatus galley_scene_column(const GalleyAsset* scene, uint32_t index, GalleyColumn* column,
                                 uint32_t size);

/// A copy of a column's components: an array with one for each owner.
GalleyStatus galley_scene_read_column(const GalleyAsset* scene, uint32_t index,
                                      GalleyValue** components);

/// A copy of a level's settings: an object with a member for each type.
GalleyStatus galley_scene_read_settings(const GalleyAsset* scene, GalleyValue** settings);

#ifdef __cplusplus
}
#endif
