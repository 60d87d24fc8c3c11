// What Galley keeps as a callback's `user` is the C++ function itself, so nothing here has state.
#include <galley/extension/extension.h>

#include <galley/core/text.h>
#include <galley_internal/extension/crossing.h>

#include <algorithm>
#include <cstddef>

namespace galley::extension {
namespace {

using abi::each_to_c;
using abi::to_c;

GalleyStatus process(void* user, GalleyContext* table) {
    Context context(*table);
    const Result<void> result = reinterpret_cast<decltype(Processor::process)>(user)(context);
    if (result) return GALLEY_OK;
    const auto& [code, message, position] = result.error();
    return table->fail(table, to_c(code), to_c(message), to_c(position));
}

void run_system(void* user, GalleyWorld* table, float seconds) {
    World world(*table);
    reinterpret_cast<decltype(System::run)>(user)(world, seconds);
}

void migrate(void* user, const GalleyDataNode* fields, void (*give)(void*, const GalleyDataNode*),
             void* taker) {
    DataNode node = *abi::from_c(fields);
    reinterpret_cast<Migration>(user)(node);
    give(taker, abi::NodeTree(std::move(node)).root());
}

std::vector<GalleyText> names_of(const std::vector<const TypeInfo*>& types) {
    std::vector<GalleyText> names(types.size());
    for (std::size_t i = 0; i < types.size(); ++i) names[i] = to_c(types[i]->name);
    return names;
}

template <class Items>
std::uint32_t count_of(const Items& items) {
    return static_cast<std::uint32_t>(items.size());
}

} // namespace

void Registrar::run(GalleyRegistrar& table, void (*register_all)(Registrar&)) {
    Registrar registrar(table);
    register_all(registrar);
    SchemaWriter& types = registrar.types_;
    table.add_types(&table, abi::NodeTree(types.schema()).root());
    for (const TypeInfo* type : types.types()) {
        if (type->migrate == nullptr) continue;
        table.add_migration(&table, to_c(types.add(*type)), migrate,
                            reinterpret_cast<void*>(type->migrate));
    }
}

void Registrar::add_type(const TypeInfo& type) {
    if (type.kind != TypeInfo::Kind::structure && type.kind != TypeInfo::Kind::enumeration)
        return fail(concat("it registers ", type.name, ", which is no struct or enum"));
    types_.add_registered(type);
}

void Registrar::add_payload_type(const AssetType& type) {
    GalleyPayloadType crossing = {to_c(type.code), type.version};
    std::ranges::copy(type.signature.bytes, crossing.signature);
    table_->add_payload_type(table_, &crossing);
}

void Registrar::add_processor(const Processor& processor) {
    const std::vector<GalleyText> extensions = each_to_c(processor.extensions);
    const std::vector<GalleyType> emits = each_to_c(processor.emits);
    const std::string settings = processor.settings ? types_.add(*processor.settings) : "";
    const GalleyProcessor crossing = {.name = to_c(processor.name),
                                      .process = processor.process ? process : nullptr,
                                      .user = reinterpret_cast<void*>(processor.process),
                                      .extensions = extensions.data(),
                                      .emits = emits.data(),
                                      .extension_count = count_of(extensions),
                                      .emit_count = count_of(emits),
                                      .settings = to_c(settings),
                                      .version = processor.version,
                                      .takes_empty_source = processor.takes_empty_source};
    table_->add_processor(table_, &crossing, sizeof crossing);
}

void Registrar::add_system(const System& system) {
    const std::vector<GalleyText> reads = names_of(system.reads);
    const std::vector<GalleyText> writes = names_of(system.writes);
    const std::vector<GalleyText> after = each_to_c(system.after);
    const std::vector<GalleyText> before = each_to_c(system.before);
    const GalleySystem crossing = {.name = to_c(system.name),
                                   .run = system.run ? run_system : nullptr,
                                   .user = reinterpret_cast<void*>(system.run),
                                   .reads = reads.data(),
                                   .writes = writes.data(),
                                   .after = after.data(),
                                   .before = before.data(),
                                   .read_count = count_of(reads),
                                   .write_count = count_of(writes),
                                   .after_count = count_of(after),
                                   .before_count = count_of(before),
                                   .exclusive = system.exclusive};
    table_->add_system(table_, &crossing, sizeof crossing);
}

void Registrar::add_render_pass(const TypeInfo& type, void (*declare)(void*, GalleyFrame*),
                                void* user) {
    add_type(type);
    const GalleyRenderPass crossing = {to_c(type.name), declare, user};
    table_->add_render_pass(table_, &crossing, sizeof crossing);
}

void Registrar::fail(std::string_view message) {
    table_->fail(table_, to_c(message));
}

} // namespace galley::extension
