#include "cook/host/loaded_library.h"

#include "cook/extensions/plugin_folder.h"
#include "cook/extensions/type_schema.h"
#include "cook/host/sized.h"
#include "os/shared_library.h"

#include <galley/core/text.h>
#include <galley_internal/extension/crossing.h>

#include <algorithm>

namespace galley {
namespace {

using abi::from_c;

constexpr const char* entry_point = "galley_extension";
constexpr std::string_view digits = "0123456789";

Error refusal(std::string message) {
    return {ErrorCode::invalid, std::move(message)};
}

Result<std::uint16_t> as_version(std::uint32_t version) {
    if (!std::in_range<std::uint16_t>(version)) return refusal("it has a version above 65,535");
    return static_cast<std::uint16_t>(version);
}

bool is_made_of(std::string_view text, std::string_view letters) {
    return !text.empty() && text.find_first_not_of(concat(letters, digits)) == text.npos;
}

/// Takes what a library registers, and keeps its first mistake.
class Registration : public GalleyRegistrar {
public:
    Registration()
        : GalleyRegistrar{sizeof(GalleyRegistrar),
                          entry<&Registration::take_schema>,
                          entry<&Registration::take_types>,
                          entry<&Registration::take_migration>,
                          entry<&Registration::take_payload_type>,
                          entry<&Registration::take_processor>,
                          entry<&Registration::take_system>,
                          entry<&Registration::take_failure>,
                          entry<&Registration::take_render_pass>} {}

    Result<LoadedLibrary> finish() && {
        if (mistake_) return *std::move(mistake_);
        return std::move(library_);
    }

private:
    template <auto Take, class... Arguments>
    static void entry(GalleyRegistrar* table, Arguments... arguments) {
        auto& self = *static_cast<Registration*>(table);
        const Result<void> taken = (self.*Take)(arguments...);
        if (!taken && !self.mistake_) self.mistake_ = taken.error();
    }

    Result<void> take_schema(GalleyText text);
    Result<void> take_types(const GalleyDataNode* schema);
    Result<void> take_migration(GalleyText key, GalleyMigration migration, void* user);
    Result<void> take_payload_type(const GalleyPayloadType* given);
    Result<void> take_processor(const GalleyProcessor* given, std::uint32_t given_size);
    Result<void> take_system(const GalleySystem* given, std::uint32_t given_size);
    Result<void> take_render_pass(const GalleyRenderPass* given, std::uint32_t given_size);
    Result<void> take_failure(GalleyText message);
    Result<void> merge(const DataNode& schema);

    LoadedLibrary library_;
    std::optional<Error> mistake_;
};

Result<void> Registration::merge(const DataNode& schema) {
    if (!schema.is_object()) return refusal("its schema is no table of types");
    for (const auto& [key, value, position] : schema.members()) {
        if (library_.manifest.schema.find(key) != nullptr)
            return refusal(concat("it declares the type '", key, "' twice"));
        library_.manifest.schema.set(key, value, position);
    }
    return {};
}

Result<void> Registration::take_schema(GalleyText text) {
    const Result<DataNode> schema = parse_schema(bytes_of(from_c(text)));
    if (schema) return merge(*schema);
    const auto& [code, message, place] = schema.error();
    return refusal(concat("its schema, at ", place.line, ':', place.column, ": ", message));
}

Result<void> Registration::take_types(const GalleyDataNode* schema) {
    GALLEY_LET(const DataNode types, from_c(schema));
    return merge(types);
}

Result<void> Registration::take_migration(GalleyText key, GalleyMigration migration, void* user) {
    const std::string& name = library_.manifest.migrations.emplace_back(from_c(key));
    if (migration != nullptr && library_.migrations.try_emplace(name, migration, user).second)
        return {};
    return refusal(concat("it must have one function to migrate '", name, '\''));
}

Result<void> Registration::take_payload_type(const GalleyPayloadType* given) {
    GALLEY_LET(const GalleyPayloadType type, sized(given, sizeof *given));
    AssetType taken = {abi::type_from_c(type.type)};
    GALLEY_LET(taken.version, as_version(type.version));
    std::ranges::copy(type.signature, taken.signature.bytes.begin());
    if (!is_made_of(taken.code.text(), "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
        return refusal("a type of payload is named by three of A-Z and 0-9");
    std::vector<AssetType>& types = library_.manifest.payload_types;
    const auto namesake = std::ranges::find(types, taken.code, &AssetType::code);
    if (namesake != types.end() && *namesake != taken)
        return refusal(concat("it has two types of payload called ", taken.code.text()));
    types.push_back(taken);
    return {};
}

Result<void> Registration::take_processor(const GalleyProcessor* given, std::uint32_t given_size) {
    GALLEY_LET(const GalleyProcessor processor, sized(given, given_size));
    ProcessorFacts facts = {.name = std::string(from_c(processor.name)),
                            .settings = std::string(from_c(processor.settings)),
                            .takes_empty_source = processor.takes_empty_source != 0};
    if (!is_made_of(facts.name, "abcdefghijklmnopqrstuvwxyz_"))
        return refusal(concat("a processor is named by a-z, 0-9 and '_', not '", facts.name, '\''));
    if (processor.process == nullptr)
        return refusal(concat("its processor '", facts.name, "' has no function"));
    GALLEY_LET(facts.version, as_version(processor.version));
    for (const std::string& text : from_c(processor.extensions, processor.extension_count)) {
        GALLEY_LET(facts.extensions.emplace_back(), as_extension(text));
    }
    for (std::uint32_t i = 0; processor.emits != nullptr && i < processor.emit_count; ++i)
        facts.emits.push_back(abi::type_from_c(processor.emits[i]));
    library_.processors.try_emplace(facts.name, processor.process, processor.user);
    library_.manifest.processors.push_back(std::move(facts));
    return {};
}

Result<void> Registration::take_system(const GalleySystem* given, std::uint32_t given_size) {
    GALLEY_LET(const GalleySystem system, sized(given, given_size));
    const std::string name(from_c(system.name));
    if (name.empty() || system.run == nullptr)
        return refusal(concat("its system '", name, "' needs a name and a function"));
    library_.systems.push_back({name,
                                {system.run, system.user},
                                from_c(system.reads, system.read_count),
                                from_c(system.writes, system.write_count),
                                from_c(system.after, system.after_count),
                                from_c(system.before, system.before_count),
                                system.exclusive != 0});
    return {};
}

Result<void> Registration::take_render_pass(const GalleyRenderPass* given,
                                            std::uint32_t given_size) {
    GALLEY_LET(const GalleyRenderPass pass, sized(given, given_size));
    const std::string type(from_c(pass.type));
    if (!type.ends_with("Pass") || pass.declare == nullptr) {
        return refusal(concat("its render pass '", type,
                              "' needs a type whose name ends in Pass, and a function"));
    }
    library_.passes.push_back({type, {pass.declare, pass.user}});
    return {};
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): `entry` takes a member
Result<void> Registration::take_failure(GalleyText message) {
    return refusal(std::string(from_c(message).empty() ? "it gives no cause" : from_c(message)));
}

Result<Library> look_into(const std::string& path) {
    Library library = {{StampedFile::settled(path)}};
    const std::size_t our_own = loaded_libraries().size();
    GALLEY_LET(LoadedLibrary loaded, LoadedLibrary::load(path));
    library.manifest = std::move(loaded.manifest);
    const std::vector<std::string> all = loaded_libraries();
    for (const std::string& linked : std::span(all).subspan(our_own)) {
        if (linked == path) continue;
        library.files.push_back(StampedFile::settled(linked));
        const Result<void*> entry = load_library(linked, entry_point);
        if (entry && *entry != nullptr) library.modules.push_back(linked);
    }
    std::ranges::sort(library.modules); // the order of linking decides nothing
    return library;
}

} // namespace

Result<LoadedLibrary> LoadedLibrary::load(const std::string& path) {
    GALLEY_LET(void* const entry, load_library(path, entry_point));
    if (entry == nullptr) return refusal(concat("it exports no function ", entry_point));
    const GalleyExtension* extension = reinterpret_cast<decltype(&galley_extension)>(entry)();
    if (extension != nullptr && extension->abi != GALLEY_EXTENSION_ABI) {
        return refusal(concat("it was built for version ", extension->abi, " of the ABI, and this ",
                              "Galley has version ", GALLEY_EXTENSION_ABI));
    }
    if (extension == nullptr || extension->register_all == nullptr)
        return refusal(concat("its ", entry_point, " gives nothing to call"));
    Registration registration;
    extension->register_all(&registration);
    return std::move(registration).finish();
}

Result<LoadedLibrary> LoadedLibrary::load(const Library& library) {
    Result<LoadedLibrary> loaded = load(library.path());
    if (!library.is_current())
        return Error{ErrorCode::io, "it changed while it was in use; try again"};
    if (loaded && loaded->manifest != library.manifest) {
        return refusal("it registers something else each time\n"
                       "if it shares a type's C++ name with another, use -fvisibility=hidden");
    }
    return loaded;
}

Result<void> LoadedLibrary::migrate(std::string_view key, DataNode& fields) const {
    Result<DataNode> migrated = refusal("its migration gave nothing");
    const auto give = [](void* taker, const GalleyDataNode* root) {
        *static_cast<Result<DataNode>*>(taker) = from_c(root);
    };
    const auto [migration, user] = migrations.find(key)->second;
    migration(user, abi::NodeTree(fields).root(), give, &migrated);
    if (migrated && !migrated->is_object()) return refusal("its migration gave no table");
    GALLEY_LET(fields, std::move(migrated));
    return {};
}

Result<void> describe_library(const std::string& path, const std::string& answer) {
    const Result<Library> library = look_into(path);
    Buffer bytes;
    ByteWriter out(bytes);
    out.text(library ? "" : library.error().message);
    if (library) write(out, *library);
    return replace_file(answer, bytes);
}

} // namespace galley
