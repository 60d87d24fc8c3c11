// Remote groups over a transport that misbehaves on request. remote_test.py has the real server.

#include "bundles/sample_pack.h"
#include "support/results.h"

#include <galley/core/text.h>
#include <galley/runtime/remote.h>

#include <atomic>
#include <mutex>
#include <thread>

namespace galley {
namespace {

using namespace std::chrono_literals;
using Offsets = std::vector<std::uint64_t>;

struct Server final : Transport {
    Result<void> get(std::string_view name, std::uint64_t offset,
                     Receiver& receiver) const override {
        if (const std::lock_guard lock(mutex); name != catalog_file_name)
            requests.push_back(offset);
        for (is_waited_for = is_silent.load(); is_silent; std::this_thread::sleep_for(1ms)) {
            if (!receiver.wants_more()) return Error{ErrorCode::cancelled, "stopped"};
        }
        GALLEY_LET(const auto file,
                   files->open(name == catalog_file_name ? concat(name) : concat("remote/", name)));
        GALLEY_LET(const Buffer bytes, file->read_all());
        if (offset >= bytes.size() && offset != 0) return Error{ErrorCode::invalid, "too short"};
        const std::size_t start = ignores_ranges ? 0 : offset;
        for (std::size_t at = start; at < bytes.size(); at += piece) {
            if (at - start >= cut_after) return Error{ErrorCode::io, "the line was cut"};
            receiver.receive(at, Bytes(bytes).subspan(at, std::min(piece, bytes.size() - at)));
            ++pieces_sent;
            if (!receiver.wants_more()) return Error{ErrorCode::cancelled, "stopped"};
        }
        return {};
    }

    static constexpr std::size_t piece = 200;
    std::shared_ptr<WritableDirectory> files = memory_directory();
    std::size_t cut_after = SIZE_MAX;
    bool ignores_ranges = false;
    std::atomic<bool> is_silent = false;
    mutable std::atomic<bool> is_waited_for = false;
    mutable std::atomic<int> pieces_sent = 0;
    mutable std::mutex mutex;
    mutable Offsets requests; ///< for bundles
};

Buffer content_of(const Directory& folder, std::string_view path) {
    return must(must(folder.open(path))->read_all());
}

void flip(WritableDirectory& folder, std::string_view path, std::size_t at) {
    Buffer bytes = content_of(folder, path);
    bytes[at] ^= 1;
    must(folder.replace(path, bytes));
}

const std::string line = "assets:/Game/voice/0";
constexpr auto always = [](auto...) { return true; };

struct Remote : testing::Test, Logger {
    Remote() {
        publish();
        install();
    }

    void log(const Diagnostic& diagnostic) override { logged += to_text(diagnostic); }

    void publish() {
        path = must(write_sample_pack(*server->files, bundles))[1];
        name = path.substr(path.find('/') + 1);
    }

    void install() {
        const std::vector<std::string> paths = must(write_sample_pack(*installed, bundles));
        for (const std::string& remote : std::span(paths).subspan(1))
            must(installed->remove(remote));
    }

    std::shared_ptr<RemoteContent> start() {
        return must(RemoteContent::open(content_at(installed), "/content", options));
    }

    void expect_line(const RemoteContent& content) {
        EXPECT_TRUE(must(read_asset(content, line)) == bundles[1].assets[line]);
    }

    void change_line() {
        ++bundles[1].assets[line][0];
        publish();
    }

    /// Leaves 1000 bytes of the first bundle in the cache.
    void cancel_a_fetch() {
        const auto early = [](const FetchProgress& so_far) { return so_far.bytes_done < 1000; };
        EXPECT_EQ(start()->fetch("voices", early).error().code, ErrorCode::cancelled);
        server->requests.clear();
    }

    // The remote bundles have one asset of 2,000 bytes each, and 152 bytes of tables.
    std::vector<SampleBundle> bundles = {
        {sample_assets("menu", {500}), Codec::zstd},
        {sample_assets("voice", {2000}), Codec::none, "voices", true},
        {sample_assets("voice2", {2000}), Codec::none, "voices", true}};
    std::shared_ptr<Server> server = std::make_shared<Server>();
    std::shared_ptr<WritableDirectory> installed = memory_directory(), cache = memory_directory();
    RemoteOptions options = {.transport = server,
                             .cache = cache,
                             .catalog_patience = std::chrono::milliseconds::max(),
                             .retry_pause = 0ms,
                             .failure_memory = std::chrono::milliseconds::max(),
                             .logger = this};
    std::string path, name, logged;
};

TEST_F(Remote, ABundleComesOnceWhenItIsFirstRead) {
    const auto content = start();
    const CatalogEntry entry = must(content->catalog().find(line))->entry;
    EXPECT_TRUE(read_asset(*content, "assets:/Game/menu/0"));
    EXPECT_FALSE(content->is_far(must(content->catalog().record(0)).entry));
    EXPECT_TRUE(content->is_far(entry));
    EXPECT_EQ(server->requests, Offsets());
    {
        const auto read = [&] { expect_line(*content); };
        const std::jthread threads[] = {std::jthread(read), std::jthread(read), std::jthread(read)};
    }
    EXPECT_FALSE(content->is_far(entry));
    expect_line(*start());
    EXPECT_EQ(server->requests, Offsets{0});
}

TEST_F(Remote, AGroupComesAheadWithProgress) {
    cancel_a_fetch();
    const auto content = start();
    EXPECT_EQ(must(content->groups()), std::vector<std::string>{"voices"});
    FetchProgress last = must(content->status("voices"));
    EXPECT_EQ(last, (FetchProgress{1000, 4304, 0, 2}));
    must(content->fetch("voices", [&](const FetchProgress& now) {
        EXPECT_GE(now.bytes_done, last.bytes_done);
        EXPECT_LE(now.bytes_done, last.bytes_done + Server::piece);
        last = now;
        return true;
    }));
    EXPECT_EQ(last, (FetchProgress{4304, 4304, 2, 2}));
    EXPECT_EQ(must(content->status("voices")), last);
    expect_line(*content);
    EXPECT_EQ(server->requests, (Offsets{1000, 0}));
    EXPECT_EQ(must(content->status("main")), FetchProgress());
    EXPECT_TRUE(fails_with(content->status("voice"), "no group 'voice'"));
}

TEST_F(Remote, CutsAreResumedForAsLongAsBytesCome) {
    server->cut_after = 400;
    expect_line(*start());
    EXPECT_EQ(server->requests, (Offsets{0, 400, 800, 1200, 1600, 2000}));
}

TEST_F(Remote, AServerMayIgnoreRanges) {
    cancel_a_fetch();
    server->ignores_ranges = true;
    must(start()->fetch("voices", always));
    EXPECT_EQ(server->requests, (Offsets{1000, 0}));
}

TEST_F(Remote, ADeadLineFailsABundleOnceUntilItIsFetched) {
    server->cut_after = 0;
    const auto content = start();
    for (int again = 0; again < 3; ++again)
        EXPECT_TRUE(fails_with(read_asset(*content, line), "of group 'voices': the line was cut"));
    EXPECT_EQ(server->requests.size(), options.attempts);
    server->cut_after = SIZE_MAX;
    must(content->fetch("voices", always));
    expect_line(*content);
}

TEST_F(Remote, WrongBytesAreNeverKept) {
    options.failure_memory = 0ms;
    const auto content = start();
    const Buffer sound = content_of(*server->files, path);
    Buffer flipped = sound, longer = sound;
    flipped[77] ^= 1;
    longer.resize(sound.size() + 5000);
    for (const Bytes wrong : {Bytes(flipped), Bytes(longer), Bytes(sound).first(900)}) {
        must(server->files->replace(path, wrong));
        EXPECT_EQ(read_asset(*content, line).error().code, ErrorCode::invalid);
        EXPECT_EQ(must(cache->list("")), std::vector<std::string>());
    }
    must(server->files->replace(path, sound));
    expect_line(*content);
}

TEST_F(Remote, ADamagedCacheMendsItself) {
    cancel_a_fetch();
    for (const std::string& partial : must(cache->list(""))) flip(*cache, partial, 5);
    must(start()->fetch("voices", always));
    EXPECT_EQ(server->requests, (Offsets{1000, 0, 0}));
    for (const std::size_t at : {5U, 2100U, 2145U}) { // in a block, the tables and the version
        flip(*cache, name, at);
        expect_line(*start());
    }
    const auto content = start();
    EXPECT_FALSE(content->is_far(must(content->catalog().find(line))->entry));
    must(cache->remove(name));
    expect_line(*content);
}

TEST_F(Remote, InterruptEndsEveryReadThatWaits) {
    const auto content = start();
    server->is_silent = true;
    std::atomic<int> cancelled = 0;
    const auto read = [&] {
        EXPECT_EQ(read_asset(*content, line).error().code, ErrorCode::cancelled);
        ++cancelled;
    };
    const std::jthread threads[] = {std::jthread(read), std::jthread(read)};
    while (!server->is_waited_for) std::this_thread::yield();
    for (; cancelled < 2; std::this_thread::sleep_for(1ms)) content->interrupt();
    server->is_silent = false;
    expect_line(*content);
}

TEST_F(Remote, ANewerCatalogIsTakenAndKept) {
    expect_line(*start());
    const std::string old_name = name;
    change_line();
    EXPECT_EQ(start()->catalog_origin(), CatalogOrigin::shipped);
    options.update_catalog = true;
    expect_line(*start());
    server->pieces_sent = 0;
    const auto content = start();
    EXPECT_EQ(content->catalog_origin(), CatalogOrigin::remote);
    EXPECT_EQ(server->pieces_sent, 1); // its header was enough
    EXPECT_EQ(logged, "");

    must(cache->replace("save.bundle", bytes_of("the game's")));
    EXPECT_EQ(must(content->drop_stale()), 2152U);
    EXPECT_FALSE(cache->open(old_name));
    EXPECT_EQ(must(cache->list("")).size(), 3U);

    server->is_silent = true;
    options.catalog_patience = 1ms;
    const auto offline = start();
    EXPECT_EQ(offline->catalog_origin(), CatalogOrigin::cached);
    EXPECT_TRUE(mentions(logged, "did not come within 1 ms"));
    EXPECT_TRUE(mentions(logged, "runs on the last good one"));
    expect_line(*offline);

    change_line();
    install(); // an update of the game outdates what was fetched for the old one
    EXPECT_EQ(start()->catalog_origin(), CatalogOrigin::shipped);
}

TEST_F(Remote, ACatalogCanBeFetchedForTheNextStart) {
    options.update_catalog = true;
    options.catalog_patience = 0ms;
    const auto content = start();
    EXPECT_FALSE(must(content->fetch_catalog(always)));
    change_line();
    EXPECT_TRUE(must(content->fetch_catalog(always)));
    EXPECT_EQ(start()->catalog_origin(), CatalogOrigin::cached);
    flip(*cache, must(cache->list(""))[0], 600);
    EXPECT_EQ(start()->catalog_origin(), CatalogOrigin::shipped);
}

TEST_F(Remote, NoBadCatalogStopsTheGame) {
    options.update_catalog = true;
    const auto expect_refused = [&](std::string_view why) {
        const auto content = start();
        ASSERT_EQ(content->catalog_origin(), CatalogOrigin::shipped);
        EXPECT_TRUE(mentions(content->catalog_fault().value().message, why));
        EXPECT_TRUE(read_asset(*content, "assets:/Game/menu/0"));
    };
    change_line();
    const Buffer sound = content_of(*server->files, catalog_file_name);
    for (std::size_t at = 0; at < sound.size(); ++at) {
        must(server->files->replace(catalog_file_name, Bytes(sound).first(at)));
        expect_refused("");
        if (at == 5 || at == 6) continue; // the processor's version, which means nothing here
        must(server->files->replace(catalog_file_name, sound));
        flip(*server->files, catalog_file_name, at);
        expect_refused("");
    }
    must(server->files->replace(catalog_file_name, bytes_of(std::string(999, '<'))));
    expect_refused("no catalog");
    must(server->files->remove(catalog_file_name));
    expect_refused(catalog_file_name);
    ++bundles[1].format_version;
    publish();
    expect_refused("has another format of RAW");
    bundles[1].format_version = 0;
    publish();
    expect_refused("has another format of RAW");
    must(write_sample_pack(*server->files, {bundles[2]}));
    expect_refused("it lacks the installed group 'main'");
    bundles[0].assets = sample_assets("menu", {501});
    publish();
    expect_refused("which is not installed");
    EXPECT_TRUE(mentions(logged, "runs on the shipped one"));
}

} // namespace
} // namespace galley
