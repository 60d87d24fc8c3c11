#include "cook/workers/messages.h"

#include "cook/workers/calls.h"
#include "cook/workers/fixtures_test.h"
#include "support/results.h"

#include <random>

namespace galley::workers {
namespace {

/// Receives what it has sent.
class Loop final : public Link {
public:
    Buffer bytes;

private:
    Result<void> send_bytes(Bytes more) override {
        bytes.insert(bytes.end(), more.begin(), more.end());
        return {};
    }
    Result<void> receive_bytes(std::span<std::uint8_t> into) override {
        if (into.size() > bytes.size()) return Error{ErrorCode::io, "the end"};
        const auto end = bytes.begin() + std::ssize(into);
        std::copy(bytes.begin(), end, into.begin());
        bytes.erase(bytes.begin(), end);
        return {};
    }
};

/// One sound message of each kind that has fields.
std::vector<Message> sample_calls() {
    const Reference asset = {"a", "b", {1, 2}};
    const Diagnostic diagnostic = {Severity::warning, "a", {1, 2}, "odd", {"note"}, "help"};
    const std::vector<std::string> folders = {"x", "y"};
    return {{MessageKind::section, pack("buoy")},
            {MessageKind::read, pack("a")},
            {MessageKind::find, pack("a", folders)},
            {MessageKind::list, pack("a/", "*")},
            {MessageKind::type, pack("Buoy", std::optional(type_of<Buoy>().definition))},
            {MessageKind::require, pack(asset)},
            {MessageKind::refer, pack(asset, TypeCode("T2D"), EdgeKind::soft)},
            {MessageKind::recall, pack(Digest())},
            {MessageKind::remember, pack(Digest(), std::vector{diagnostic})},
            {MessageKind::claim, pack(Digest())},
            {MessageKind::release, pack(Digest())},
            {MessageKind::emit, pack("a", TypeCode("RAW"))},
            {MessageKind::report, pack(diagnostic)}};
}

Result<void> serve(const Message& message, NotingContext& context) {
    Loop link;
    Served action = {test_toolset().handlers[0], context, context};
    return serve_call(action, message, link);
}

TEST(Messages, AnyChangedBitBeforeThePayloadIsNoticed) {
    Loop sound;
    must(sound.send(MessageKind::emit, bytes_of("fields"), bytes_of("payload")));
    const Buffer sent = sound.bytes;
    const Message message = must(sound.receive());
    EXPECT_EQ(message.kind, MessageKind::emit);
    EXPECT_EQ(text_of(message.fields), "fields");
    EXPECT_EQ(text_of(message.payload), "payload");

    for (std::size_t bit = 0; bit < (sent.size() - message.payload.size()) * 8; ++bit) {
        Loop damaged;
        damaged.bytes = sent;
        damaged.bytes[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
        EXPECT_TRUE(fails_with(damaged.receive(), "garbled")) << bit;
    }
}

TEST(Messages, ACallWithTooFewOrTooManyBytesIsNotMade) {
    for (const Message& sound : sample_calls()) {
        NotingContext context;
        for (std::size_t size = 0; size <= sound.fields.size() + 1; ++size) {
            Message message = sound;
            message.fields.resize(size);
            if (size == sound.fields.size()) continue;
            EXPECT_TRUE(fails_with(serve(message, context), "garbled"));
        }
        EXPECT_TRUE(context.calls.empty() && context.diagnostics.empty());
        EXPECT_TRUE(serve(sound, context));
    }
}

TEST(Messages, AnAlteredCallIsMadeWholeOrRefused) {
    std::mt19937 random(7);
    const std::vector<Message> samples = sample_calls();
    int refused = 0;
    for (int round = 0; round < 5000; ++round) {
        Message message = samples[random() % samples.size()];
        message.fields[random() % message.fields.size()] = static_cast<std::uint8_t>(random());
        NotingContext context;
        if (serve(message, context)) continue;
        ++refused;
        EXPECT_TRUE(context.outputs.empty() && context.diagnostics.empty() &&
                    context.steps.empty());
    }
    EXPECT_GT(refused, 500);
}

TEST(Messages, AMessageOutOfTurnIsGarbled) {
    NotingContext context;
    for (const MessageKind kind : {MessageKind::start, MessageKind::answer, MessageKind::hello}) {
        EXPECT_TRUE(fails_with(serve({kind}, context), "garbled"));
    }
}

} // namespace
} // namespace galley::workers
