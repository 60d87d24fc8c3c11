// A game with remote groups, for remote_test.py.
//
//   remote_game PACK CACHE URL [update] [impatient] [ca=FILE] [fetch=GROUP]
//
// It prints where its catalog came from, and then each address with the SHA-256 of what it loaded,
// or with the error.

#include <galley/http/http_transport.h>
#include <galley/runtime/registry.h>
#include <galley/runtime/remote.h>

#include <iostream>

namespace galley {
namespace {

using namespace std::chrono_literals;

struct Console final : Logger {
    void log(const Diagnostic& diagnostic) override { std::cerr << to_text(diagnostic); }
};

Result<void> load_all(const std::shared_ptr<RemoteContent>& content) {
    GALLEY_LET(Registry assets, Registry::open(content));
    std::vector<AnyRef> refs;
    for (std::size_t index = 0; index < content->catalog().size(); ++index) {
        GALLEY_LET(const CatalogRecord record, content->catalog().record(index));
        refs.push_back(assets.load_any(record.entry.address));
    }
    assets.wait_all();
    for (const AnyRef& ref : refs) {
        std::cout << ref.address() << ' '
                  << (ref.ready() ? sha256(ref.bytes()).hex() : ref.error().message) << '\n';
    }
    return {};
}

Result<void> play(std::span<char*> arguments) {
    Console console;
    HttpOptions http = {.connect_timeout = 100s, .stall_timeout = 100s, .proxy = ""};
    RemoteOptions options = {.cache = host_directory(arguments[1]),
                             .catalog_patience = 100s,
                             .retry_pause = 0ms,
                             .failure_memory = 100s,
                             .logger = &console};
    std::string group;
    for (const std::string_view option : arguments.subspan(3)) {
        if (option == "update") options.update_catalog = true;
        if (option == "impatient") options.catalog_patience = http.stall_timeout = 50ms;
        if (option.starts_with("ca=")) http.ca_file = option.substr(3);
        if (option.starts_with("fetch=")) group = option.substr(6);
    }
    GALLEY_LET(options.transport, http_transport(arguments[2], http));
    Vfs vfs;
    vfs.mount("/content", host_directory(arguments[0]));
    GALLEY_LET(const auto content, RemoteContent::open(vfs, "/content", options));
    const char* const origins[] = {"shipped", "cached", "remote"};
    std::cout << "catalog " << origins[static_cast<int>(content->catalog_origin())] << '\n';
    if (!group.empty())
        GALLEY_TRY(content->fetch(group, [](const FetchProgress&) { return true; }));
    return load_all(content);
}

} // namespace
} // namespace galley

int main(int argc, char** argv) {
    if (argc < 4) return 2;
    const galley::Result<void> played = galley::play({argv + 1, argv + argc});
    if (!played) std::cerr << played.error().message << '\n';
    return played ? 0 : 1;
}
