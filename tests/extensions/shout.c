// A plugin in plain C that puts a text into capitals, built once for each FLAW_ that it can have.

#include <galley/extension/abi.h>

#include <stdlib.h>
#include <string.h>

#ifdef FLAW_SECOND_EDITION
#define ENDING '?'
#else
#define ENDING '!'
#endif

static const char schema[] = "[Volume]\n"
                             "internal = true\n"
                             "fields.marks = { type = 'u8', default = 1, max = 5 }\n";
static const GalleyType loud = GALLEY_TYPE_OF('L', 'O', 'U');

static GalleyText text(const char* string) {
    const GalleyText view = {string, strlen(string)};
    return view;
}

static void hang(void) {
    for (volatile int spinning = 1; spinning;) {
    }
}

static int says(GalleyBytes source, const char* word) {
    return source.size == strlen(word) && memcmp(source.data, word, strlen(word)) == 0;
}

static GalleyStatus shout(void* user, GalleyContext* context) {
    const GalleyBytes source = context->source(context);
    const uint64_t marks = (uint64_t)context->settings(context)->children[0].integer;
    const GalleyPosition place = {1, 2};
    uint8_t capitals[64];
    const GalleyBytes payload = {capitals, source.size + marks};
    (void)user;
    if (says(source, "crash")) abort();
    if (says(source, "hang")) hang();
    if (says(source, "mute")) return GALLEY_ERROR_IO;
    if (payload.size > sizeof capitals)
        return context->fail(context, GALLEY_ERROR_LIMIT, text("this is too long to shout"), place);

    memset(capitals, ENDING, sizeof capitals);
    for (uint64_t i = 0; i < source.size; ++i) capitals[i] = source.data[i] & (uint8_t)~0x20U;
    context->emit(context, text(""), says(source, "stray") ? GALLEY_TYPE_OF('X', 'Y', 'Z') : loud,
                  payload);
    return GALLEY_OK;
}

void nobody_defines_this(void);

static void register_all(GalleyRegistrar* registrar) {
    const GalleyPayloadType payload = {loud, 3, {0}};
    const GalleyText extension = text("say");
    const GalleyType emits[] = {loud, GALLEY_TYPE_OF('X', 'Y', 'Z')};
    const GalleyProcessor processor = {.name = text("shout"),
                                       .process = shout,
                                       .extensions = &extension,
                                       .emits = emits,
                                       .extension_count = 1,
                                       .emit_count = 2,
                                       .settings = text("Volume"),
                                       .version = 7};
#if defined(FLAW_UNDEFINED_CALL)
    nobody_defines_this();
#elif defined(FLAW_CRASH)
    abort();
#elif defined(FLAW_HANG)
    hang();
#elif defined(FLAW_REFUSAL)
    registrar->fail(registrar, text("it has no licence key"));
#elif defined(FLAW_NO_PROCESSOR)
    if (registrar != NULL) return;
#endif
    registrar->add_schema(registrar, text(schema));
    registrar->add_payload_type(registrar, &payload);
    registrar->add_processor(registrar, &processor, sizeof processor);
}

#ifdef FLAW_NO_ENTRY
#define galley_extension misspelled_extension
const GalleyExtension* misspelled_extension(void);
#endif

const GalleyExtension* galley_extension(void) {
#ifdef FLAW_OLD_ABI
    static const GalleyExtension entry = {0, 0, register_all};
#else
    static const GalleyExtension entry = {GALLEY_EXTENSION_ABI, 0, register_all};
#endif
    return &entry;
}
