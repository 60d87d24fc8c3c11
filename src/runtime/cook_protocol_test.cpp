#include <galley_internal/runtime/cook_protocol.h>

#include <gtest/gtest.h>

namespace galley::protocol {
namespace {

Error refused_with(const Error& sent) {
    return of_kind(Kind::data, {Kind::refusal, pack(sent)}).error();
}

TEST(Protocol, ARefusalAlwaysHasAReason) {
    const Error told = refused_with({ErrorCode::limit, "too many games"});
    EXPECT_EQ(told.code, ErrorCode::limit);
    EXPECT_EQ(told.message, "too many games");
    EXPECT_EQ(refused_with({ErrorCode::limit, ""}).message, "a message was malformed");
}

} // namespace
} // namespace galley::protocol
