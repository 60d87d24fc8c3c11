// Loading through the registry from bundles, against loose files, PhysicsFS and the bare codecs.
//
//   bundles_bench [small] [large]
//
// All files are in the page cache. Each of our runs opens the pack anew, so every block is checked
// in it. PhysicsFS mounts its zip beforehand. Letting go of small assets is not timed on either
// side.

#include "bundles/peers.h"
#include "measure.h"
#include "support/scratch_folder.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley/runtime/registry.h>

#include <atomic>
#include <random>
#include <set>

namespace galley::bench {
namespace {

constexpr Codec codecs[] = {Codec::none, Codec::lz4, Codec::zstd};

std::set<unsigned> thread_counts() {
    return {1, std::max(1U, std::thread::hardware_concurrency())};
}

/// Runs all work on the thread that asks.
struct SameThread final : Executor {
    void run(void (*work)(void*), void* data) override { work(data); }
    [[nodiscard]] unsigned concurrency() const override { return 1; }
};

enum class Order : std::uint8_t { sorted, random };

/// Loads assets as a game does, on a number of threads that includes its own.
class Game {
public:
    Game(const Assets& assets, unsigned threads, Order order) {
        std::vector<std::string_view> names;
        for (const auto& [address, bytes] : assets) names.push_back(address);
        if (order == Order::random) std::ranges::shuffle(names, std::mt19937(1));
        addresses.assign(names.begin(), names.end()); // one after the other, as in a level
        if (threads > 1) jobs_.emplace(JobSystemOptions{.workers = threads - 1});
    }

    /// The seconds from opening `folder` until all is loaded.
    double load(const std::string& folder, Allocator* allocator = nullptr,
                const Assets* expected = nullptr) {
        std::optional<Result<Registry>> registry;
        std::vector<Ref<Raw>> refs(addresses.size());
        const double time = seconds([&] {
            registry = Registry::open(content_at(host_directory(folder)), "/content",
                                      {.jobs = jobs_ ? &*jobs_ : nullptr,
                                       .executor = jobs_ ? nullptr : &same_thread_,
                                       .allocator = allocator});
            require(!!*registry, "the registry does not open");
            Registry& assets = **registry;
            for (std::size_t i = 0; i < refs.size(); ++i) refs[i] = assets.load<Raw>(addresses[i]);
            assets.wait_all();
        });
        for (std::size_t i = 0; i < refs.size(); ++i) {
            require(refs[i].ready(), "an asset does not load");
            require(!expected || text_of(refs[i].bytes()) == text_of(expected->at(addresses[i])),
                    "an asset has other bytes");
        }
        return time;
    }

    std::vector<std::string> addresses; ///< in the order in which they are asked for

private:
    SameThread same_thread_;
    std::optional<JobSystem> jobs_;
};

std::string write_pack(const ScratchFolder& scratch, const Assets& assets, Codec codec) {
    std::string folder = scratch.path(name_of(codec));
    require(!!write_sample_pack(*host_directory(folder), {{assets, codec}}), "cannot write a pack");
    Game(assets, 1, Order::random).load(folder, nullptr, &assets);
    return folder;
}

/// Races the packs of `some` codecs against one peer, who is slow and so runs once for all of them.
void race_packs(Table& table, Game& game, const ScratchFolder& scratch, std::span<const Codec> some,
                const std::string& label, FunctionRef<double()> peer, int rounds, double floor) {
    std::vector<double> theirs;
    std::map<Codec, std::vector<double>> ours;
    for (int round = 0; round < rounds; ++round) {
        theirs.push_back(peer());
        for (const Codec codec : some)
            ours[codec].push_back(game.load(scratch.path(name_of(codec))));
    }
    for (const auto& [codec, times] : ours) {
        table.add(concat(name_of(codec), ", ", label).c_str(), {median(times), median(theirs)},
                  static_cast<double>(game.addresses.size()), floor);
    }
}

/// Calls `measure` for each order and number of threads.
void for_each_game(const Assets& assets,
                   FunctionRef<void(Game&, unsigned threads, const std::string& label)> measure) {
    for (const Order order : {Order::sorted, Order::random}) {
        for (const unsigned threads : thread_counts()) {
            Game game(assets, threads, order);
            measure(game, threads,
                    concat(counted(threads, "thread"),
                           order == Order::sorted ? ", by address" : ", random order"));
        }
    }
}

Assets small_assets() {
    std::mt19937 random(1);
    Assets assets;
    for (std::size_t i = 0; i < 100'000; ++i) {
        assets[concat("assets:/Game/region", i / 10'000, "/area", i / 100, "/item", i)] =
            sample_payload(128 + random() % 1921, i);
    }
    return assets;
}

/// PhysicsFS takes seconds to look up this many names, so a run loads one asset in `stride`, others
/// each time, and its time is scaled to all.
double load_with_physfs(const Game& game, unsigned threads, const Assets& assets, std::size_t run) {
    constexpr std::size_t stride = 50;
    std::vector<std::string> paths;
    for (std::size_t i = run % stride; i < assets.size(); i += stride)
        paths.push_back(zip_path(game.addresses[i]));
    std::vector<Payload> files(paths.size());
    const double time = seconds([&] {
        spread(paths.size(), threads,
               [&](std::size_t i) { files[i] = read_with_physfs(paths[i]); });
    });
    require(text_of(files[0].bytes()) == text_of(assets.at(game.addresses[run % stride])),
            "PhysicsFS gives other bytes");
    return time * stride;
}

int against_physfs(const ScratchFolder& scratch, const Assets& assets) {
    std::printf("\nThe same against a zip: stored for none, and otherwise deflated\n");
    Table table("PhysicsFS");
    std::size_t run = 0;
    for (const bool deflated : {false, true}) {
        const std::string zip = deflated ? "deflated.zip" : "stored.zip";
        scratch.write(zip, zip_of(assets, deflated));
        if (!mount_in_physfs(scratch.path(zip))) {
            std::printf("skipped: PhysicsFS (libphysfs-dev) was not found at build time\n");
            return 0;
        }
        const auto alike = deflated ? std::span(codecs).subspan(1) : std::span(codecs).first(1);
        for_each_game(assets, [&](Game& game, unsigned threads, const std::string& label) {
            const auto peer = [&] { return load_with_physfs(game, threads, assets, run++); };
            race_packs(table, game, scratch, alike, label, peer, 1, 3.0); // far from its floor
        });
    }
    return table.exit_status();
}

int small() {
    const Assets assets = small_assets();
    const ScratchFolder scratch;
    require(!!write_loose_tree(*host_directory(scratch.path("loose")), assets), "cannot write");
    for (const Codec codec : codecs) write_pack(scratch, assets, codec);
    std::printf("100,000 assets of 128 B to 2 KiB; time for one\n");
    Table table("loose");
    for_each_game(assets, [&](Game& game, unsigned /*threads*/, const std::string& label) {
        const auto peer = [&] { return game.load(scratch.path("loose")); };
        race_packs(table, game, scratch, codecs, label, peer, 3, 5.0);
    });
    return table.exit_status() | against_physfs(scratch, assets);
}

/// Memory that has been touched before. Fresh pages cost as much as LZ4 does, and would hide what
/// we add to it.
class WarmMemory final : public Allocator {
public:
    explicit WarmMemory(std::size_t size) : bytes_(size) {}

    [[nodiscard]] void* allocate(std::size_t size) override {
        const auto padded = static_cast<std::size_t>(bundle_padded(size));
        const std::size_t start = used_.fetch_add(padded);
        return fits(start, size, bytes_.size()) ? &bytes_[start] : nullptr;
    }
    void deallocate(void* /*block*/, std::size_t /*size*/) override {}
    void reset() { used_ = 0; }

private:
    Buffer bytes_;
    std::atomic<std::size_t> used_ = 0;
};

int large() {
    constexpr std::size_t count = 16, size = std::size_t{8} << 20;
    const Assets assets = sample_assets("large", std::vector<std::size_t>(count, size));
    const ScratchFolder scratch;
    WarmMemory memory((count + 1) * size);
    std::printf(
        "\n16 assets of 8 MiB, against the codec (memcpy for none) from memory; time for one\n");
    Table table("codec");
    for (const Codec codec : codecs) {
        const std::string pack = write_pack(scratch, assets, codec);
        std::vector<Buffer> blocks; // as in a bundle, since zstd is slower on one large frame
        for (const auto& [address, bytes] : assets) {
            for (std::size_t at = 0; at < size; at += bundle_block_size)
                blocks.push_back(
                    compress_sample(codec, Bytes(bytes).subspan(at, bundle_block_size)));
        }
        for (const unsigned threads : thread_counts()) {
            Game game(assets, threads, Order::sorted);
            const auto ours = [&] {
                memory.reset();
                game.load(pack, &memory);
            };
            const auto peer = [&] {
                memory.reset();
                spread(blocks.size(), threads, [&](std::size_t i) {
                    void* into = memory.allocate(bundle_block_size);
                    decompress(codec, blocks[i],
                               {static_cast<std::uint8_t*>(into), bundle_block_size});
                });
            };
            const std::string label = concat(name_of(codec), ", ", counted(threads, "thread"));
            table.add(label.c_str(), race(ours, peer, {.rounds = 5}), count, 0.8);
        }
    }
    return table.exit_status();
}

} // namespace
} // namespace galley::bench

int main(int argc, char** argv) {
    const std::set<std::string_view> parts(argv + 1, argv + argc);
    const int small = parts.empty() || parts.contains("small") ? galley::bench::small() : 0;
    const int large = parts.empty() || parts.contains("large") ? galley::bench::large() : 0;
    return small | large;
}
