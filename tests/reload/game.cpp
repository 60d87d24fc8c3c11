// A game for the tests and the benchmark of hot reload. It reads from a cooked folder, or from HOST
// and PORT with GALLEY_TOKEN, and obeys the lines of its standard input. Each answer ends with a
// line that holds a dot, and its fields are separated by tabs.
//
//   load ADDRESS              holds it, once it is ready or has failed
//   range ADDRESS FROM SIZE   gives the hash of that part of it, or the error
//   look                      one frame; gives its events, and then each asset that is held
//   await ADDRESS GENERATION  frames until it has that generation; gives the steady clock
//   idle                      250 frames; gives the number of allocations by all its threads

#include <galley/core/text.h>
#include <galley/runtime/registry.h>
#include <galley/runtime/reload.h>

#include "support/allocations.h"

#include <chrono>
#include <iostream>
#include <map>
#include <thread>

namespace {

using namespace galley;

Result<Registry> open_assets(std::span<char*> arguments) {
    if (arguments.size() == 1) {
        Vfs vfs;
        vfs.mount("/content", host_directory(arguments[0]));
        return Registry::open(vfs, "/content", {.changes = cook_server_changes(arguments[0])});
    }
    const char* const token = std::getenv("GALLEY_TOKEN");
    if (arguments.size() != 2 || token == nullptr) return Error{.message = "wrong arguments"};
    const auto port = static_cast<std::uint16_t>(std::stoi(arguments[1]));
    GALLEY_LET(ServedContent served, connect_to_cook_server({arguments[0], port, token}));
    return Registry::open(served.source, {.changes = std::move(served.changes)});
}

std::string content_of(const AnyRef& ref) {
    if (ref.ready()) return sha256(ref.bytes()).hex();
    return ref.failed() ? printable(ref.error().message) : "loading";
}

void look(Registry& assets, const std::map<std::string, AnyRef>& held) {
    constexpr const char* kinds[] = {
        "reloaded", "dependency_reloaded", "mended",      "reload_failed",
        "removed",  "cook_failed",         "cook_warning"};
    assets.update();
    for (const AssetEvent& event : assets.events()) {
        std::cout << kinds[static_cast<std::size_t>(event.kind)] << '\t' << event.address << '\t'
                  << printable(to_text(event.diagnostic)) << '\n';
    }
    for (const auto& [address, ref] : held)
        std::cout << "held\t" << address << '\t' << content_of(ref) << '\n';
}

void await(Registry& assets, const AnyRef& ref, std::uint32_t generation) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(60);
    for (assets.update(); ref.generation() < generation; assets.update()) {
        if (Clock::now() > deadline) return;
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    std::cout << std::chrono::nanoseconds(Clock::now().time_since_epoch()).count() << '\n';
}

/// Long enough for the feed to look for a server twice.
void idle(Registry& assets) {
    const std::size_t before = allocations;
    for (int frame = 0; frame < 250; ++frame) {
        assets.update();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    std::cout << allocations - before << '\n';
}

} // namespace

int main(int argc, char** argv) {
    Result<Registry> assets = open_assets({argv + 1, argv + argc});
    if (!assets) {
        std::cerr << assets.error().message << '\n';
        return 1;
    }
    std::map<std::string, AnyRef> held;
    for (std::string verb, address; std::cin >> verb; std::cout << ".\n" << std::flush) {
        if (verb != "look" && verb != "idle") std::cin >> address;
        if (verb == "look") {
            look(*assets, held);
        } else if (verb == "idle") {
            idle(*assets);
        } else if (verb == "load") {
            (void)assets->wait(held[address] = assets->load_any(address));
        } else if (ByteRange range; verb == "range" && std::cin >> range.offset >> range.size) {
            const Ref<Raw> part = assets->load_range(address, range);
            (void)assets->wait(part);
            std::cout << content_of(part) << '\n';
        } else if (std::uint32_t generation = 0; verb == "await" && std::cin >> generation) {
            await(*assets, held.at(address), generation);
        }
    }
}
