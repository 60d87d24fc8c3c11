#include "serve/server.h"

#include "serve/broadcast.h"
#include "serve/client.h"
#include "support/results.h"
#include "support/scratch_folder.h"
#include "testbed/testbed.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley/runtime/content.h>
#include <galley_internal/formats/catalog_writer.h>

#include <cstdlib>
#include <thread>

#include <unistd.h>

namespace galley::serve {
namespace {

constexpr std::chrono::minutes patience{2}; // only a hang takes that long

/// A server of a scratch project, on a thread of its own.
class Serving : public testing::Test {
protected:
    Serving() {
        ::setenv("GALLEY_SOCKET_DIR", sockets.path("s").c_str(), 1);
        folder.write("galley.toml", "");
        folder.write("a.bed", "settings");
        const Project project = must(load_project(folder.path(), testbed::make_toolset()));
        cooked = project.cooked_folder({});
        server.emplace(must(Server::open(project, {}, jobs)));
        thread = std::jthread([this] {
            const auto ignore = [](const auto&...) {};
            EXPECT_TRUE(server->run({ignore, ignore, ignore}));
        });
    }
    ~Serving() override { server->stop(); }

    ScratchFolder folder, sockets;
    std::string cooked;
    JobSystem jobs = JobSystem({.workers = 1});
    std::optional<Server> server;
    std::jthread thread;
};

ContentChange next_change(ChangeFeed& feed) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (std::chrono::steady_clock::now() < deadline) {
        if (std::optional<ContentChange> change = feed.take()) return *std::move(change);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    throw std::runtime_error("no change came");
}

TEST_F(Serving, AnEditorHearsOfCooksAndOfWhatIsStillWrong) {
    Follower follower = must(Follower::connect(cooked));
    EXPECT_EQ(must(follower.next(patience)).value().report.cooked, 1);
    folder.write("a.bed", "error it leaks");
    const TurnReport broken = must(follower.next(patience)).value();
    EXPECT_EQ(broken.report.actions.at(0).outcome, Outcome::failed);
    EXPECT_EQ(broken.standing.at(0).address, "assets:/Game/a");
    EXPECT_TRUE(mentions(broken.standing.at(0).diagnostic.message, "it leaks"));
    EXPECT_EQ(must(must(Follower::connect(cooked)).next(patience))->standing, broken.standing);
    folder.write("a.bed", "text tight");
    EXPECT_TRUE(must(follower.next(patience)).value().standing.empty());

    const Buffer whole = protocol::pack(broken);
    for (std::size_t size = 0; size < whole.size(); ++size)
        EXPECT_FALSE(protocol::unpack<TurnReport>(Bytes(whole).first(size)));
}

TEST_F(Serving, APreviewReachesGamesAndEndsWithItsClient) {
    std::optional<Client> client = must(Client::connect(cooked));
    must(client->cook({}, [](const CookProgress&) {}));
    const auto tree = folder.tree("cooked");
    Vfs vfs;
    vfs.mount("/content", host_directory(cooked));
    const std::unique_ptr<ChangeFeed> feed = cook_server_changes(cooked);
    if (!feed) GTEST_SKIP() << "GALLEY_RELOAD is off";
    feed->start(must(open_content(vfs, "/content")));

    PreviewRequest request = {.name = "transient:/panel/a", .source = "game:/a.bed"};
    for (const std::string words : {"draft", "second draft"}) {
        request.content = to_buffer(bytes_of("text " + words));
        const ServedPreview preview = must(client->preview(request));
        const ContentChange change = next_change(*feed);
        const CatalogEntry entry = must(change.source->catalog().find(preview.address))->entry;
        EXPECT_EQ(text_of(must(client->read(entry))), words + '\n');
        EXPECT_EQ(text_of(must(change.source->read(entry, {1, 4}, heap_allocator())).bytes()),
                  words.substr(1, 4));
    }
    EXPECT_FALSE(client->preview({.name = "game:/a", .source = "game:/a.bed"}));
    const std::vector<std::string> own = {"assets:/Transient/panel/a"};
    must(client->end_preview(request.name));
    EXPECT_EQ(next_change(*feed).removed, own);
    must(client->preview(request));
    EXPECT_TRUE(next_change(*feed).source);
    client.reset();
    EXPECT_EQ(next_change(*feed).removed, own);
    EXPECT_EQ(folder.tree("cooked"), tree);
}

TEST(SocketPath, IsShortAndTheSameInEveryEnvironment) {
    const std::string folder = concat('/', std::string(200, 'x'), "/cooked/desktop");
    ::unsetenv("GALLEY_SOCKET_DIR");
    const std::string path = protocol::socket_path(folder);
    EXPECT_TRUE(SocketAddress::local(path));
    EXPECT_TRUE(path.starts_with(concat("/tmp/galley-", ::geteuid(), '/'))) << path;
    EXPECT_NE(protocol::socket_path(folder + "-server"), path);
    ::setenv("XDG_RUNTIME_DIR", "/elsewhere", 1);
    EXPECT_EQ(protocol::socket_path(folder + "/../desktop/"), path);
}

SharedBytes catalog_of(const std::map<std::string, std::uint64_t>& sizes) {
    CatalogWriter writer;
    for (const auto& [address, size] : sizes)
        writer.add({address, address, raw_type(), {}, size, "", "game:/a"}, {});
    return share(must(writer.finish_file()));
}

TEST(Broadcast, WhoFallsFarBehindGetsTheCatalogInsteadOfEveryChange) {
    std::map<std::string, std::uint64_t> sizes = {{"assets:/3", 0}, {"assets:/kept", 1}};
    Broadcast broadcast(catalog_of(sizes));
    broadcast.confirm();
    const Bell bell = must(Bell::make());
    Broadcast::Subscription stalled(broadcast, Audience::game, {}, bell);
    EXPECT_EQ(must(stalled.take()).size(), 1);
    for (std::uint64_t count = 0; count < 3000; ++count) {
        const std::string saved = concat("assets:/", count % 7);
        const std::string gone = concat("assets:/", (count + 3) % 7);
        sizes.erase(gone);
        sizes[saved] = count;
        broadcast.publish({catalog_of({{saved, count}}), {gone}}, {});
        if (count % 500 == 0) broadcast.tidy();
    }
    const std::vector<Notice> notices = must(stalled.take());
    ASSERT_EQ(notices.size(), 1);
    EXPECT_TRUE(must(protocol::unpack<protocol::Change>(notices[0].fields.bytes)).is_whole);
    EXPECT_EQ(text_of(notices[0].payload.bytes), text_of(catalog_of(sizes).bytes));
}

} // namespace
} // namespace galley::serve
