// The keys of a document and of its parts, declared as types so that `complete` checks them.
#pragma once

#include <galley/data/type.h>
#include <galley_internal/scene/tree_parts.h>

namespace galley::text {

/// The elements that make the structure of an XML document. Any other is a value.
inline constexpr std::string_view structure_elements[] = {
    "GameObject", "Folder", "Component", "Children", "Override", "Settings", "Preload"};

/// Stands for the items of a list that is read on its own.
struct Nested {};

struct DocumentKeys {
    double version = 1;
    std::string name = {};
    std::vector<AssetRef<void>> preload = {};
    std::vector<Nested> settings = {}, objects = {};
};

/// All that a part of any kind may say.
struct PartKeys {
    std::optional<std::string> name = {};
    std::optional<bool> active = {};
    std::optional<std::vector<std::string>> tags = {};
    std::string id = {};
    bool editor_only = false;
    std::optional<std::string> prefab = {};
    std::optional<std::string> target = {};
    bool deleted = false;
    std::vector<std::string> remove = {};
    std::vector<Nested> components = {}, overrides = {}, children = {};
};

struct ObjectKeys : PartKeys {};
struct FolderKeys : PartKeys {};
struct OverrideKeys : PartKeys {};

void describe(StructType<Nested>& type);
void describe(StructType<DocumentKeys>& type);
void describe(StructType<ObjectKeys>& type);
void describe(StructType<FolderKeys>& type);
void describe(StructType<OverrideKeys>& type);

/// `part` without its lists of components and of further parts.
[[nodiscard]] DataNode own_keys(const DataNode& part);

} // namespace galley::text
