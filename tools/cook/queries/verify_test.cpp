// Damage that leaves a file's stamp as it was, as a power cut can. No program can do that to a
// file, so these tests give the ledger the new stamp instead.

#include "cook/queries/verify.h"

#include "processors/raw/raw_processor.h"
#include "support/sample_project.h"

namespace galley {
namespace {

class VerifyTest : public testing::Test {
protected:
    VerifyTest() {
        sample.add({"a.txt", "b.txt"});
        cook();
        sound = sample.tree("cooked");
        ledger.load();
    }

    CookReport cook() { return must(Cook(project, {}, sample.jobs).run()); }

    std::vector<Difference> differences() {
        return must(verify(project, {}, sample.jobs, [](Cook& clean) { return clean.run(); }))
            .tree.differences;
    }

    /// Zeroes the end of a file of the tree, and gives its new stamp.
    FileStamp damage(std::string_view file) {
        const std::string path = concat("cooked/desktop/", file);
        std::string bytes = sample.read(path);
        sample.write(path, bytes.replace(payload_offset, 4, 4, '\0'));
        return must(file_status(sample.path(path))).stamp;
    }

    void damage_asset_unseen() {
        Receipt receipt = Receipts(ledger).find("game:/a.txt")->receipt;
        receipt.stamps[0] = damage(asset_file);
        ledger.put(Ledger::Table::actions, "game:/a.txt", encode_record(receipt));
    }

    void expect_found_and_mended(std::string_view file) {
        const std::vector<Difference> found = differences();
        ASSERT_EQ(found.size(), 1U);
        EXPECT_EQ(found[0].file, file);
        EXPECT_EQ(found[0].fault, Fault::damaged);
        cook();
        EXPECT_TRUE(sample.tree("cooked") == sound);
        EXPECT_TRUE(differences().empty());
    }

    void expect_a_cook_to_miss_it() {
        EXPECT_EQ(cook().up_to_date, 2U);
        EXPECT_FALSE(sample.tree("cooked") == sound);
    }

    const std::string asset_file = "Game/a.txt.cooked";
    SampleProject sample = SampleProject({{raw_handler()}});
    const Project& project = sample.load();
    Ledger ledger = Ledger(project.ledger_file({}));
    std::map<std::string, std::string> sound;
};

TEST_F(VerifyTest, TheNextCookMendsAnAssetWhoseStampMatches) {
    damage_asset_unseen();
    must(ledger.close(*ledger.seal()));
    expect_a_cook_to_miss_it();
    expect_found_and_mended(asset_file);
}

TEST_F(VerifyTest, TheNextCookMendsACatalogWhoseStampMatches) {
    must(ledger.close({damage("galley.catalog"), ledger.seal()->shape}));
    expect_a_cook_to_miss_it();
    expect_found_and_mended("galley.catalog");
}

TEST_F(VerifyTest, SuchDamageIsNotTakenForTheWorkOfAnInterruptedCook) {
    damage_asset_unseen();
    must(ledger.intend({&asset_file, 1}));
    expect_found_and_mended(asset_file);
}

TEST_F(VerifyTest, AFileWrittenJustBeforeAKillIsOnlyOutOfDate) {
    must(ledger.intend({&asset_file, 1}));
    sample.write(concat("cooked/desktop/", asset_file), sound["desktop/Game/b.txt.cooked"]);
    const std::vector<Difference> found = differences();
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].fault, Fault::out_of_date);
}

} // namespace
} // namespace galley
