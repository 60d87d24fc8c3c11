// A plugin in plain C, which needs only the ABI's header: it cooks a text into capitals.

#include <galley/extension/abi.h>

#include <stdlib.h>

static GalleyStatus shout(void* user, GalleyContext* context) {
    (void)user;
    const GalleyBytes source = context->source(context);
    uint8_t* const loud = malloc(source.size);
    if (loud == NULL) return GALLEY_ERROR_LIMIT;
    for (uint64_t i = 0; i < source.size; ++i) {
        const uint8_t letter = source.data[i];
        loud[i] = letter >= 'a' && letter <= 'z' ? (uint8_t)(letter - 'a' + 'A') : letter;
    }
    context->emit(context, (GalleyText){"", 0}, GALLEY_TYPE_OF('R', 'A', 'W'),
                  (GalleyBytes){loud, source.size});
    free(loud);
    return GALLEY_OK;
}

static void register_all(GalleyRegistrar* registrar) {
    const GalleyType raw = GALLEY_TYPE_OF('R', 'A', 'W');
    const GalleyProcessor processor = {
        .name = {"shout", 5}, .process = shout, .emits = &raw, .emit_count = 1, .version = 1};
    registrar->add_processor(registrar, &processor, sizeof processor);
}

const GalleyExtension* galley_extension(void) {
    static const GalleyExtension extension = {GALLEY_EXTENSION_ABI, 0, register_all};
    return &extension;
}
