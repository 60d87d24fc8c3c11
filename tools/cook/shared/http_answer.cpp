#include "cook/shared/http_answer.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

/// S3 tells its many errors of one status apart by a word in XML.
std::string_view code_in(std::string_view body) {
    constexpr std::string_view tag = "<Code>";
    const std::size_t start = body.find(tag);
    if (start == body.npos) return {};
    body.remove_prefix(start + tag.size());
    const std::string_view code = body.substr(0, body.find('<'));
    const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
    return code.size() <= 64 && std::ranges::all_of(code, is_letter) ? code : "";
}

} // namespace

Verdict HttpAnswer::verdict() const {
    const std::string_view code = is_of_s3 ? code_in(body) : "";
    // RFC 9110, 9.3.4 and 15.3.3.
    if (status == 200 || (is_of_put && (status == 201 || status == 204))) return Verdict::done;
    if (is_of_put && status == 202) return Verdict::deferred;
    if (status == 413 || code == "EntityTooLarge") return Verdict::too_large;
    if (status == 408 || status == 429 || status == 500 || (status >= 502 && status <= 504) ||
        code == "RequestTimeout" || code == "OperationAborted") {
        return Verdict::passing;
    }
    if (is_of_put || code == "NoSuchBucket") return Verdict::refused;
    // Whoever may not list a bucket is not told whether a key exists.
    if (status == 404 || status == 410 || code == "AccessDenied") return Verdict::absent;
    return Verdict::refused;
}

std::string HttpAnswer::text() const {
    const std::string_view code = is_of_s3 ? code_in(body) : "";
    if (!code.empty()) return concat("status ", status, " (", code, ')');
    const bool is_redirect = status >= 300 && status < 400;
    return concat("status ", status, is_redirect ? ", and redirects are not followed" : "");
}

} // namespace galley
