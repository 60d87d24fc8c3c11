// A plugin or a module in C++. It links `galley::extension`, and has this in one file:
//
//     GALLEY_EXTENSION(registrar) {
//         registrar.add_types<Buoy, Timetable>();
//         registrar.add_processor(
//             {.name = "tide", .extensions = {"tide"}, .emits = {"DAT"}, .process = cook_tide});
//     }
//
// Build it with hidden visibility, as `galley_add_plugin` and `galley_add_module` do. Otherwise GCC
// lets two libraries in one process share the descriptors of types that have one C++ name.
#pragma once

#include <galley/extension/processor.h>
#include <galley/extension/render_pass.h>
#include <galley/extension/schema_writer.h>
#include <galley/extension/system.h>

namespace galley::extension {

/// Takes all that a library has to offer. After a mistake, the library counts as not loaded.
class Registrar {
public:
    /// Runs `register_all`, and hands what it has added to `table`.
    static void run(GalleyRegistrar& table, void (*register_all)(Registrar&));

    /// Described structs and enums, which documents may then name as data or as components.
    template <class... Types>
    void add_types() {
        (add_type(type_of<Types>()), ...);
    }
    void add_type(const TypeInfo& type);

    /// A kind of payload for processors to emit, as the game's loader knows it.
    void add_payload_type(const AssetType& type);

    void add_processor(const Processor& processor);
    void add_system(const System& system);

    /// The described struct `Pass`, and what draws it in each frame.
    template <class Pass>
    void add_render_pass(void (*declare)(const Pass& pass, Frame& frame)) {
        const auto call = [](void* user, GalleyFrame* table) {
            Pass pass = Pass();
            Frame frame(*table, type_of<Pass>(), &pass);
            reinterpret_cast<decltype(declare)>(user)(pass, frame);
        };
        add_render_pass(type_of<Pass>(), declare ? +call : nullptr,
                        reinterpret_cast<void*>(declare));
    }

    /// Says why the library cannot be used.
    void fail(std::string_view message);

private:
    explicit Registrar(GalleyRegistrar& table) : table_(&table) {}

    void add_render_pass(const TypeInfo& type, void (*declare)(void*, GalleyFrame*), void* user);

    GalleyRegistrar* table_;
    SchemaWriter types_;
};

} // namespace galley::extension

/// Defines the library's entry point. A body follows, which must register the same each time.
// NOLINTBEGIN(bugprone-macro-parentheses): `registrar` is a parameter's name
#define GALLEY_EXTENSION(registrar)                                                                \
    static void galley_register_all(galley::extension::Registrar& registrar);                      \
    extern "C" const GalleyExtension* galley_extension() {                                         \
        static constexpr GalleyExtension entry = {                                                 \
            GALLEY_EXTENSION_ABI, 0, [](GalleyRegistrar* table) {                                  \
                galley::extension::Registrar::run(*table, galley_register_all);                    \
            }};                                                                                    \
        return &entry;                                                                             \
    }                                                                                              \
    static void galley_register_all(galley::extension::Registrar& registrar)
// NOLINTEND(bugprone-macro-parentheses)
