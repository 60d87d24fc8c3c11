// Scenes made in memory, for what Assimp can hold and none of our formats gets from it today.

#include "processors/model/assimp/source_scene.h"
#include "support/results.h"

namespace galley {
namespace {

/// A triangle with one shape, which differs in the UV and the colour of its second corner.
aiMesh* triangle_with_shape() {
    auto* shape = new aiAnimMesh;
    shape->mNumVertices = 3;
    shape->mTextureCoords[0] = new aiVector3D[3]{{0, 0, 0}, {0.5F, 0.25F, 0}, {0, 1, 0}};
    shape->mColors[0] = new aiColor4D[3]{{1, 1, 1, 1}, {0.25F, 1, 1, 0.5F}, {1, 1, 1, 1}};

    auto* mesh = new aiMesh;
    mesh->mNumVertices = 3;
    mesh->mVertices = new aiVector3D[3]{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    mesh->mTextureCoords[0] = new aiVector3D[3]{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    mesh->mColors[0] = new aiColor4D[3]{{1, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}};
    mesh->mNumFaces = 1;
    mesh->mFaces = new aiFace[1];
    mesh->mFaces[0].mNumIndices = 3;
    mesh->mFaces[0].mIndices = new unsigned[3]{0, 1, 2};
    mesh->mNumAnimMeshes = 1;
    mesh->mAnimMeshes = new aiAnimMesh*[1]{shape};
    return mesh;
}

TEST(SceneMeshes, TakeDeltasOfUvsAndColoursFromAShape) {
    SourceScene scene = {.assimp = std::make_unique<aiScene>(),
                         .nodes = {{.parts = {0}, .targets = {{"Fade"}}}}};
    scene.assimp->mNumMeshes = 1;
    scene.assimp->mMeshes = new aiMesh*[1]{triangle_with_shape()};
    ImportedModel model;
    model.nodes.resize(1);
    Warnings warnings;
    must(import_meshes(scene, {}, warnings, model));

    const std::vector<VertexStream>& deltas = model.meshes.at(0).parts.at(0).morphs.at(0).deltas;
    ASSERT_EQ(deltas.size(), 2U);
    using Floats = std::vector<float>;
    EXPECT_EQ(deltas[0].values, (Floats{0, 0, -0.5F, -0.25F, 0, 0})); // our v points down
    EXPECT_EQ(deltas[1].values, (Floats{0, 0, 0, 0, -0.75F, 0, 0, -0.5F, 0, 0, 0, 0}));
}

} // namespace
} // namespace galley
