#include "cook/store/database.h"

#include "support/results.h"
#include "support/scratch_folder.h"

namespace galley {
namespace {

TEST(Database, KeepsIntegersAndBytesAndTellsEmptyFromNull) {
    const ScratchFolder folder;
    const Buffer bytes = {0, 255, 0};
    {
        Database database(folder.path("a"));
        database.script("CREATE TABLE t(a, b, c, d)");
        database.run("INSERT INTO t VALUES (?, ?, ?, ?)", {INT64_MIN, Bytes(bytes), Bytes(), {}});
    }
    Database database(folder.path("a"));
    int rows = 0;
    database.query("SELECT * FROM t", {}, [&](const Database::Row& row) {
        ++rows;
        EXPECT_EQ(row.integer(0), INT64_MIN);
        EXPECT_EQ(to_buffer(row.bytes(1)), bytes);
        EXPECT_TRUE(row.bytes(2).empty() && !row.is_null(2));
        EXPECT_TRUE(row.is_null(3));
    });
    EXPECT_EQ(rows, 1);
    EXPECT_EQ(database.failure(), "");
}

TEST(Database, TheFirstFailureSticks) {
    const ScratchFolder folder;
    Database database(folder.path("a"));
    database.run("DELETE FROM absent");
    database.script("CREATE TABLE t(a)");
    EXPECT_EQ(database.integer("SELECT 1"), 0);
    EXPECT_TRUE(mentions(database.failure(), "absent"));
    EXPECT_EQ(Database(folder.path("a")).integer("SELECT count(*) + 1 FROM sqlite_master"), 1);
}

TEST(Database, TellsADamagedFileFromOneThatCannotBeOpened) {
    const ScratchFolder folder;
    folder.write("junk", std::string(5000, 'x'));
    Database junk(folder.path("junk"));
    junk.script("CREATE TABLE t(a)");
    EXPECT_TRUE(junk.is_damaged());

    const Database homeless(folder.path("gone/a"));
    EXPECT_TRUE(mentions(homeless.failure(), "No such file"));
    EXPECT_FALSE(homeless.is_damaged());
}

} // namespace
} // namespace galley
