// Types that are declared as data: in a project's schema files, and by libraries. docs/types.md has
// the format.

#pragma once

#include <galley/data/type_store.h>

#include <map>

namespace galley {

/// The types of one schema.
struct SchemaTypes {
    std::map<std::string, const TypeInfo*, std::less<>> by_key;

    /// Those that documents may name, each with its place in the schema.
    std::vector<std::pair<const TypeInfo*, Position>> registered;
};

/// The code that brings a struct's previous version up to it, by the struct's key.
using Migrations = std::map<std::string, const Migrator*, std::less<>>;

/// The tree of a schema in TOML, JSON or YAML.
[[nodiscard]] Result<DataNode> parse_schema(Bytes text);

/// Makes the types in `store`. They may be made of those in `known`. An error has its place.
[[nodiscard]] Result<SchemaTypes> read_schema(const DataNode& schema, const TypeRegistry& known,
                                              TypeStore& store, const Migrations& migrations = {});

/// Whether reading a document of `type` may run one of such migrations.
[[nodiscard]] bool has_foreign_migration(const TypeInfo& type);

} // namespace galley
