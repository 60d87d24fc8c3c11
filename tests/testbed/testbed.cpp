#include "testbed/script.h"

#include "processors/builtin/builtin.h"
#include "testbed/game_types.h"

#include <galley/core/text.h>

#include <cstdlib>
#include <fstream>

namespace galley::testbed {
namespace {

struct LightBuoy {
    float mass = 2;
};
void describe(StructType<LightBuoy>& type) {
    type.name("Buoy").field("mass", &LightBuoy::mass, "In kilograms.");
}

struct TallBuoy : LightBuoy {
    float height = 1;
};
void describe(StructType<TallBuoy>& type) {
    type.name("Buoy")
        .field("mass", &TallBuoy::mass, "In kilograms.")
        .field("height", &TallBuoy::height, "In metres.");
}

struct HeavyBuoy {
    float mass = 50;
};
void describe(StructType<HeavyBuoy>& type) {
    type.name("Buoy").field("mass", &HeavyBuoy::mass, "In kilograms.");
}

/// A processor is a plain function, so all this is global.
struct Tools {
    Build build;
    Observer observer;
    std::vector<Handler> unobserved;
    Toolset toolset;
};

Tools& tools() {
    static Tools one;
    return one;
}

template <std::size_t Index>
Result<void> process_observed(Context& context) {
    const Handler& handler = tools().unobserved[Index];
    const Observer& observer = tools().observer;
    return observer.process ? observer.process(handler, context) : handler.process(context);
}

constexpr auto observed_processors = []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array{process_observed<Index>...};
}(std::make_index_sequence<32>());

std::string variable(const char* name, const char* otherwise) {
    const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe): nothing sets any
    return value != nullptr ? value : otherwise;
}

Observer logger(const std::string& path) {
    // One short write to a file that is open for appending, so threads and workers cannot mix.
    const auto log = [path](std::string_view what, std::string_view detail) {
        std::ofstream(path, std::ios::app) << concat(what, ' ', detail, '\n');
    };
    return {[log](const Handler& handler, Context& context) {
                log(handler.name, sha256(context.source()).hex());
                return handler.process(context);
            },
            [log](std::string_view words) { log("step", words); }};
}

} // namespace

const Toolset& make_toolset(const Build& build) {
    tools().build = build;
    std::vector<Handler>& handlers = tools().unobserved = builtin_handlers();
    handlers.push_back(script_handler());
    Handler& twin = handlers.emplace_back(script_handler());
    twin.name = "isolated_bed";
    twin.extensions = {"ibed"};
    twin.shared_extensions.clear();
    twin.isolated = true;

    Toolset& toolset = tools().toolset = {
        handlers, builtin_types(), variable("TESTBED_CONTENT", installed_content_folder().c_str()),
        builtin_server_settings()};
    for (std::size_t i = 0; i < handlers.size(); ++i)
        toolset.handlers[i].process = observed_processors.at(i);
    add_game_types(toolset.types);
    if (build.buoy_fields == 1) (void)toolset.types.add(type_of<LightBuoy>());
    if (build.buoy_fields == 2) (void)toolset.types.add(type_of<TallBuoy>());
    if (build.buoy_fields == 3) (void)toolset.types.add(type_of<HeavyBuoy>());
    return toolset;
}

const Toolset& toolset_from_environment() {
    if (const std::string log = variable("TESTBED_LOG", ""); !log.empty()) observe(logger(log));
    return make_toolset({static_cast<std::uint16_t>(std::stoi(variable("TESTBED_VERSION", "1"))),
                         variable("TESTBED_CODE", "first"),
                         std::stoi(variable("TESTBED_BUOY_FIELDS", "1"))});
}

std::span<Handler> unobserved_handlers() {
    return tools().unobserved;
}

void observe(Observer observer) {
    tools().observer = std::move(observer);
}

const Build& current_build() {
    return tools().build;
}

const Observer& current_observer() {
    return tools().observer;
}

} // namespace galley::testbed
