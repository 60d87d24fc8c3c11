// A module in plain C with the types of the macro SCHEMA.

#include <galley/extension/abi.h>

#ifndef SCHEMA
#define SCHEMA "Buoy.fields.mass = 'f32'"
#endif

static void register_all(GalleyRegistrar* registrar) {
    registrar->add_schema(registrar, (GalleyText){SCHEMA, sizeof SCHEMA - 1});
}

const GalleyExtension* galley_extension(void) {
    static const GalleyExtension extension = {GALLEY_EXTENSION_ABI, 0, register_all};
    return &extension;
}
