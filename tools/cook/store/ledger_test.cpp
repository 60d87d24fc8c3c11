#include "cook/store/ledger.h"

#include "support/results.h"
#include "support/scratch_folder.h"

#include <galley/core/text.h>

#include <random>
#include <thread>

namespace galley {
namespace {

using Table = Ledger::Table;
constexpr Table tables[] = {Table::files, Table::actions, Table::recipes};

/// All that a ledger knows, kept the obvious way.
struct Model {
    std::map<std::pair<Table, std::string>, std::string> values;
    std::vector<std::string> intents;
    std::optional<std::uint64_t> shape; ///< of the last seal
    bool sealed = false;

    friend bool operator==(const Model&, const Model&) = default;
};

class LedgerTest : public testing::Test {
protected:
    LedgerTest() { reopen(); }

    void reopen() { ledger.emplace(folder.path("ledger")).load(); }

    /// What the next cook would find.
    [[nodiscard]] Model on_disk() const {
        Ledger fresh(folder.path("ledger"));
        fresh.load();
        Model found = {{}, {fresh.intents().begin(), fresh.intents().end()}, {}, fresh.sealed()};
        if (fresh.seal()) found.shape = fresh.seal()->shape;
        for (const Table table : tables) {
            std::size_t count = 0;
            fresh.for_each(table, [&](std::string_view key, Bytes value) {
                EXPECT_EQ(fresh.find(table, key).data(), value.data());
                found.values[{table, std::string(key)}] = text_of(value);
                ++count;
            });
            EXPECT_EQ(fresh.size(table), count);
        }
        return found;
    }

    void put(Table table, const std::string& key, const std::string& value) {
        EXPECT_EQ(text_of(ledger->put(table, key, bytes_of(value))), value);
        model.values[{table, key}] = value;
        if (value.empty()) model.values.erase({table, key});
        if (table == Table::actions) model.sealed = false;
    }

    void intend(const std::string& file) {
        must(ledger->intend({&file, 1}));
        model.intents.push_back(file);
        model.sealed = false;
    }

    void seal(std::uint64_t shape) {
        must(ledger->close({{}, shape}));
        model = {model.values, {}, shape, true};
    }

    /// Writes one record.
    void random_step() {
        const std::string key = concat("key ", random() % 6);
        switch (random() % 6) {
        case 0: intend(key); break;
        case 1: seal(random()); break;
        case 2: put(tables[random() % 3], key, ""); break;
        default: put(tables[random() % 3], key, concat(random()));
        }
        must(ledger->flush());
    }

    /// What was known at each size of the file.
    std::map<std::size_t, Model> write_history() {
        std::map<std::size_t, Model> history = {{0, {}}};
        for (int step = 0; step < 30; ++step) {
            random_step();
            history[folder.read("ledger").size()] = model;
        }
        ledger.reset();
        return history;
    }

    void compact() {
        must(ledger->compact([](Table, std::string_view) { return true; }));
    }

    ScratchFolder folder;
    std::optional<Ledger> ledger;
    Model model;
    std::mt19937 random{11};
};

TEST_F(LedgerTest, AMissingFileIsEmptyAndIsNotMadeForNothing) {
    EXPECT_TRUE(ledger->find(Table::files, "a").empty());
    EXPECT_FALSE(ledger->sealed());
    must(ledger->flush());
    EXPECT_FALSE(folder.exists("ledger"));
}

TEST_F(LedgerTest, AgreesWithAModelThroughReopeningAndCompaction) {
    for (int step = 0; step < 600; ++step) {
        random_step();
        if (random() % 8 == 0) compact();
        if (random() % 8 == 0) reopen();
        ASSERT_TRUE(on_disk() == model) << "step " << step;
    }
}

TEST_F(LedgerTest, LookUpsSeeItAsLoadedAndValuesStayPut) {
    put(Table::files, "a", "old");
    must(ledger->flush());
    reopen();
    const Bytes old = ledger->find(Table::files, "a");
    const Bytes added = ledger->put(Table::files, "a", bytes_of("new"));
    for (std::size_t i = 0; i < 8; ++i)
        put(Table::recipes, concat(i), std::string(100'000 * i, 'x'));
    compact();
    EXPECT_EQ(text_of(old), "old");
    EXPECT_EQ(text_of(added), "new");
    EXPECT_EQ(text_of(ledger->find(Table::files, "a")), "old");
    model.values[{Table::files, "a"}] = "new";
    EXPECT_TRUE(on_disk() == model);
}

TEST_F(LedgerTest, CutAtAnyByteItKnowsTheRecordsBefore) {
    const std::map<std::size_t, Model> history = write_history();
    const std::string whole = folder.read("ledger");
    for (std::size_t size = 0; size <= whole.size(); ++size) {
        folder.write("ledger", whole.substr(0, size));
        model = std::prev(history.upper_bound(size))->second;
        model.sealed &= history.contains(size);
        ASSERT_TRUE(on_disk() == model) << "cut at " << size;
    }
}

TEST_F(LedgerTest, DamagedAtAnyByteItKnowsTheRecordsBeforeAndCarriesOn) {
    const std::map<std::size_t, Model> history = write_history();
    const std::string whole = folder.read("ledger");
    for (std::size_t place = 0; place < whole.size(); ++place) {
        std::string damaged = whole;
        damaged[place] = static_cast<char>(damaged[place] ^ 1 << place % 8);
        folder.write("ledger", damaged);
        model = std::prev(history.upper_bound(place))->second;
        model.sealed = false;
        ASSERT_TRUE(on_disk() == model) << "damage at " << place;

        // Cutting the damage off must not bring an old seal back into force.
        reopen();
        put(Table::files, "later", "value");
        must(ledger->flush());
        ASSERT_TRUE(on_disk() == model) << "after damage at " << place;
    }
}

TEST_F(LedgerTest, CompactionShrinksABloatedFile) {
    for (int round = 0; round < 3; ++round) {
        EXPECT_EQ(ledger->is_bloated(), round == 2);
        for (int i = 0; i < 400; ++i) put(Table::actions, concat(i), std::string(1000, 'a'));
        seal(1);
        reopen();
    }
    compact();
    EXPECT_FALSE(ledger->is_bloated());
    EXPECT_LT(folder.read("ledger").size(), 420'000U);
    EXPECT_TRUE(on_disk() == model);
}

TEST_F(LedgerTest, CompactionThatDropsAReceiptBreaksTheSeal) {
    for (const Table table : tables) put(table, "a", "value");
    seal(1);
    for (const Table dropped : {Table::files, Table::actions}) {
        must(ledger->compact([&](Table table, std::string_view) { return table != dropped; }));
        model.values.erase({dropped, "a"});
        model.sealed = dropped == Table::files;
        EXPECT_TRUE(on_disk() == model);
    }
}

TEST_F(LedgerTest, ThreadsMayWriteAtOnce) {
    {
        std::vector<std::jthread> threads;
        threads.reserve(std::size(tables));
        for (const Table table : tables) {
            threads.emplace_back([this, table] {
                for (int i = 0; i < 2000; ++i) {
                    ledger->put(table, concat(i), bytes_of(std::string(100, 'x')));
                    if (i % 100 == 99) must(ledger->flush());
                }
            });
        }
    }
    EXPECT_EQ(on_disk().values.size(), 6000U);
}

TEST_F(LedgerTest, AFileThatCannotBeWrittenIsAnErrorAndLosesNothing) {
    Ledger homeless(folder.path("gone/ledger"));
    homeless.load();
    homeless.put(Table::files, "a", bytes_of("value"));
    EXPECT_TRUE(fails_with(homeless.flush(), folder.path("gone/ledger")));

    folder.write("gone/other", "");
    must(homeless.flush());
    folder.move("gone/ledger", "ledger");
    EXPECT_EQ(on_disk().values.size(), 1U);
}

} // namespace
} // namespace galley
