// An engine in plain C: it "uploads" textures through a loader, loads a model with all that it
// needs, lists its draw calls, and poses it.
//
//     describe examples/opengl/cooked/desktop assets:/Game/Koi

#include <galley/c/galley.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// The arguments for "%.*s".
#define TEXT(text) (int)(text).size, (text).data

/// What a renderer would keep of a texture: here, only its size.
typedef struct GpuTexture {
    uint32_t width, height;
    uint64_t bytes;
} GpuTexture;

static GalleyStatus upload_texture(void* context, const GalleyAsset* asset, void** object,
                                   GalleyError* error) {
    (void)context, (void)error;
    GpuTexture* texture = calloc(1, sizeof *texture);
    if (texture == NULL) return GALLEY_ERROR_LIMIT;
    GalleyMip mip;
    for (uint32_t i = 0; galley_texture_mip(asset, i, &mip, sizeof mip) == GALLEY_OK; ++i) {
        if (i == 0) *texture = (GpuTexture){.width = mip.width, .height = mip.height};
        texture->bytes += mip.bytes.size; // a renderer copies mip.bytes.data to the GPU here
    }
    *object = texture;
    return GALLEY_OK;
}

static void destroy_texture(void* context, void* object) {
    (void)context;
    free(object);
}

/// All that a model needs is in memory once it is ready, so these loads are ready at once.
static GalleyAsset* load(GalleyRegistry* assets, GalleyType type, GalleyText address) {
    return galley_load(assets, type, address, GALLEY_PRIORITY_NORMAL);
}

static void describe_surface(GalleyRegistry* assets, GalleyText address) {
    GalleyAsset* instance = load(assets, GALLEY_TYPE_MATERIAL_INSTANCE, address);
    GalleySlot slot;
    for (uint32_t i = 0; galley_instance_slot(instance, i, &slot, sizeof slot) == GALLEY_OK; ++i) {
        GalleyAsset* texture = load(assets, GALLEY_TYPE_TEXTURE, slot.texture);
        GalleyAssetInfo info;
        galley_asset_info(texture, &info, sizeof info);
        const GpuTexture* uploaded = info.object;
        if (uploaded != NULL) {
            printf("  %.*s: %" PRIu32 "x%" PRIu32 ", %" PRIu64 " bytes\n", TEXT(slot.name),
                   uploaded->width, uploaded->height, uploaded->bytes);
        }
        galley_asset_release(texture);
    }
    galley_asset_release(instance);
}

static void describe_draws(GalleyRegistry* assets, const GalleyAsset* model, uint32_t node_count) {
    for (uint32_t i = 0; i < node_count; ++i) {
        GalleyNode node;
        galley_model_node(model, i, &node, sizeof node);
        if (node.mesh < 0) continue;
        GalleyModelAsset placed;
        galley_model_mesh(model, (uint32_t)node.mesh, &placed, sizeof placed);
        GalleyAsset* mesh = load(assets, GALLEY_TYPE_MESH, placed.address);
        GalleyMeshPart part;
        for (uint32_t j = 0; galley_mesh_part(mesh, j, 0, &part, sizeof part) == GALLEY_OK; ++j) {
            printf("%.*s draws %" PRIu32 " indices\n", TEXT(node.name), part.index_count);
            if (part.material.size != 0) describe_surface(assets, part.material);
        }
        galley_asset_release(mesh);
    }
}

/// Prints where each node is, a quarter of a second into the model's first clip.
static GalleyStatus describe_pose(GalleyRegistry* assets, const GalleyAsset* model, uint32_t count,
                                  GalleyError* error) {
    GalleyModelAsset first;
    if (galley_model_animation(model, 0, &first, sizeof first) != GALLEY_OK) return GALLEY_OK;
    GalleyAsset* clip = load(assets, GALLEY_TYPE_ANIMATION, first.address);
    GalleyTransform* pose = calloc(count, sizeof *pose);
    GalleyMatrix* matrices = calloc(count, sizeof *matrices);

    GalleyStatus status = galley_wait(assets, clip, error); // a clip is not loaded with its model
    if (!status) status = galley_pose_rest(model, pose, count);
    if (!status) status = galley_pose_nodes(clip, 0.25, GALLEY_PLAYBACK_LOOP, pose, count);
    if (!status) status = galley_pose_matrices(model, pose, matrices, count);
    for (uint32_t i = 0; i < count && !status; ++i) {
        GalleyNode node;
        galley_model_node(model, i, &node, sizeof node);
        const float* at = &matrices[i].m[12];
        printf("%.*s puts %.*s at %.3f %.3f %.3f\n", TEXT(first.name), TEXT(node.name), at[0],
               at[1], at[2]);
    }
    free(matrices);
    free(pose);
    galley_asset_release(clip);
    return status;
}

static GalleyStatus describe(GalleyRegistry* assets, GalleyText address, GalleyError* error) {
    GalleyAsset* model = load(assets, GALLEY_TYPE_MODEL, address);
    // A game would call galley_update once a frame, and look at galley_asset_status.
    GalleyStatus status = galley_wait(assets, model, error);
    GalleyModelInfo info;
    if (galley_model_info(model, &info, sizeof info) == GALLEY_OK) {
        describe_draws(assets, model, info.node_count);
        status = describe_pose(assets, model, info.total_node_count, error);
    }
    galley_asset_release(model);
    return status;
}

int main(int argc, char** argv) {
    if (argc != 3) {
        fputs("usage: describe FOLDER MODEL\n", stderr);
        return 2;
    }
    const GalleyLoader textures = {.type = GALLEY_TYPE_TEXTURE,
                                   .upload = upload_texture,
                                   .destroy = destroy_texture,
                                   .drop_bytes = 1};
    GalleyDirectory* folder = galley_directory_host(galley_text(argv[1]));
    GalleySource* source = NULL;
    GalleyRegistry* assets = NULL;
    GalleyError error;

    GalleyStatus status = galley_source_open(folder, galley_text(""), NULL, 0, &source, &error);
    if (!status) status = galley_registry_open(source, NULL, 0, &assets, &error);
    if (!status) status = galley_add_loader(assets, &textures, sizeof textures, &error);
    if (!status) status = describe(assets, galley_text(argv[2]), &error);
    if (status) fprintf(stderr, "describe: %s: %s\n", galley_status_name(status), error.message);

    galley_registry_release(assets);
    galley_source_release(source);
    galley_directory_release(folder);
    return status ? 1 : 0;
}
