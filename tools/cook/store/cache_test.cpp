#include "cook/store/cache.h"

#include "cook/store/database.h"
#include "cook/store/packed_blob.h"
#include "support/results.h"
#include "support/scratch_folder.h"

#include <galley/core/text.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <random>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

namespace galley {
namespace {

constexpr std::size_t small = 1000;    ///< lies in its row
constexpr std::size_t large = 100'000; ///< lies in a file

struct Blob {
    Blob(int number, std::size_t size) : bytes(size, static_cast<std::uint8_t>(number)) {
        if (size >= sizeof number) store(bytes.data(), number);
        hash = sha256(bytes);
    }

    void put(Cache& cache) const { cache.put_blob(hash, bytes); }

    /// Whatever the cache gives must be right.
    [[nodiscard]] bool is_in(Cache& cache) const {
        const std::optional<Buffer> found = cache.blob(hash);
        EXPECT_TRUE(!found || *found == bytes);
        return found.has_value();
    }

    [[nodiscard]] std::string file() const {
        return concat("cache/objects/", hash.hex().insert(2, "/"));
    }

    Buffer bytes;
    Digest hash;
};

/// Runs `work` in a process of its own, which exits with 0 if it gives true.
pid_t start_process(FunctionRef<bool()> work) {
    const pid_t id = ::fork();
    if (id == 0) std::_Exit(work() ? 0 : 1);
    return id;
}

int status_of(pid_t id) {
    int status = -1;
    ::waitpid(id, &status, 0);
    return status;
}

class CacheTest : public testing::Test {
protected:
    [[nodiscard]] Cache open(std::uint64_t max_size = UINT64_MAX) const {
        return Cache({folder.path("cache"), max_size});
    }
    [[nodiscard]] Cache open_read_only() const {
        return Cache({.folder = folder.path("cache"), .read_only = true});
    }

    void fill(std::initializer_list<Blob> blobs) const {
        Cache cache = open();
        for (const Blob& blob : blobs) blob.put(cache);
    }

    [[nodiscard]] std::size_t bytes_on_disk() const {
        std::size_t bytes = 0;
        for (const auto& [name, content] : folder.tree("cache")) bytes += content.size();
        return bytes;
    }

    void make_old(const std::string& file) const {
        using Clock = std::filesystem::file_time_type::clock;
        std::filesystem::last_write_time(folder.path(file), Clock::now() - std::chrono::hours(1));
    }

    ScratchFolder folder;
    const Digest key = sha256(bytes_of("key"));
};

TEST_F(CacheTest, KeepsAPackedBlobAsItIsAndGivesItsPayload) {
    const Blob plain(1, 1), packed(2, 10 * large), mistaken(3, large);
    {
        Cache cache = open();
        for (const Blob* blob : {&plain, &packed})
            cache.put_packed_blob(blob->hash, pack_blob(blob->bytes));
        cache.put_packed_blob(mistaken.hash, pack_blob(packed.bytes));
    }
    Cache cache = open();
    EXPECT_TRUE(plain.is_in(cache) && packed.is_in(cache));
    EXPECT_FALSE(mistaken.is_in(cache) || cache.record(packed.hash));
    EXPECT_LT(cache.size().bytes, small);
    EXPECT_EQ(cache.remove_faulty().damaged, std::vector{mistaken.hash});
}

TEST_F(CacheTest, TakesEitherFormOfABlobFromItsFileWhateverItsRowWasWrittenFor) {
    Blob blob(1, 4 * large);
    std::mt19937 dice(1);
    for (auto& byte : std::span(blob.bytes).first(large)) byte = static_cast<std::uint8_t>(dice());
    blob.hash = sha256(blob.bytes);
    const Buffer packed = pack_blob(blob.bytes);
    Cache cache = open();

    cache.put_packed_blob(blob.hash, packed);
    folder.write(blob.file(), blob.bytes); // as by a checkout that has cooked it meanwhile
    EXPECT_TRUE(blob.is_in(cache));
    blob.put(cache);
    folder.write(blob.file(), packed);
    EXPECT_TRUE(blob.is_in(cache));
    EXPECT_TRUE(cache.remove_faulty().damaged.empty());
}

TEST_F(CacheTest, KeepsBlobsAndRecordsOfAnySize) {
    for (const std::size_t size : {0U, 1U, 65'528U, 65'529U, 65'536U, 65'537U, 300'000U}) {
        const Blob blob(1, size);
        {
            Cache cache = open();
            EXPECT_FALSE(blob.is_in(cache));
            blob.put(cache);
            cache.put_record(key, blob.bytes);
            EXPECT_TRUE(blob.is_in(cache) && cache.record(key) == blob.bytes) << size;
        }
        Cache cache = open();
        EXPECT_TRUE(blob.is_in(cache) && cache.record(key) == blob.bytes) << size;
        EXPECT_FALSE(cache.failure() || cache.was_rebuilt());
    }
}

TEST_F(CacheTest, ARecordIsNeverGivenForABlobNorTheOtherWayRound) {
    const Blob blob(1, small);
    Cache cache = open();
    cache.put_record(blob.hash, bytes_of("a record"));
    EXPECT_FALSE(cache.blob(blob.hash));
    blob.put(cache);
    EXPECT_FALSE(cache.record(blob.hash));
}

TEST_F(CacheTest, AReplacedRecordLeavesNothingBehind) {
    Cache cache = open();
    cache.put_record(key, Buffer(large));
    cache.put_record(key, Buffer(small));
    EXPECT_LT(cache.size().bytes, 2 * small);
    EXPECT_TRUE(folder.tree("cache/objects").empty());
}

TEST_F(CacheTest, ADamagedOrVanishedFileIsAMissUntilItIsPutAgain) {
    const Blob blob(1, large);
    Cache cache = open();
    blob.put(cache);
    for (const Buffer& damaged : {Blob(2, large).bytes, Blob(1, large - 1).bytes, Buffer()}) {
        folder.write(blob.file(), damaged);
        EXPECT_FALSE(blob.is_in(cache));
        blob.put(cache);
        EXPECT_TRUE(blob.is_in(cache));
    }
    folder.remove("cache/objects");
    EXPECT_FALSE(blob.is_in(cache));
    blob.put(cache);
    EXPECT_TRUE(blob.is_in(cache));
    EXPECT_FALSE(cache.failure());
}

TEST_F(CacheTest, FindsAndRemovesDamagedEntries) {
    const Blob sound(1, large);
    const Blob in_file(2, large);
    const Blob in_row(3, small);
    const Blob vanished(4, large);
    const Blob cut_short(5, large);
    fill({sound, in_file, in_row, vanished, cut_short});
    folder.write(cut_short.file(), Bytes(cut_short.bytes).first(large - 1));
    open().put_record(key, Buffer(small));
    folder.write(in_file.file(), sound.bytes);
    folder.remove(vanished.file());
    Database(folder.path("cache/index.sqlite"))
        .run("UPDATE entries SET value = substr(value, 2) WHERE value IS NOT NULL");

    Cache cache = open();
    EXPECT_FALSE(in_row.is_in(cache) || cache.record(key));
    const std::vector<Digest> expected = {in_file.hash, in_row.hash, key};
    const CacheFaults faults = cache.remove_faulty();
    EXPECT_TRUE(std::ranges::is_permutation(faults.damaged, expected));
    EXPECT_EQ(faults.unfinished, 2U);
    EXPECT_EQ(cache.size().entries, 1U);
    EXPECT_TRUE(sound.is_in(cache));
}

TEST_F(CacheTest, AnIndexOfJunkIsThrownAwayWithItsFiles) {
    const Blob old(1, large);
    fill({old});
    folder.write("cache/index.sqlite", std::string(9000, 'x'));
    Cache cache = open();
    EXPECT_FALSE(old.is_in(cache));
    EXPECT_TRUE(cache.was_rebuilt());
    EXPECT_FALSE(folder.exists(old.file()) || cache.failure());
}

TEST_F(CacheTest, NoDamageToTheIndexGivesAWrongValueOrLastingFailure) {
    const std::initializer_list<Blob> blobs = {{1, 10}, {2, small}, {3, 9000}};
    fill(blobs);
    const std::string sound = folder.read("cache/index.sqlite");
    std::vector<std::string> variants;
    for (std::size_t size = 0; size < sound.size(); size += 2048) {
        variants.push_back(sound.substr(0, size));
    }
    // SQLite's own structures lie at both ends of each page.
    for (std::size_t place = 0; place < sound.size(); ++place) {
        if (place > 120 && (place + 16) % 4096 > 32 && place % 499 != 0) continue;
        variants.emplace_back(sound)[place] ^= 0x55;
    }

    for (std::size_t i = 0; i < variants.size(); ++i) {
        folder.write("cache/index.sqlite", variants[i]);
        // Damage may show only after a write, and the new index lacks what was found before that.
        for (int cook = 0; cook < 4; ++cook) {
            Cache cache = open();
            for (const Blob& blob : blobs) {
                if (blob.is_in(cache)) continue;
                ASSERT_LT(cook, 3) << "variant " << i;
                blob.put(cache);
            }
            cache.flush();
            ASSERT_FALSE(cache.failure()) << "variant " << i << ": " << cache.failure()->message;
        }
    }
}

TEST_F(CacheTest, EvictsTheLeastRecentlyUsedAndHoldsTheCap) {
    for (const std::size_t size : {small, large}) {
        const std::uint64_t cap = 20 * size;
        const Blob favourite(-1, size);
        Cache cache = open(cap);
        favourite.put(cache);
        for (int i = 0; i < 60; ++i) {
            Blob(i, size).put(cache);
            ASSERT_TRUE(favourite.is_in(cache)) << i;
            ASSERT_LE(cache.size().bytes, cap);
        }
        for (int i = 0; i < 40; ++i) EXPECT_FALSE(Blob(i, size).is_in(cache)) << i;
        for (int i = 47; i < 60; ++i) EXPECT_TRUE(Blob(i, size).is_in(cache)) << i;
    }
}

TEST_F(CacheTest, TheCapHoldsOnDiskToo) {
    constexpr std::uint64_t cap = 2'000'000;
    for (const std::size_t size : {std::size_t{200}, 5 * small, large}) {
        {
            Cache cache = open(cap);
            const auto count = static_cast<int>(2 * cap / size);
            for (int i = 0; i < count; ++i) {
                Blob(i, size).put(cache);
                if (i % (count / 20) == 0) cache.flush();
            }
        }
        EXPECT_LT(bytes_on_disk(), cap + cap / 4) << size; // pages are not full
        EXPECT_GT(bytes_on_disk(), cap / 2) << size;
    }
}

TEST_F(CacheTest, AValueThatCouldNotStayEvictsNothing) {
    const Blob kept(1, 6 * small);
    Cache cache = open(large);
    kept.put(cache);
    for (const std::size_t size : {large + 1, large, large - 5 * small}) {
        Blob(2, size).put(cache);
        EXPECT_TRUE(kept.is_in(cache)) << size;
    }
}

TEST_F(CacheTest, CollectsWhatIsTurnedDownAndOnlyOurOwnOldStrays) {
    const Blob kept(1, large);
    const Blob dropped(2, large);
    const Blob old_stray(3, large);
    const Blob new_stray(4, large);
    const std::string temporary = "cache/objects/ab/.galley-1-1.tmp";
    const std::string foreign = "cache/objects/ab/notes.txt";
    fill({kept, dropped, {5, small}});
    for (const std::string& file : {old_stray.file(), new_stray.file(), temporary, foreign}) {
        folder.write(file, "x");
    }
    for (const std::string& file : {kept.file(), old_stray.file(), temporary, foreign}) {
        make_old(file);
    }

    Cache cache = open();
    const CacheSize freed = cache.collect([&](const Digest& hash) { return hash == kept.hash; });
    EXPECT_EQ(freed.entries, 2U);
    EXPECT_GE(freed.bytes, large + small);
    EXPECT_TRUE(kept.is_in(cache) && folder.exists(new_stray.file()) && folder.exists(foreign));
    EXPECT_EQ(folder.tree("cache/objects").size(), 3U);
}

TEST_F(CacheTest, AReadOnlyOneChangesNothing) {
    const Blob old(1, large);
    const Blob added(2, large);
    {
        Cache absent = open_read_only();
        added.put(absent);
        EXPECT_FALSE(added.is_in(absent) || absent.failure() || folder.exists("cache"));
    }
    fill({old});
    folder.write(added.file(), "a stray");
    make_old(added.file());
    folder.remove("cache/lock");
    const auto before = folder.tree("cache");
    {
        Cache cache = open_read_only();
        added.put(cache);
        EXPECT_FALSE(added.is_in(cache));
        EXPECT_EQ(cache.collect([](const Digest&) { return false; }).entries, 0U);
        EXPECT_TRUE(old.is_in(cache));
    }
    EXPECT_TRUE(folder.tree("cache") == before);

    for (const std::string& index : {std::string(), std::string(9000, 'x')}) {
        folder.write("cache/index.sqlite", index);
        Cache cache = open_read_only();
        EXPECT_FALSE(old.is_in(cache) || cache.failure());
        EXPECT_TRUE(folder.read("cache/index.sqlite") == index && folder.exists(old.file()));
    }
}

TEST_F(CacheTest, AFolderThatCannotBeUsedIsNamed) {
    folder.write("cache", "a file");
    Cache cache = open();
    const Blob blob(1, small);
    blob.put(cache);
    EXPECT_FALSE(blob.is_in(cache));
    ASSERT_TRUE(cache.failure());
    EXPECT_TRUE(mentions(cache.failure()->message, folder.path("cache")));
}

TEST_F(CacheTest, AfterAFlushItSeesWhatAnotherHasAdded) {
    const Blob blob(1, small);
    Cache cache = open();
    EXPECT_FALSE(blob.is_in(cache));
    fill({blob});
    cache.flush();
    EXPECT_TRUE(blob.is_in(cache));
}

/// Looks for blobs and puts those that it misses, as a cook does. Whether all went well.
bool use_at_random(Cache& cache, unsigned seed, int rounds) {
    std::mt19937 random(seed);
    for (int round = 0; round < rounds; ++round) {
        const auto number = static_cast<int>(random() % 100);
        const Blob blob(number, number % 4 == 0 ? large : small);
        if (!blob.is_in(cache)) blob.put(cache);
    }
    cache.flush();
    return !cache.failure() && !cache.was_rebuilt() && !testing::Test::HasFailure();
}

bool is_sound(Cache& cache) {
    const CacheFaults faults = cache.remove_faulty();
    return faults.damaged.empty() && faults.unfinished == 0;
}

TEST_F(CacheTest, ThreadsShareOne) {
    Cache cache = open(10 * large);
    {
        std::array<std::jthread, 4> threads;
        for (unsigned seed = 0; std::jthread& thread : threads) {
            thread = std::jthread([&, seed] { EXPECT_TRUE(use_at_random(cache, seed, 200)); });
            ++seed;
        }
    }
    EXPECT_LE(cache.size().bytes, 10 * large);
    EXPECT_TRUE(is_sound(cache));
}

TEST_F(CacheTest, ProcessesShareOneFromItsCreationOn) {
    for (const std::uint64_t cap : {10 * large, 100 * large}) {
        std::array<pid_t, 4> processes = {};
        for (unsigned seed = 0; pid_t& id : processes) {
            id = start_process([&] {
                Cache cache = open(cap);
                return use_at_random(cache, seed, 400);
            });
            ++seed;
        }
        for (const pid_t id : processes) EXPECT_EQ(status_of(id), 0);

        Cache cache = open();
        EXPECT_TRUE(is_sound(cache));
        EXPECT_LE(cache.size().bytes, cap);
        EXPECT_LE(folder.tree("cache/objects").size(), cache.size().bytes / large);
    }
    EXPECT_EQ(open().size().entries, 100U);
}

TEST_F(CacheTest, AKilledProcessLeavesItSound) {
    for (unsigned round = 0; round < 20; ++round) {
        const pid_t id = start_process([&] {
            Cache cache = open(10 * large);
            return use_at_random(cache, round, 100'000);
        });
        std::this_thread::sleep_for(std::chrono::milliseconds(round));
        ::kill(id, SIGKILL);
        ASSERT_EQ(status_of(id), SIGKILL);
        Cache cache = open(10 * large);
        ASSERT_TRUE(use_at_random(cache, round, 20));
    }
}

} // namespace
} // namespace galley
