#include "cook/shared/cache_url.h"
#include "cook/shared/http_answer.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace galley {
namespace {

std::string root_of(std::string_view text) {
    const Result<CacheUrl> url = parse_cache_url(text);
    return url ? url->root : url.error().message;
}

// NOLINTBEGIN(concurrency-mt-unsafe): this program has one thread
TEST(CacheUrl, BucketsAreWhereAmazonHasThem) {
    ::unsetenv("AWS_ENDPOINT_URL");
    ::unsetenv("AWS_ENDPOINT_URL_S3");
    ::setenv("AWS_REGION", "eu-west-2", 1);
    EXPECT_EQ(root_of("s3://art"), "https://art.s3.eu-west-2.amazonaws.com");
    EXPECT_EQ(root_of("S3://art/a/b/"), "https://art.s3.eu-west-2.amazonaws.com/a/b");
    EXPECT_EQ(root_of("s3://our.art/a"), "https://s3.eu-west-2.amazonaws.com/our.art/a");

    ::setenv("AWS_ENDPOINT_URL", "http://store.invalid:8333/", 1);
    EXPECT_EQ(root_of("s3://art/a"), "http://store.invalid:8333/art/a");
}
// NOLINTEND(concurrency-mt-unsafe)

TEST(HttpAnswer, MeansWhatTheStandardsSay) {
    using enum Verdict;
    constexpr bool get = false, put = true, plain = false, s3 = true;
    const std::pair<HttpAnswer, Verdict> cases[] = {
        {{200, get}, done},
        {{201, put}, done},
        {{204, put}, done},
        {{202, put}, deferred},
        {{207, put}, refused},
        {{202, get}, refused},
        {{204, get}, refused},
        {{206, get}, refused},
        {{404, get}, absent},
        {{404, put}, refused},
        {{413, put}, too_large},
        {{429, get}, passing},
        {{501, put}, refused},
        {{507, put}, refused},
        {{403, get, plain, "<Code>AccessDenied</Code>"}, refused},
        {{403, get, s3, "<Code>AccessDenied</Code>"}, absent},
        {{403, put, s3, "<Code>AccessDenied</Code>"}, refused},
        {{403, get, s3, "<Code>RequestTimeTooSkewed</Code>"}, refused},
        {{404, get, s3, "<Code>NoSuchBucket</Code>"}, refused},
        {{400, put, s3, "<Code>RequestTimeout</Code>"}, passing},
        {{400, put, s3, "<Code>EntityTooLarge</Code>"}, too_large},
        {{503, put, s3, "<Code>SlowDown</Code>"}, passing},
    };
    for (const auto& [answer, verdict] : cases)
        EXPECT_EQ(answer.verdict(), verdict) << answer.text();
}

TEST(HttpAnswer, RepeatsNothingButAPlainCode) {
    EXPECT_EQ((HttpAnswer{403, false, true, "<Code>Denied</Code><Key>AKIA</Key>"}.text()),
              "status 403 (Denied)");
    EXPECT_EQ((HttpAnswer{403, false, true, "<Code>\x1b[2J</Code>"}.text()), "status 403");
}

} // namespace
} // namespace galley
