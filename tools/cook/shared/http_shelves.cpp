// GET and PUT, plain or signed for S3. Redirects are not followed, since they would take the
// credentials elsewhere.

#include "cook/shared/curl_library.h"
#include "cook/shared/http_answer.h"
#include "cook/shared/shelves.h"
#include "os/disk.h"
#include "os/system.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

#include <random>
#include <thread>

namespace galley {
namespace {

using std::chrono::milliseconds;

constexpr int attempts = 4;
constexpr milliseconds first_pause(100); ///< each is up to twice as long as the one before
constexpr long least_bytes_a_second = 1024;
constexpr std::size_t longest_complaint = 4096;

/// A libcurl that was moved looks for certificates where it was built.
std::string certificates_file() {
    if (std::string chosen = environment_variable("SSL_CERT_FILE"); !chosen.empty()) return chosen;
    for (const char* path :
         {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
          "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
        if (file_status(path)) return path;
    }
    return {};
}

/// As opposed to one that could not be made, or was too slow: those are not tried again.
bool is_broken_connection(CURLcode code) {
    return code == CURLE_PARTIAL_FILE || code == CURLE_GOT_NOTHING || code == CURLE_SEND_ERROR ||
           code == CURLE_RECV_ERROR || code == CURLE_HTTP2 || code == CURLE_HTTP2_STREAM;
}

class HttpShelves final : public Shelves {
public:
    HttpShelves(const CurlLibrary& curl, CURL* handle, CacheUrl url, const std::atomic<bool>& stop)
        : curl_(curl), handle_(handle), url_(std::move(url)), stop_(stop) {
        set(CURLOPT_NOSIGNAL, 1L);
        set(CURLOPT_USERAGENT, "galley");
        set(CURLOPT_ERRORBUFFER, complaint_.data());
        set(CURLOPT_WRITEFUNCTION, &on_body);
        set(CURLOPT_WRITEDATA, this);
        set(CURLOPT_XFERINFOFUNCTION, &on_progress);
        set(CURLOPT_XFERINFODATA, this);
        set(CURLOPT_NOPROGRESS, 0L);
        set(CURLOPT_BUFFERSIZE, 256L << 10);
        set(CURLOPT_CONNECTTIMEOUT_MS, patience());
        set(CURLOPT_LOW_SPEED_LIMIT, least_bytes_a_second);
        set(CURLOPT_LOW_SPEED_TIME, (patience() + 999) / 1000);
        if (const std::string file = certificates_file(); !file.empty())
            set(CURLOPT_CAINFO, file.c_str());
        take_credentials();
    }
    HttpShelves(const HttpShelves&) = delete;
    HttpShelves& operator=(const HttpShelves&) = delete;
    ~HttpShelves() override { curl_.close(handle_); }

    Result<std::optional<Buffer>> get(Shelf shelf, const Digest& name,
                                      std::uint64_t most) override {
        most_ = most;
        set(CURLOPT_CUSTOMREQUEST, static_cast<const char*>(nullptr));
        set(CURLOPT_HTTPGET, 1L);
        set(CURLOPT_TIMEOUT_MS, shelf == Shelf::records ? patience() : 0L);
        GALLEY_LET(const Verdict verdict, exchange(shelf, name, false, sha256({})));
        if (verdict == Verdict::absent) return std::nullopt;
        return std::exchange(body_, {});
    }

    Result<bool> has(Shelf shelf, const Digest& name) override {
        set(CURLOPT_CUSTOMREQUEST, static_cast<const char*>(nullptr));
        set(CURLOPT_HTTPGET, 1L);
        set(CURLOPT_NOBODY, 1L);
        set(CURLOPT_TIMEOUT_MS, patience());
        const Result<Verdict> verdict = exchange(shelf, name, false, sha256({}));
        set(CURLOPT_NOBODY, 0L);
        if (is_s3() && status() == 403) return false; // as for GET, but with no body to say so
        if (!verdict) return verdict.error();
        return *verdict == Verdict::done;
    }

    Result<void> put(Shelf shelf, const Digest& name, Bytes content) override {
        most_ = longest_complaint;
        set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(content.size()));
        set(CURLOPT_POSTFIELDS, content.empty() ? "" : text_of(content).data());
        set(CURLOPT_CUSTOMREQUEST, "PUT");
        set(CURLOPT_TIMEOUT_MS, 0L);
        GALLEY_LET(const Verdict verdict,
                   exchange(shelf, name, true, shelf == Shelf::blobs ? name : sha256(content)));
        return verdict == Verdict::deferred ? await_entry(shelf, name) : Result<void>();
    }

private:
    void set(CURLoption option, auto value) const { curl_.set(handle_, option, value); }
    [[nodiscard]] long patience() const { return static_cast<long>(url_.patience.count()); }
    [[nodiscard]] bool is_s3() const { return url_.kind == CacheUrl::Kind::s3; }

    [[nodiscard]] long status() const {
        long status = 0;
        curl_.get(handle_, CURLINFO_RESPONSE_CODE, &status);
        return status;
    }

    void take_credentials() {
        const auto variable = [&](const char* of_s3, const char* of_http) {
            std::string value = environment_variable(is_s3() ? of_s3 : of_http);
            // A file's last line feed often comes along, and would end a header.
            std::erase_if(value, [](char c) { return c == '\n' || c == '\r'; });
            return value;
        };
        const std::string user = variable("AWS_ACCESS_KEY_ID", "GALLEY_CACHE_USER");
        const std::string password = variable("AWS_SECRET_ACCESS_KEY", "GALLEY_CACHE_PASSWORD");
        const std::string token = variable("AWS_SESSION_TOKEN", "GALLEY_CACHE_TOKEN");
        if (!token.empty())
            token_header_ =
                concat(is_s3() ? "x-amz-security-token: " : "Authorization: Bearer ", token);
        if (user.empty()) return;
        set(CURLOPT_USERNAME, user.c_str());
        set(CURLOPT_PASSWORD, password.c_str());
        if (is_s3()) set(CURLOPT_AWS_SIGV4, concat("aws:amz:", url_.region, ":s3").c_str());
    }

    static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t size, void* user) {
        HttpShelves& self = *static_cast<HttpShelves*>(user);
        const bool is_entry = self.status() == 200 && !self.is_putting_;
        const std::uint64_t room = (is_entry ? self.most_ : longest_complaint) - self.body_.size();
        self.has_overflowed_ = is_entry && size > room;
        if (self.has_overflowed_) return 0;
        if (is_entry && self.body_.empty()) {
            curl_off_t length = 0;
            self.curl_.get(self.handle_, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
            if (length > 0) self.body_.reserve(std::min(static_cast<std::uint64_t>(length), room));
        }
        // As bytes, since characters would be converted one by one.
        ByteWriter(self.body_).raw(bytes_of(std::string_view(data, size).substr(0, room)));
        return size;
    }

    static int on_progress(void* user, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
        return static_cast<HttpShelves*>(user)->stop_ ? 1 : 0;
    }

    CURLcode perform(const Digest& content_hash) {
        curl_slist* headers = nullptr;
        const auto add = [&](const std::string& line) {
            headers = curl_.append(headers, line.c_str());
        };
        if (!token_header_.empty()) add(token_header_);
        if (is_s3()) add("x-amz-content-sha256: " + content_hash.hex());
        // Without this a server may compress as it likes (RFC 9110, 12.5.3). S3 never does.
        if (!is_s3()) add("Accept-Encoding: identity");
        if (is_putting_) add("Content-Type: application/octet-stream");
        set(CURLOPT_HTTPHEADER, headers);
        body_.clear();
        complaint_.front() = '\0';
        has_overflowed_ = false;
        const CURLcode code = curl_.perform(handle_);
        curl_.free_list(headers);
        return code;
    }

    /// Gives `done`, `deferred` or `absent`.
    Result<Verdict> exchange(Shelf shelf, const Digest& name, bool is_put,
                             const Digest& content_hash) {
        is_putting_ = is_put;
        set(CURLOPT_URL, concat(url_.root, '/', folder_of(shelf), '/', name.hex()).c_str());
        for (int attempt = 1;; ++attempt) {
            const CURLcode code = perform(content_hash);
            if (has_overflowed_)
                return Error{ErrorCode::limit, "an entry is larger than it should be"};

            // A server may refuse an upload in its middle, and hang up.
            const HttpAnswer answer = {status(), is_put, is_s3(), text_of(body_)};
            const bool has_answered = code == CURLE_OK || (is_put && answer.status >= 400);
            const Verdict verdict = has_answered                 ? answer.verdict()
                                    : is_broken_connection(code) ? Verdict::passing
                                                                 : Verdict::refused;
            if (verdict == Verdict::done || verdict == Verdict::deferred ||
                verdict == Verdict::absent) {
                return verdict;
            }
            if (verdict != Verdict::passing || attempt == attempts || stop_) {
                if (!has_answered) return Error{ErrorCode::io, complaint(code)};
                return Error{verdict == Verdict::too_large ? ErrorCode::limit
                                                           : ErrorCode::unsupported,
                             "it answered with " + answer.text()};
            }
            pause_after(attempt);
        }
    }

    /// A record must not overtake its blobs, and a shard must know that its work has been kept.
    Result<void> await_entry(Shelf shelf, const Digest& name) {
        for (int attempt = 1;; ++attempt) {
            GALLEY_LET(const bool is_there, has(shelf, name));
            if (is_there) return {};
            if (attempt == attempts || stop_) {
                return Error{ErrorCode::unsupported,
                             "it answered with status 202, and then did not have the entry"};
            }
            pause_after(attempt);
        }
    }

    /// At random, or all threads of all machines would come back at once.
    void pause_after(int attempt) {
        const milliseconds longest = first_pause * (1 << attempt);
        std::this_thread::sleep_for(longest / 2 + longest / 2 * (dice_() % 64) / 64);
    }

    [[nodiscard]] std::string complaint(CURLcode code) const {
        return complaint_.front() != '\0' ? complaint_.data() : curl_.describe(code);
    }

    const CurlLibrary& curl_;
    CURL* handle_;
    CacheUrl url_;
    const std::atomic<bool>& stop_;
    std::string token_header_;
    std::minstd_rand dice_{std::random_device()()};

    // Of the current request.
    bool is_putting_ = false;
    std::uint64_t most_ = 0;
    Buffer body_;
    bool has_overflowed_ = false;
    std::array<char, CURL_ERROR_SIZE> complaint_ = {};
};

} // namespace

Result<std::unique_ptr<Shelves>> open_http_shelves(const CacheUrl& url,
                                                   const std::atomic<bool>& stop) {
    const Result<CurlLibrary>& curl = curl_library();
    if (!curl) return curl.error();
    CURL* const handle = curl->open();
    if (handle == nullptr) return Error{ErrorCode::io, "libcurl cannot make a request"};
    return std::make_unique<HttpShelves>(*curl, handle, url, stop);
}

} // namespace galley
