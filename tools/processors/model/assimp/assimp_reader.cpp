#include "processors/model/assimp/assimp_reader.h"

#include "processors/model/exchange_formats.h"
#include "processors/model/wavefront_text.h"

#include <galley/core/text.h>

#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace galley {
namespace {

/// A world of one file. Whatever else a model names is read by us, through the context.
class OneFile final : public Assimp::IOSystem {
public:
    OneFile(std::string name, Bytes bytes) : name_(std::move(name)), bytes_(bytes) {}

    bool Exists(const char* file) const override { return name_ == file; }
    [[nodiscard]] char getOsSeparator() const override { return '/'; }
    void Close(Assimp::IOStream* stream) override { delete stream; }

    Assimp::IOStream* Open(const char* file, const char* /*mode*/) override {
        return Exists(file) ? new Assimp::MemoryIOStream(bytes_.data(), bytes_.size()) : nullptr;
    }

private:
    std::string name_;
    Bytes bytes_;
};

/// Assimp often goes on without what it cannot read, and says so only in its log.
class Log final : public Assimp::Logger {
public:
    explicit Log(std::vector<std::string>& losses) : losses_(&losses) {}

    bool attachStream(Assimp::LogStream* /*stream*/, unsigned /*severity*/) override {
        return false;
    }
    bool detachStream(Assimp::LogStream* /*stream*/, unsigned /*severity*/) override {
        return false;
    }

private:
    void OnVerboseDebug(const char* /*message*/) override {}
    void OnDebug(const char* /*message*/) override {}
    void OnInfo(const char* /*message*/) override {}

    void OnWarn(const char* message) override {
        if (has_any(message, {"Skipping", "unrecognized geometry", "Unable to resolve"})) {
            losses_->emplace_back(message);
        }
    }

    void OnError(const char* message) override {
        // These are of what we would not take from it anyway.
        if (has_any(message, {"setting default material", "binormal layer", "tangent layer",
                              "LayerElementTexture", "for Model link", "RotationMode",
                              "effect input mapping"})) {
            return;
        }
        losses_->emplace_back(message);
    }

    static bool has_any(std::string_view text, std::initializer_list<std::string_view> phrases) {
        return std::ranges::any_of(phrases,
                                   [&](auto each) { return text.find(each) != text.npos; });
    }

    std::vector<std::string>* losses_;
};

void configure(Assimp::Importer& importer) {
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false); // they would be nodes
    for (const char* option :
         {AI_CONFIG_IMPORT_FBX_EMBEDDED_TEXTURES_LEGACY_NAMING, AI_CONFIG_IMPORT_NO_SKELETON_MESHES,
          AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION,
          AI_CONFIG_IMPORT_COLLADA_IGNORE_UNIT_SIZE}) {
        importer.SetPropertyBool(option, true);
    }
}

Result<void> check(const aiMesh& mesh) {
    const auto fault = [&](std::string_view what) {
        return Error{ErrorCode::invalid,
                     concat("the mesh '", string_of(mesh.mName), "' has ", what)};
    };
    for (const aiVector3D& v : std::span(mesh.mVertices, mesh.mNumVertices)) {
        if (!std::isfinite(v.x) || !std::isfinite(v.y) || !std::isfinite(v.z)) {
            return fault("a position that is not finite");
        }
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
            if (index >= mesh.mNumVertices) return fault("an index that is out of range");
        }
    }
    return {};
}

Error damaged(std::string_view cause) {
    return {ErrorCode::invalid, concat("Assimp cannot read it; it may be damaged or cut short: ",
                                       printable(utf8_or_latin1(trimmed(cause))))};
}

Result<void> read(Assimp::Importer& importer, const std::string& name) {
    const aiScene* scene = importer.ReadFile(name, 0);
    if (scene == nullptr || scene->mRootNode == nullptr) return damaged(importer.GetErrorString());
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes))
        GALLEY_TRY(check(*mesh));
    if (importer.ApplyPostProcessing(aiProcess_Triangulate) == nullptr) {
        return damaged(importer.GetErrorString());
    }
    return {};
}

} // namespace

Result<std::unique_ptr<aiScene>> read_with_assimp(Bytes file, std::string_view extension,
                                                  Warnings& warnings) {
    static std::mutex mutex; // Assimp has one logger for the whole process
    const std::scoped_lock lock(mutex);

    // Assimp asks other importers only if none or several have the extension.
    const std::string name = concat("source.", extension);
    Assimp::Importer importer;
    importer.SetIOHandler(new OneFile(name, file));
    configure(importer);

    std::vector<std::string> losses;
    Assimp::DefaultLogger::set(new Log(losses));
    const Result<void> outcome = read(importer, name);
    Assimp::DefaultLogger::kill();
    if (!outcome) return outcome.error();
    for (const std::string& loss : losses) {
        if (loss.starts_with("FBX-DOM") || loss.starts_with("FBX-Parser")) return damaged(loss);
        warnings.add("what Assimp cannot read is left out", utf8_or_latin1(trimmed(loss)));
    }
    return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
}

std::string string_of(const aiString& text) {
    return utf8_or_latin1(text.C_Str());
}

} // namespace galley
