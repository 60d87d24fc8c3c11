#include "cook/shared/shared_record.h"

#include <gtest/gtest.h>

#include <random>

namespace galley {
namespace {

constexpr Digest key = {{1, 2, 3}};

Output output_for(Bytes payload) {
    Output output = {"part", {}, payload.size(), {}};
    output.header.hash = sha256(payload);
    return output;
}

SharedRecord sample() {
    const Derivation derivation = {.inputs = {{Question::refer, "b.png", "", "assets:/Game/b"}},
                                   .outputs = {output_for(Buffer(100)), output_for({})}};
    return {12'345, derivation, {{sha256(bytes_of("stored")), 17}, {}}};
}

/// As someone would who knows the format.
Buffer sealed(Buffer body) {
    ByteWriter(body).value(checksum(body));
    return body;
}

TEST(SharedRecord, ComesBackOnlyUnderItsKeyAndWhole) {
    const Buffer bytes = encode_shared_record(key, sample());
    EXPECT_EQ(encode_shared_record(key, decode_shared_record(key, bytes).value_or(SharedRecord())),
              bytes);
    EXPECT_FALSE(decode_shared_record({}, bytes));
    for (std::size_t size = 0; size < bytes.size(); ++size)
        EXPECT_FALSE(decode_shared_record(key, Bytes(bytes).first(size))) << size;
}

TEST(SharedRecord, HasNoIndexOutOfRangeWhateverIsSealed) {
    SharedRecord record = sample();
    record.derivation.outputs[0].edges.emplace_back();
    Buffer body = encode_shared_record(key, record);
    body.resize(body.size() - sizeof(std::uint64_t));

    std::mt19937 dice(1);
    int accepted = 0;
    for (int round = 0; round < 20'000; ++round) {
        Buffer changed = body;
        changed[dice() % changed.size()] = static_cast<Buffer::value_type>(dice());
        const std::optional<SharedRecord> read = decode_shared_record(key, sealed(changed));
        if (!read) continue;
        ++accepted;
        const Derivation& derivation = read->derivation;
        ASSERT_EQ(read->blobs.size(), derivation.outputs.size());
        for (std::size_t i = 0; i < derivation.outputs.size(); ++i) {
            const Output& output = derivation.outputs[i];
            EXPECT_TRUE(!output.alias_of || *output.alias_of < i);
            for (const Edge& edge : output.edges) EXPECT_LT(edge.input, derivation.inputs.size());
        }
    }
    EXPECT_GT(accepted, 1000);
}

} // namespace
} // namespace galley
