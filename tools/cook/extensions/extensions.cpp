#include "cook/extensions/extensions.h"

#include "cook/extensions/type_schema.h"
#include "cook/interface/known_processors.h"
#include "cook/project/rule.h"

#include <galley/core/text.h>

#include <algorithm>
#include <deque>

namespace galley {
namespace {

class Migrating final : public Migrator {
public:
    explicit Migrating(std::function<void(DataNode&)> run) : run_(std::move(run)) {}

    void migrate(DataNode& fields) const override { run_(fields); }

private:
    std::function<void(DataNode&)> run_;
};

} // namespace

/// An add-on, and what the toolset points to on its behalf.
struct Extensions::Entry {
    AddOn add_on;
    std::string code_hash = {};
    std::string stand_in_name = {};
    std::deque<Migrating> migrations = {};
    TypeStore store = {};
};

namespace {

/// No processor can have such a name.
constexpr std::string_view stand_in_suffix = " (as raw)";

Error refusal(std::string message) {
    return {ErrorCode::invalid, std::move(message)};
}

/// Modules that share a header both register its types, which is no conflict.
Result<void> register_types(const SchemaTypes& types, TypeRegistry& registry) {
    for (const auto& [type, place] : types.registered) {
        const TypeInfo* namesake = registry.find(type->name);
        if (namesake != nullptr && namesake->definition == type->definition) continue;
        if (const Result<void> added = registry.add(*type); !added)
            return Error{added.error().code, added.error().message, place};
    }
    return {};
}

/// The extensions of the files that `processor` takes, of those that its plugin claims.
std::vector<std::string_view> extensions_for(const ProcessorFacts& processor, const AddOn& add_on) {
    if (!add_on.claims) return {processor.extensions.begin(), processor.extensions.end()};
    const bool takes_all = add_on.library.manifest.processors.size() == 1;
    std::vector<std::string_view> taken;
    for (const std::string& claim : *add_on.claims) {
        if (takes_all || std::ranges::count(processor.extensions, claim) != 0)
            taken.emplace_back(claim);
    }
    return taken;
}

Result<void> check_claims_are_met(const AddOn& add_on) {
    if (!add_on.claims) return {};
    for (const std::string& claim : *add_on.claims) {
        const auto takes = [&](const ProcessorFacts& processor) {
            return std::ranges::count(extensions_for(processor, add_on), claim) != 0;
        };
        if (std::ranges::none_of(add_on.library.manifest.processors, takes))
            return refusal(concat("it has no processor for .", claim, " files"));
    }
    return {};
}

Result<SettingsSection> settings_of(const ProcessorFacts& processor, const SchemaTypes& types) {
    const auto found = types.by_key.find(processor.settings);
    if (found == types.by_key.end() || found->second->kind != TypeInfo::Kind::structure)
        return refusal(concat("the settings of '", processor.name, "' are no struct of its own"));
    if (has_foreign_migration(*found->second))
        return refusal(concat("the settings of '", processor.name, "' may have no migration"));
    return SettingsSection{processor.name, found->second};
}

Result<void> check_name_is_free(const std::string& name, const Toolset& toolset) {
    if (toolset.handler_named(name) == nullptr && toolset.section_type(name) == nullptr &&
        !is_general_key(name)) {
        return {};
    }
    return refusal(concat("the name of its processor '", name, "' is taken"));
}

} // namespace

std::string AddOn::title() const {
    return concat(claims ? "the plugin '" : "the module '", name, '\'');
}

Extensions::Extensions(const Toolset& base, Migrate migrate)
    : base_(&base), migrate_(std::move(migrate)), toolset_(base) {
    toolset_.extensions = this;
}

Extensions::~Extensions() {
    while (!entries_.empty()) entries_.pop_back(); // a type may be made of earlier ones
}

Result<void> Extensions::add(AddOn add_on) {
    auto entry = std::make_unique<Entry>(Entry{std::move(add_on)});
    Toolset grown = toolset_;
    if (entry->add_on.is_missing) {
        add_stand_in(*entry, grown);
    } else {
        GALLEY_TRY(add_code(*entry, grown));
    }
    toolset_ = std::move(grown);
    entries_.push_back(std::move(entry));
    resolve_emitted_types();
    return {};
}

Result<void> Extensions::add_code(Entry& entry, Toolset& toolset) const {
    const AddOn& add_on = entry.add_on;
    const Manifest& manifest = add_on.library.manifest;
    Migrations migrations;
    for (const std::string& key : manifest.migrations) {
        const auto run = [this, &add_on, &key](DataNode& node) {
            if (migrate_) migrate_(add_on, key, node);
        };
        migrations.emplace(key, &entry.migrations.emplace_back(run));
    }
    GALLEY_LET(const SchemaTypes types,
               read_schema(manifest.schema, toolset.types, entry.store, migrations));
    GALLEY_TRY(register_types(types, toolset.types));
    for (const std::string& key : manifest.migrations) {
        const auto type = types.by_key.find(key);
        if (type == types.by_key.end() || type->second->previous == nullptr)
            return refusal(concat("it migrates '", key, "', which has no previous version"));
    }
    for (const AssetType& type : manifest.payload_types) {
        if (payload_type(type.code).value_or(type) != type)
            return refusal(concat("another type of payload is called ", type.code.text()));
    }

    GALLEY_TRY(check_claims_are_met(add_on));
    entry.code_hash = add_on.library.hash.hex();
    for (const ProcessorFacts& processor : manifest.processors) {
        GALLEY_TRY(check_name_is_free(processor.name, toolset));
        Handler handler = {.name = processor.name,
                           .version = processor.version,
                           .code_hash = entry.code_hash,
                           .extensions = extensions_for(processor, add_on),
                           .isolated = true,
                           .takes_empty_source = processor.takes_empty_source};
        if (!processor.settings.empty()) {
            GALLEY_LET(handler.settings.emplace_back(), settings_of(processor, types));
        }
        toolset.handlers.push_back(std::move(handler));
    }
    return {};
}

void Extensions::add_stand_in(Entry& entry, Toolset& toolset) const {
    const Handler* raw = base_->handler_named(raw_processor_name);
    if (raw == nullptr) return;
    Handler& handler = toolset.handlers.emplace_back(*raw);
    handler.name = entry.stand_in_name = concat(entry.add_on.name, stand_in_suffix);
    handler.keeps_extension = false;
    handler.extensions.clear();
    if (const auto& claims = entry.add_on.claims)
        handler.extensions.assign(claims->begin(), claims->end());
}

std::optional<AssetType> Extensions::payload_type(TypeCode code) const {
    for (const Handler& handler : base_->handlers) {
        if (const AssetType* type = handler.type_named(code)) return *type;
    }
    for (const auto& entry : entries_) {
        const std::vector<AssetType>& types = entry->add_on.library.manifest.payload_types;
        const auto type = std::ranges::find(types, code, &AssetType::code);
        if (type != types.end()) return *type;
    }
    return std::nullopt;
}

/// A processor may emit a type that a later add-on registers.
void Extensions::resolve_emitted_types() {
    for (const auto& entry : entries_) {
        for (const ProcessorFacts& processor : entry->add_on.library.manifest.processors) {
            Handler& handler =
                *std::ranges::find(toolset_.handlers, processor.name, &Handler::name);
            handler.types.clear();
            for (const TypeCode code : processor.emits) {
                if (const auto type = payload_type(code)) handler.types.push_back(*type);
            }
        }
    }
}

void Extensions::add_absent(AddOn add_on, Diagnostic cause, bool is_awaited) {
    static_cast<void>(
        add({std::move(add_on.name), {}, std::move(add_on.claims), true})); // it cannot fail
    absences_.push_back({std::move(cause), &entries_.back()->add_on, is_awaited});
}

Buffer Extensions::description() const {
    Buffer bytes;
    ByteWriter out(bytes);
    for (const auto& entry : entries_) {
        const AddOn& add_on = entry->add_on;
        out.text(add_on.name);
        write(out, add_on.library);
        out.varint(add_on.claims ? 1 : 0);
        if (add_on.claims) write(out, *add_on.claims);
        out.varint(add_on.is_missing ? 1 : 0);
    }
    return bytes;
}

Result<void> Extensions::add_described(Bytes description) {
    for (ByteReader in(description); !in.rest().empty();) {
        AddOn add_on = {std::string(in.text())};
        read(in, add_on.library);
        if (in.varint() != 0) read(in, add_on.claims.emplace());
        add_on.is_missing = in.varint() != 0;
        if (!in.ok()) return refusal("the description of the project's extensions is damaged");
        GALLEY_TRY(add(std::move(add_on)));
    }
    return {};
}

std::vector<const AddOn*> Extensions::add_ons() const {
    std::vector<const AddOn*> add_ons;
    add_ons.reserve(entries_.size());
    for (const auto& entry : entries_) add_ons.push_back(&entry->add_on);
    return add_ons;
}

const AddOn* Extensions::add_on_of(const Handler& handler) const {
    for (const auto& entry : entries_) {
        const std::vector<ProcessorFacts>& own = entry->add_on.library.manifest.processors;
        if (handler.name.data() == entry->stand_in_name.data() ||
            std::ranges::count(own, handler.name, &ProcessorFacts::name) != 0) {
            return &entry->add_on;
        }
    }
    return nullptr;
}

bool Extensions::stands_in(const Handler& handler) const {
    const AddOn* add_on = add_on_of(handler);
    return add_on != nullptr && add_on->is_missing;
}

const Handler* Extensions::stand_in_for(std::string_view processor) const {
    if (const Handler* namesake = toolset_.handler_named(concat(processor, stand_in_suffix)))
        return namesake;
    const auto any = std::ranges::find_if(toolset_.handlers,
                                          [&](const Handler& each) { return stands_in(each); });
    return any == toolset_.handlers.end() ? nullptr : &*any;
}

std::vector<const Handler*> Extensions::rivals_for(std::string_view extension) const {
    const auto claims = [&](const Handler& handler) {
        return std::ranges::count(handler.extensions, extension) != 0;
    };
    std::vector<const Handler*> rivals;
    if (std::ranges::count_if(toolset_.handlers, claims) < 2) return rivals;
    for (const Handler& handler : toolset_.handlers) {
        if (claims(handler)) rivals.push_back(&handler);
    }
    return rivals;
}

bool Extensions::awaits_types() const {
    return std::ranges::any_of(absences_, &Absence::is_awaited);
}

Digest Extensions::hash_of(std::string_view name) const {
    Sha256 hash;
    for (const auto& entry : entries_) {
        if (entry->add_on.name == name) hash.update(entry->add_on.library.hash.bytes);
    }
    return hash.finish();
}

const Toolset* base_of(const Toolset* toolset) {
    return toolset->extensions != nullptr ? &toolset->extensions->base() : toolset;
}

} // namespace galley
