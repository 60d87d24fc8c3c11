// What a server's answer means to a cache.

#pragma once

#include <string>
#include <string_view>

namespace galley {

enum class Verdict {
    done,
    deferred, ///< the server has taken an entry, and may store it later or never
    absent,
    too_large, ///< this entry is, and others may not be
    passing,   ///< worth trying again after a pause
    refused,
};

struct HttpAnswer {
    long status = 0;
    bool is_of_put = false;
    bool is_of_s3 = false;
    std::string_view body = {}; ///< of a failure

    [[nodiscard]] Verdict verdict() const;

    /// "status 403 (SignatureDoesNotMatch)". Of the body it has only S3's code, since the rest may
    /// repeat a key.
    [[nodiscard]] std::string text() const;
};

} // namespace galley
