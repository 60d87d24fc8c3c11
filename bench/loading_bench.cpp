// Loose loading against plainly reading the same files into memory, from the page cache, on as many
// threads; and opening a catalog of 100,000 assets against one of 100. Freeing is timed on both
// sides. The files are small, so that what the registry adds shows.

#include "measure.h"
#include "support/results.h"
#include "support/scratch_folder.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley/runtime/content.h>
#include <galley/runtime/registry.h>
#include <galley_internal/core/host_file.h>
#include <galley_internal/formats/catalog_writer.h>
#include <galley_internal/formats/cooked_file.h>

namespace galley {
namespace {

constexpr std::size_t file_count = 20'000;
constexpr std::size_t catalog_count = 100'000;

/// A cooked tree of raw assets of 0.5 to 4 KiB, in folders of 100.
struct Tree {
    Tree(std::size_t count, bool with_files) {
        CatalogWriter catalog(count);
        for (std::size_t i = 0; i < count; ++i) {
            const std::string& address = addresses.emplace_back(
                concat("assets:/Game/Props/", 1000 + i / 100, "/crate_", 100 + i % 100));
            const Buffer payload(with_files ? 512 + i * 37 % 3584 : 8,
                                 static_cast<std::uint8_t>(i));
            const Digest hash = sha256(payload);
            const std::string source = concat("game:/", i, ".txt");
            catalog.add({address, address, raw_type(), hash, payload.size(), "", source}, {});
            if (!with_files) continue;
            Buffer file = to_buffer(encode(CookedHeader{raw_type(), 1, hash}));
            file.insert(file.end(), payload.begin(), payload.end());
            folder.write(cooked_path(address), file);
            paths.push_back(folder.path(cooked_path(address)));
            payload_bytes += payload.size();
        }
        folder.write(catalog_file_name, must(catalog.finish_file()));
        vfs.mount("/content", host_directory(folder.path("")));
    }

    ScratchFolder folder;
    Vfs vfs;
    std::vector<std::string> addresses, paths;
    std::uint64_t payload_bytes = 0;
};

/// Leaves all the work to the thread that waits for it.
struct SameThread final : Executor {
    void run(void (*work)(void*), void* data) override { work(data); }
    [[nodiscard]] unsigned concurrency() const override { return 1; }
};

/// Makes up each payload, so that only the registry's own work is left.
class EmptySource final : public ContentSource {
public:
    explicit EmptySource(const Tree& tree) : files_(must(open_content(tree.vfs, "/content"))) {}

    [[nodiscard]] const CatalogReader& catalog() const override { return files_->catalog(); }

    [[nodiscard]] Result<Payload> read(const CatalogEntry& /*entry*/, ByteRange range,
                                       Allocator& /*allocator*/) const override {
        return Payload(Bytes(zeros_).first(range.size));
    }

private:
    std::shared_ptr<const ContentSource> files_;
    Buffer zeros_ = Buffer(8);
};

void expect(bool condition, const char* fault) {
    if (!condition) throw std::runtime_error(fault);
}

/// Gives the bytes that were loaded.
std::uint64_t load_all(const Tree& tree, Registry registry) {
    std::vector<Ref<Raw>> refs;
    refs.reserve(tree.addresses.size());
    for (const std::string& address : tree.addresses) refs.push_back(registry.load<Raw>(address));
    registry.wait_all();
    std::uint64_t bytes = 0;
    for (const Ref<Raw>& ref : refs) bytes += ref.ready() ? ref->bytes.size() : 0;
    return bytes;
}

/// Open, size, allocate without clearing, read, close: the least that one can do without a catalog.
void read_plainly(const Tree& tree, JobSystem* jobs) {
    std::vector<std::unique_ptr<std::uint8_t[]>> files(tree.paths.size());
    const auto read = [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const HostFile file = must(HostFile::open(tree.paths[i]));
            const std::uint64_t size = must(file.size());
            files[i] = std::make_unique_for_overwrite<std::uint8_t[]>(size);
            expect(must(file.read(0, {files[i].get(), size})) == size, "a file is short");
        }
    };
    if (!jobs) return read(0, files.size());
    // As a thread that waits for the registry does, this one takes part.
    std::atomic<std::size_t> next = 0;
    const auto take_turns = [&] {
        for (std::size_t at = 0; (at = next.fetch_add(256)) < files.size();)
            read(at, std::min(at + 256, files.size()));
    };
    JobGroup group;
    jobs->submit(group, take_turns, Affinity::long_running);
    take_turns();
    jobs->wait(group);
}

int race_files() {
    const Tree tree(file_count, true);
    SameThread same_thread;
    JobSystem jobs({.workers = 1});
    bench::Table table("plain reads");
    for (JobSystem* workers : {static_cast<JobSystem*>(nullptr), &jobs}) {
        const auto load = [&] {
            RegistryOptions options = {.jobs = workers,
                                       .executor = workers ? nullptr : &same_thread};
            const std::uint64_t bytes =
                load_all(tree, must(Registry::open(tree.vfs, "/content", std::move(options))));
            expect(bytes == tree.payload_bytes, "not all was loaded");
        };
        table.add(workers ? "a small loose asset, on two threads" : "a small loose asset, on one",
                  bench::race(load, [&] { read_plainly(tree, workers); }), file_count, 0.8);
    }
    return table.exit_status();
}

int race_catalogs() {
    const Tree large(catalog_count, false), small(100, false);
    constexpr int times = 200;
    const auto open = [](const Tree& tree) {
        for (int i = 0; i < times; ++i)
            must(must(Registry::open(tree.vfs, "/content")).info(tree.addresses[50]));
    };
    bench::Table table("of 100");
    table.add("open a catalog of 100,000, and find one",
              bench::race([&] { open(large); }, [&] { open(small); }), times, 0.5);

    const auto source = std::make_shared<EmptySource>(large);
    SameThread same_thread;
    std::vector<double> seconds(9);
    for (double& each : seconds) {
        each = bench::seconds([&] {
            expect(load_all(large, must(Registry::open(source, {.executor = &same_thread}))) ==
                       8 * catalog_count,
                   "not all was loaded");
        });
    }
    std::printf("\nthe registry alone finds, loads and frees one of 100,000 in %.0f ns\n",
                bench::median(seconds) / catalog_count * 1e9);
    return table.exit_status();
}

} // namespace
} // namespace galley

int main() {
    const int catalogs = galley::race_catalogs();
    std::printf("\n");
    return galley::race_files() | catalogs;
}
