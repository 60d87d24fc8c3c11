#include "cook/store/records.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace galley {
namespace {

Receipt sample_receipt() {
    const CookedHeader header = {{"MSH", 300, sha256(bytes_of("type"))}, 7, sha256(bytes_of("m"))};
    const Edge edge = {1, "T2D", EdgeKind::client_only, {70'000, 3}};
    return {.outcome = Outcome::restored,
            .recipe = sha256(bytes_of("recipe")),
            .source = sha256(bytes_of("source")),
            .address = "assets:/Game/Ferry",
            .derivation = {{{Question::read, "a.bin"}, {Question::refer, "é.png", "role/ui", "x"}},
                           {{"", header, 0, {}}, {"mesh/Hull", header, UINT64_MAX, {edge}}},
                           {{Severity::warning, "a.bin", {1, 2}, "odd", {"one", ""}, "mend it"}},
                           {sha256(bytes_of("step"))}},
            .stamps = {{1, -2, 3, 4}, {5, 6, 7, 8}},
            .causes = {{"a.bin changed", "game:/b.glb"}},
            .finished = -5,
            .duration = 90'000'000'000,
            .altered = {"", "mesh/Mast"}};
}

void expect_same(const Output& left, const Output& right) {
    EXPECT_EQ(std::tie(left.fragment, left.header, left.size),
              std::tie(right.fragment, right.header, right.size));
    EXPECT_TRUE(std::ranges::equal(left.edges, right.edges, [](const Edge& a, const Edge& b) {
        return a.input == b.input && a.type == b.type && a.kind == b.kind &&
               a.position == b.position;
    }));
}

void expect_same(const Receipt& left, const Receipt& right) {
    const auto flat = [](const Receipt& receipt) {
        const Derivation& run = receipt.derivation;
        return std::tie(receipt.outcome, receipt.recipe, receipt.source, receipt.address,
                        receipt.stamps, receipt.causes, receipt.finished, receipt.duration,
                        receipt.altered, run.inputs, run.diagnostics, run.steps);
    };
    EXPECT_TRUE(flat(left) == flat(right));
    ASSERT_EQ(left.derivation.outputs.size(), right.derivation.outputs.size());
    for (std::size_t i = 0; i < left.derivation.outputs.size(); ++i) {
        expect_same(left.derivation.outputs[i], right.derivation.outputs[i]);
    }
}

TEST(Records, AReceiptComesBackWholeAndLeavesNothingOfTheLastOne) {
    Receipt reused;
    for (const Receipt& receipt : {sample_receipt(), Receipt(), sample_receipt()}) {
        ASSERT_TRUE(decode_record(encode_record(receipt), reused));
        expect_same(reused, receipt);
    }
}

TEST(Records, AnInputsBytesStayTheSameSinceKeysAreMadeOfThem) {
    EXPECT_EQ(encode_record(Input{Question::find, "ab", "", "c"}),
              (Buffer{2, 2, 'a', 'b', 0, 1, 'c'}));
}

TEST(Records, TooFewOrTooManyBytesAreRefused) {
    const Buffer sound = encode_record(sample_receipt());
    for (std::size_t size = 0; size <= sound.size() + 1; ++size) {
        Buffer bytes = sound;
        bytes.resize(size);
        Receipt receipt;
        EXPECT_EQ(decode_record(bytes, receipt), size == sound.size()) << size;
    }
}

TEST(Records, WhatIsAcceptedAfterDamageIsSafeToIndex) {
    const Buffer sound = encode_record(sample_receipt());
    for (std::size_t bit = 0; bit < sound.size() * 8; ++bit) {
        Buffer bytes = sound;
        bytes[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
        Receipt receipt;
        if (!decode_record(bytes, receipt)) continue;
        const Derivation& run = receipt.derivation;
        EXPECT_LE(receipt.outcome, Outcome::failed);
        EXPECT_EQ(receipt.stamps.size(), run.outputs.size());
        for (const Input& input : run.inputs) EXPECT_LE(input.question, Question::path);
        for (const Output& output : run.outputs) {
            for (const Edge& edge : output.edges) {
                EXPECT_LT(edge.input, run.inputs.size());
                EXPECT_LE(edge.kind, EdgeKind::client_only);
            }
        }
    }
}

TEST(Records, AnOutputsAddressAddsItsFragment) {
    Receipt receipt = sample_receipt();
    const std::vector<Output>& outputs = receipt.derivation.outputs;
    EXPECT_EQ(receipt.address_of(outputs[0]), "assets:/Game/Ferry");
    EXPECT_EQ(receipt.address_of(outputs[1]), "assets:/Game/Ferry#mesh/Hull");
    receipt.address += "#role/ui";
    EXPECT_EQ(receipt.address_of(outputs[1]), "assets:/Game/Ferry#role/ui/mesh/Hull");
}

} // namespace
} // namespace galley
