// The C API as C sees it: callbacks, ownership and wrong calls. examples_test.py runs this in a
// cooked copy of examples/opengl that also has notes/a.txt.

#include <galley/c/galley.h>
#include <galley/extension/abi.h> // one file may use both, so no name may be in both

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check((condition), #condition, __LINE__)
#define T galley_text

static void check(int holds, const char* text, int line) {
    if (holds) return;
    fprintf(stderr, "c_caller.c:%d: %s\n", line, text);
    exit(1);
}

static const char koi[] = "assets:/Game/Koi", scales[] = "assets:/Game/scales",
                  note[] = "assets:/Game/notes/a.txt";

/// Every callback's context. All work runs inline, so nothing here needs a lock.
typedef struct Game {
    GalleyRegistry* assets;
    int open_files, released, logged, jobs, decoded, uploaded, destroyed;
    uint64_t allocated;
    GalleyBool reads_fail, uploads_fail;
} Game;

static void count_release(void* context) {
    ++((Game*)context)->released;
}

static GalleyStatus open_file(void* context, GalleyText path, void** file, uint64_t* size,
                              GalleyError* error) {
    char name[512];
    (void)error;
    snprintf(name, sizeof name, "cooked/desktop/%s", path.data);
    *file = fopen(name, "rb");
    if (*file == NULL) return GALLEY_ERROR_NOT_FOUND;
    fseek(*file, 0, SEEK_END);
    *size = (uint64_t)ftell(*file);
    ++((Game*)context)->open_files;
    return GALLEY_OK;
}

static GalleyStatus read_file(void* context, void* file, uint64_t offset, uint8_t* into,
                              uint64_t size, GalleyError* error) {
    if (((Game*)context)->reads_fail) {
        snprintf(error->message, sizeof error->message, "the disc is out");
        return GALLEY_ERROR_IO;
    }
    CHECK(fseek(file, (long)offset, SEEK_SET) == 0 && fread(into, 1, size, file) == size);
    return GALLEY_OK;
}

static void close_file(void* context, void* file) {
    fclose(file);
    --((Game*)context)->open_files;
}

static void* allocate(void* context, uint64_t size) {
    ((Game*)context)->allocated += size;
    return malloc(size);
}

static void deallocate(void* context, void* block, uint64_t size) {
    ((Game*)context)->allocated -= size;
    free(block);
}

static void log_line(void* context, GalleySeverity severity, GalleyText text) {
    Game* game = context;
    CHECK(severity == GALLEY_SEVERITY_ERROR && strlen(text.data) == text.size);
    CHECK(galley_update(game->assets) == GALLEY_ERROR_REENTERED);
    ++game->logged;
}

static void run_inline(void* context, GalleyWork work, void* data) {
    ++((Game*)context)->jobs;
    work(data);
}

/// Releases the directory and the source at once: the registry keeps them.
static void open_game(Game* game, uint64_t budget) {
    const GalleyFileCallbacks files = {.context = game,
                                       .open = open_file,
                                       .read = read_file,
                                       .close = close_file,
                                       .release = count_release};
    const GalleyRegistryOptions options = {.context = game,
                                           .allocate = allocate,
                                           .deallocate = deallocate,
                                           .log = log_line,
                                           .run = run_inline,
                                           .release = count_release,
                                           .memory_budget = budget};
    GalleyMount mount = {.point = T("/disc/content")};
    GalleyDirectory* disc;
    GalleySource* source;
    *game = (Game){0};
    CHECK(galley_directory_custom(&files, sizeof files, &disc, NULL) == GALLEY_OK);
    mount.directory = disc;
    GalleyDirectory* all = galley_directory_mounts(&mount, 1);
    CHECK(galley_source_open(all, T("disc"), NULL, 0, &source, NULL) == GALLEY_ERROR_NOT_FOUND);
    CHECK(galley_source_open(all, T("disc/content"), NULL, 0, &source, NULL) == GALLEY_OK);
    CHECK(galley_registry_open(source, &options, sizeof options, &game->assets, NULL) == GALLEY_OK);
    galley_directory_release(disc);
    galley_directory_release(all);
    galley_source_release(source);
    CHECK(game->released == 0);
}

static void close_game(Game* game, int contexts) {
    galley_registry_release(game->assets);
    CHECK(game->released == contexts && game->open_files == 0 && game->allocated == 0);
}

static GalleyAsset* load(Game* game, GalleyType type, const char* address) {
    return galley_load(game->assets, type, T(address), GALLEY_PRIORITY_NORMAL);
}

static void test_a_load_from_start_to_end(void) {
    Game game;
    GalleyModelInfo info;
    GalleyProgress progress;
    GalleyRegistryInfo held;
    open_game(&game, 0);
    GalleyAsset* model = load(&game, GALLEY_TYPE_MODEL, koi);
    CHECK(galley_asset_status(model, NULL) == GALLEY_ERROR_PENDING);
    CHECK(galley_model_info(model, &info, sizeof info) == GALLEY_ERROR_PENDING);
    CHECK(galley_set_priority(game.assets, model, GALLEY_PRIORITY_LOW) == GALLEY_OK);
    CHECK(galley_progress(game.assets, model, &progress, sizeof progress) == GALLEY_OK);
    CHECK(progress.assets_total >= 5 && progress.bytes_done < progress.bytes_total);

    while (galley_asset_status(model, NULL) == GALLEY_ERROR_PENDING) galley_update(game.assets);
    CHECK(galley_model_info(model, &info, sizeof info) == GALLEY_OK && info.node_count == 7);
    galley_progress(game.assets, model, &progress, sizeof progress);
    galley_registry_info(game.assets, &held, sizeof held);
    CHECK(progress.bytes_done == progress.bytes_total && held.memory_used == progress.bytes_total);
    CHECK(game.jobs > 0 && game.allocated >= held.memory_used);

    galley_asset_release(model);
    galley_update(game.assets);
    galley_registry_info(game.assets, &held, sizeof held);
    CHECK(held.held_count == 0 && game.allocated == 0);
    close_game(&game, 2);
}

static void test_an_asset_outlives_its_registry(void) {
    Game game;
    GalleyAssetInfo info;
    open_game(&game, 0);
    GalleyAsset* range = galley_load_range(game.assets, T(note), 2, 3, GALLEY_PRIORITY_HIGH);
    CHECK(galley_wait_all(game.assets) == GALLEY_OK);
    GalleyAsset* clone = galley_asset_clone(range);
    GalleyAsset* late = load(&game, GALLEY_TYPE_ANY, koi);
    galley_asset_release(range);
    galley_registry_release(game.assets);
    game.assets = NULL;

    CHECK(galley_asset_status(late, NULL) == GALLEY_ERROR_CANCELLED);
    CHECK(galley_asset_info(clone, &info, sizeof info) == GALLEY_OK && game.released < 2);
    CHECK(info.bytes.size == 3 && memcmp(info.bytes.data, "234", 3) == 0);
    galley_asset_release(late);
    galley_asset_release(clone);
    close_game(&game, 2);
}

static void test_failures_are_values(void) {
    Game game;
    GalleyError error;
    open_game(&game, 1000);
    GalleyAsset* wrong = load(&game, GALLEY_TYPE_SOUND, scales);
    CHECK(galley_asset_status(wrong, &error) == GALLEY_ERROR_WRONG_TYPE);
    CHECK(strstr(error.message, scales) && strstr(error.message, "AUD") &&
          strstr(error.message, "T2D"));
    GalleyAsset* large = load(&game, GALLEY_TYPE_TEXTURE, scales);
    CHECK(galley_wait(game.assets, large, NULL) == GALLEY_ERROR_LIMIT);

    game.reads_fail = 1;
    GalleyAsset* text = load(&game, GALLEY_TYPE_RAW, note);
    CHECK(galley_wait(game.assets, text, &error) == GALLEY_ERROR_IO);
    CHECK(strstr(error.message, note) && strstr(error.message, "the disc is out"));
    galley_update(game.assets);
    CHECK(game.logged == 3);
    game.reads_fail = 0;
    CHECK(galley_retry(game.assets, text) == GALLEY_OK);
    CHECK(galley_wait(game.assets, text, &error) == GALLEY_OK && error.message[0] == '\0');

    galley_asset_release(wrong);
    galley_asset_release(large);
    galley_asset_release(text);
    close_game(&game, 2);
}

static GalleyStatus decode(void* context, const GalleyAsset* asset, void** object,
                           GalleyError* error) {
    (void)error;
    ++((Game*)context)->decoded;
    *object = malloc(sizeof(GalleyTextureInfo));
    CHECK(galley_asset_clone(asset) == NULL);
    return galley_texture_info(asset, *object, sizeof(GalleyTextureInfo));
}

static GalleyStatus upload(void* context, const GalleyAsset* asset, void** object,
                           GalleyError* error) {
    Game* game = context;
    GalleyMip mip;
    GalleyAsset* other = load(game, GALLEY_TYPE_RAW, note);
    CHECK(other != NULL && galley_wait(game->assets, other, NULL) == GALLEY_ERROR_REENTERED);
    galley_asset_release(other);
    galley_registry_release(game->assets); // does nothing here
    CHECK(galley_texture_mip(asset, 1, &mip, sizeof mip) == GALLEY_OK);
    CHECK(2 * mip.width == ((GalleyTextureInfo*)*object)->width);
    ++game->uploaded;
    memset(error->message, 'x', sizeof error->message); // with no zero at its end
    return game->uploads_fail ? GALLEY_ERROR_UNSUPPORTED : GALLEY_OK;
}

static void destroy(void* context, void* object) {
    ++((Game*)context)->destroyed;
    free(object);
}

static void test_a_loader(GalleyBool drop_bytes) {
    Game game;
    GalleyAssetInfo info;
    GalleyMip mip;
    GalleyError error;
    open_game(&game, 0);
    const GalleyLoader loader = {.context = &game,
                                 .decode = decode,
                                 .upload = upload,
                                 .destroy = destroy,
                                 .release = count_release,
                                 .type = GALLEY_TYPE_TEXTURE,
                                 .drop_bytes = drop_bytes};
    CHECK(galley_add_loader(game.assets, &loader, sizeof loader, NULL) == GALLEY_OK);

    game.uploads_fail = 1;
    GalleyAsset* texture = load(&game, GALLEY_TYPE_TEXTURE, scales);
    CHECK(galley_wait(game.assets, texture, &error) == GALLEY_ERROR_UNSUPPORTED);
    CHECK(strlen(error.message) == sizeof error.message - 1 && game.destroyed == 1);
    game.uploads_fail = 0;
    galley_retry(game.assets, texture);
    CHECK(galley_wait(game.assets, texture, NULL) == GALLEY_OK);

    galley_asset_info(texture, &info, sizeof info);
    CHECK(((GalleyTextureInfo*)info.object)->width == 256 && (info.bytes.size == 0) == drop_bytes);
    CHECK(galley_texture_mip(texture, 0, &mip, sizeof mip) ==
          (drop_bytes ? GALLEY_ERROR_UPLOADED : GALLEY_OK));
    galley_asset_release(texture);
    galley_update(game.assets);
    CHECK(game.decoded == 2 && game.uploaded == 2 && game.destroyed == 2);
    close_game(&game, 3);
}

static void test_a_loader_of_heads(void) {
    Game game;
    GalleyRegistryInfo before, after;
    GalleyTextureInfo shape;
    GalleyAssetInfo info;
    open_game(&game, 0);
    GalleyLoader loader = {.type = GALLEY_TYPE_MESH, .heads_only = 1};
    CHECK(galley_add_loader(game.assets, &loader, sizeof loader, NULL) == GALLEY_ERROR_ARGUMENT);
    loader.type = GALLEY_TYPE_TEXTURE;
    CHECK(galley_add_loader(game.assets, &loader, sizeof loader, NULL) == GALLEY_OK);

    GalleyAsset* model = load(&game, GALLEY_TYPE_MODEL, koi);
    CHECK(galley_wait(game.assets, model, NULL) == GALLEY_OK);
    galley_registry_info(game.assets, &before, sizeof before);
    GalleyAsset* head = load(&game, GALLEY_TYPE_TEXTURE, scales);
    galley_registry_info(game.assets, &after, sizeof after);
    CHECK(after.held_count == before.held_count); // it has come with the model
    CHECK(galley_texture_info(head, &shape, sizeof shape) == GALLEY_OK && shape.width == 256);
    CHECK(galley_asset_info(head, &info, sizeof info) == GALLEY_OK && info.bytes.size == 4096);

    GalleyAsset* mip = galley_load_piece(game.assets, head, 0, GALLEY_PRIORITY_NORMAL);
    CHECK(galley_wait(game.assets, mip, NULL) == GALLEY_OK);
    galley_asset_info(mip, &info, sizeof info);
    CHECK(info.bytes.size ==
          (256 / shape.block_width) * (256 / shape.block_height) * shape.block_size);
    galley_asset_release(mip);
    galley_asset_release(head);
    galley_asset_release(model);
    close_game(&game, 2);
}

static void test_callers_of_other_releases(void) {
    Game game;
    struct {
        GalleyTextureInfo info;
        uint32_t added;
    } result;
    struct {
        GalleyLoader loader;
        uint64_t added;
    } request = {{.type = GALLEY_TYPE_RAW}, 1};
    open_game(&game, 0);
    GalleyAsset* texture = load(&game, GALLEY_TYPE_ANY, scales);
    galley_wait(game.assets, texture, NULL);

    memset(&result, 0xFF, sizeof result);
    CHECK(galley_texture_info(texture, &result.info, 8) == GALLEY_OK);
    CHECK(result.info.height == 256 && result.info.mip_count == 0xFFFFFFFF);
    CHECK(galley_texture_info(texture, &result.info, sizeof result) == GALLEY_OK);
    CHECK(result.info.mip_count == 9 && result.added == 0);
    CHECK(galley_texture_info(texture, &result.info, 7) == GALLEY_ERROR_ARGUMENT);

    CHECK(galley_add_loader(game.assets, &request.loader, sizeof request, NULL) ==
          GALLEY_ERROR_UNSUPPORTED);
    request.added = 0;
    CHECK(galley_add_loader(game.assets, &request.loader, sizeof request, NULL) == GALLEY_OK);
    galley_asset_release(texture);
    close_game(&game, 2);
}

static void test_wrong_calls(void) {
    Game game, other;
    GalleyTransform pose[7];
    const GalleyText no_text = {NULL, 3};
    open_game(&game, 0);
    open_game(&other, 0);
    GalleyAsset* model = load(&game, GALLEY_TYPE_MODEL, koi);
    CHECK(galley_wait(other.assets, model, NULL) == GALLEY_ERROR_ARGUMENT);
    CHECK(galley_wait(game.assets, model, NULL) == GALLEY_OK);
    CHECK(galley_load(game.assets, GALLEY_TYPE_ANY, no_text, 0) == NULL);
    CHECK(galley_load(game.assets, GALLEY_TYPE_ANY, T(koi), 3) == NULL);
    CHECK(galley_load(game.assets, 0xFFFFFFFF, T(koi), 0) == NULL);
    CHECK(galley_registry_unmount(game.assets, 7) == GALLEY_ERROR_NOT_FOUND);
    CHECK(galley_pose_rest(model, pose, 6) == GALLEY_ERROR_OUT_OF_RANGE);
    CHECK(galley_pose_rest(model, NULL, 7) == GALLEY_ERROR_ARGUMENT);
    CHECK(galley_pose_nodes(model, 0, GALLEY_PLAYBACK_LOOP, pose, 7) == GALLEY_ERROR_WRONG_TYPE);
    galley_asset_release(model);
    close_game(&game, 2);
    close_game(&other, 2);
}

int main(void) {
    test_a_load_from_start_to_end();
    test_an_asset_outlives_its_registry();
    test_failures_are_values();
    test_a_loader(0);
    test_a_loader(1);
    test_a_loader_of_heads();
    test_callers_of_other_releases();
    test_wrong_calls();
    puts("all checks hold");
    return 0;
}
