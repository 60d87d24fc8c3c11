#include "cook/store/derivations.h"

#include "support/results.h"
#include "support/scratch_folder.h"

#include <galley/core/text.h>

#include <algorithm>
#include <random>
#include <thread>

namespace galley {
namespace {

/// The files of one folder. Each holds the name of the next to include, or a word that is no name.
using Files = std::map<std::string, std::string>;

std::string content_of(const Files& files, const std::string& name) {
    return files.contains(name) ? files.at(name) : "";
}

/// A processor: follows the includes from "a", and then reads "last".
Derivation cook(const Files& files) {
    Derivation run;
    std::string name = "a";
    while (name.size() == 1 && run.inputs.size() < 5) {
        run.inputs.push_back({Question::read, name, "", content_of(files, name)});
        name = run.inputs.back().answer;
    }
    run.inputs.push_back({Question::read, "last", "", content_of(files, "last")});
    std::string result;
    for (const Input& input : run.inputs) result += input.answer + ',';
    run.outputs.push_back({result, {}, 0, {}});
    return run;
}

class DerivationsTest : public testing::Test {
protected:
    /// Whether there is a hit. It must be what the processor would make, and found by asking only
    /// what the processor would ask.
    bool finds(const Files& files) {
        const Derivation expected = cook(files);
        std::vector<Input> asked;
        const Result<Derivation> found = derivations.find(root, [&](const Input& input) {
            asked.push_back(input);
            return Result<std::string>(asked.back().answer = content_of(files, input.subject));
        });
        EXPECT_EQ(std::ranges::mismatch(asked, expected.inputs).in1, asked.end());
        if (!found) {
            EXPECT_EQ(found.error().code, ErrorCode::not_found);
            return false;
        }
        EXPECT_EQ(asked, expected.inputs);
        EXPECT_EQ(encode_record(*found), encode_record(expected));
        return true;
    }

    Files random_files() {
        constexpr const char* contents[] = {"a", "b", "c", "end", ""};
        Files files;
        for (const char* name : {"a", "b", "c", "last"}) files[name] = contents[random() % 5];
        return files;
    }

    ScratchFolder folder;
    Cache cache{{folder.path("cache")}};
    Derivations derivations{cache};
    Digest root = root_key(sha256(bytes_of("recipe")), sha256(bytes_of("source")));
    std::mt19937 random{5};
};

TEST_F(DerivationsTest, FindsExactlyThoseThatWereAdded) {
    std::map<Buffer, Files> added;
    for (int round = 0; round < 1500; ++round) {
        const Files files = random_files();
        const bool is_new = added.emplace(encode_record(cook(files)), files).second;
        ASSERT_EQ(finds(files), !is_new) << round;
        if (is_new) derivations.add(root, cook(files));
    }
    EXPECT_EQ(cache.size().entries, added.size());
    for (const auto& [run, files] : added) EXPECT_TRUE(finds(files));
}

TEST_F(DerivationsTest, LosingEntriesCostsHitsButGivesNoWrongOne) {
    for (int round = 0; round < 1500; ++round) {
        const Files files = random_files();
        if (!finds(files)) derivations.add(root, cook(files));
        ASSERT_TRUE(finds(files)) << round;
        if (round % 50 == 0) cache.collect([&](const Digest&) { return random() % 3 != 0; });
    }
}

TEST_F(DerivationsTest, TwinsAddedAtOnceAreAllKeptTwoStepsAway) {
    const auto twin = [](int number) { return Files{{"a", concat("twin ", number)}}; };
    {
        std::array<std::jthread, 4> threads;
        for (int first = 0; std::jthread& thread : threads) {
            thread = std::jthread([&, first] {
                for (int i = first; i < 400; i += 4) derivations.add(root, cook(twin(i)));
            });
            ++first;
        }
    }
    for (int i = 0; i < 400; ++i) {
        EXPECT_TRUE(finds(twin(i)));
        EXPECT_LE(derivations.path_to(root, cook(twin(i))).size(), 2U);
    }
}

TEST_F(DerivationsTest, ThePathToOneIsAllThatItNeeds) {
    for (int round = 0; round < 200; ++round) derivations.add(root, cook(random_files()));
    const Files files = {{"a", "c"}, {"c", "end"}, {"last", "new"}};
    derivations.add(root, cook(files));
    const std::vector<Digest> path = derivations.path_to(root, cook(files));
    cache.collect([&](const Digest& key) { return std::ranges::count(path, key) != 0; });
    EXPECT_EQ(cache.size().entries, path.size());
    EXPECT_TRUE(finds(files));
}

TEST_F(DerivationsTest, OneThatAsksAnotherQuestionTakesThePlace) {
    derivations.add(root, {{{Question::read, "stray"}}, {}, {}, {}});
    derivations.add(root, cook({}));
    EXPECT_TRUE(finds({}));
    EXPECT_EQ(cache.size().entries, 1U);
}

TEST_F(DerivationsTest, AnErrorInAskingEndsTheSearch) {
    derivations.add(root, cook({}));
    const Result<Derivation> found = derivations.find(root, [](const Input&) {
        return Result<std::string>(Error{ErrorCode::pending, "not yet"});
    });
    EXPECT_EQ(found.error().code, ErrorCode::pending);
}

TEST_F(DerivationsTest, ARecordThatIsNoDerivationIsAMiss) {
    cache.put_record(root, bytes_of("junk"));
    EXPECT_FALSE(finds({}));
    derivations.add(root, cook({}));
    EXPECT_TRUE(finds({}));
}

} // namespace
} // namespace galley
