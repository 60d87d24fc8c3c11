#include "data/versions.h"

namespace galley {

const TypeInfo* find_version(const TypeInfo& type, std::optional<double> version) {
    const TypeInfo* candidate = &type;
    while (candidate && candidate->version != version) candidate = candidate->previous;
    return candidate;
}

void migrate_fields(const TypeInfo& type, DataNode& fields) {
    if (type.migrate) type.migrate(fields);
    if (type.migrator) type.migrator->migrate(fields);
    for (const FieldInfo& old : type.previous->fields) {
        const FieldInfo* heir = type.field(old.name);
        const bool is_replaced = heir && heir->name != old.name && fields.find(heir->name);
        if (!heir || is_replaced) fields.remove(old.name);
    }
    fields.set(std::string(version_key), type.version);
}

} // namespace galley
