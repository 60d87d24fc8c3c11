#include <galley/http/http_transport.h>

#include <galley/core/text.h>

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <mutex>

namespace galley {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

template <auto Release>
struct Releaser {
    void operator()(auto* handle) const { Release(handle); }
};

template <class T, auto Release>
using Owned = std::unique_ptr<T, Releaser<Release>>;

using Url = Owned<CURLU, curl_url_cleanup>;

std::string part_of(const Url& url, CURLUPart part) {
    char* text = nullptr;
    if (curl_url_get(url.get(), part, &text, 0) != CURLUE_OK) return {};
    return Owned<char, curl_free>(text).get();
}

/// Without password or query, which may be secret.
std::string shown(const Url& url) {
    const Url plain(curl_url_dup(url.get()));
    for (const CURLUPart part : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY})
        curl_url_set(plain.get(), part, nullptr, 0);
    return part_of(plain, CURLUPART_URL);
}

/// libcurl counts these.
struct Library {
    Library() = default;
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library() {
        if (is_ready) curl_global_cleanup();
    }

    bool is_ready = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
};

/// Makes one request at a time, and keeps its connection. It uses the multi interface since the
/// easy one lets a silent transfer be cancelled only once a second.
struct Session {
    Owned<CURLM, curl_multi_cleanup> multi{curl_multi_init()};
    Owned<CURL, curl_easy_cleanup> easy{curl_easy_init()};
    std::array<char, CURL_ERROR_SIZE> message = {};
};

Error refusal(long status) {
    const std::string message = concat("the server answered with status ", status);
    if (status == 404 || status == 410) return {ErrorCode::not_found, message};
    if (status == 416) return {ErrorCode::invalid, "the server's file is too short"};
    const bool may_pass = status >= 500 || status == 408 || status == 429;
    return {may_pass ? ErrorCode::io : ErrorCode::unsupported, message};
}

/// One request and its answer.
class Transfer {
public:
    Transfer(Session& session, Receiver& receiver) : session_(session), receiver_(receiver) {}

    Result<void> run(const std::string& url, std::uint64_t offset, milliseconds stall_timeout) {
        CURL* easy = session_.easy.get();
        curl_easy_setopt(easy, CURLOPT_URL, url.c_str());
        curl_easy_setopt(easy, CURLOPT_RANGE, offset == 0 ? nullptr : concat(offset, '-').c_str());
        curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, &Transfer::on_body);
        curl_easy_setopt(easy, CURLOPT_WRITEDATA, this);
        session_.message[0] = '\0';
        if (curl_multi_add_handle(session_.multi.get(), easy) != CURLM_OK) return out_of_order();
        Result<void> outcome = pump(stall_timeout);
        curl_multi_remove_handle(session_.multi.get(), easy);
        return outcome;
    }

private:
    static Error out_of_order() { return {ErrorCode::io, "libcurl cannot make the request"}; }

    static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t size, void* self) {
        return static_cast<Transfer*>(self)->take(bytes_of({data, size})) ? size : 0;
    }

    bool take(Bytes bytes) {
        if (!offset_) {
            const Result<std::uint64_t> start = start_of_body();
            if (!start) {
                fault_ = start.error();
                return false;
            }
            offset_ = *start;
        }
        receiver_.receive(*offset_, bytes);
        *offset_ += bytes.size();
        last_heard_ = Clock::now();
        return is_wanted();
    }

    bool is_wanted() {
        if (!fault_ && !receiver_.wants_more())
            fault_ = Error{ErrorCode::cancelled, "the request was cancelled"};
        return !fault_;
    }

    /// A server may ignore the range that was asked for, or send another.
    [[nodiscard]] Result<std::uint64_t> start_of_body() const {
        long status = 0;
        curl_easy_getinfo(session_.easy.get(), CURLINFO_RESPONSE_CODE, &status);
        std::uint64_t start = 0;
        if (status == 200) return start;
        if (status != 206) return refusal(status);
        curl_header* range = nullptr;
        if (curl_easy_header(session_.easy.get(), "Content-Range", 0, CURLH_HEADER, -1, &range) ==
            CURLHE_OK) {
            const std::string text = ascii_lower(range->value);
            if (text.starts_with("bytes ") &&
                std::from_chars(&text[6], text.data() + text.size(), start).ec == std::errc())
                return start;
        }
        return Error{ErrorCode::invalid, "the server sent a part of the file without saying which"};
    }

    Result<void> pump(milliseconds stall_timeout) {
        constexpr int poll_milliseconds = 50;
        CURLM* multi = session_.multi.get();
        while (is_wanted()) {
            int count = 0;
            if (curl_multi_perform(multi, &count) != CURLM_OK) return out_of_order();
            if (fault_) break;
            if (const CURLMsg* done = curl_multi_info_read(multi, &count))
                return verdict(done->data.result);
            if (std::chrono::floor<milliseconds>(Clock::now() - last_heard_) > stall_timeout)
                return Error{ErrorCode::io, "timed out waiting for the server"};
            if (curl_multi_poll(multi, nullptr, 0, poll_milliseconds, nullptr) != CURLM_OK)
                return out_of_order();
        }
        return *fault_;
    }

    [[nodiscard]] Result<void> verdict(CURLcode code) const {
        if (code == CURLE_OK) {
            GALLEY_TRY(start_of_body()); // a refusal may have no body
            return {};
        }
        const bool will_recur =
            code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE ||
            code == CURLE_UNSUPPORTED_PROTOCOL || code == CURLE_TOO_MANY_REDIRECTS;
        return Error{will_recur ? ErrorCode::unsupported : ErrorCode::io,
                     session_.message[0] != '\0' ? session_.message.data()
                                                 : curl_easy_strerror(code)};
    }

    Session& session_;
    Receiver& receiver_;
    std::optional<std::uint64_t> offset_;
    std::optional<Error> fault_;
    Clock::time_point last_heard_ = Clock::now();
};

class HttpTransport final : public Transport {
public:
    explicit HttpTransport(HttpOptions options) : options_(std::move(options)) {}

    Result<void> start(const std::string& url) {
        if (!library_.is_ready) return Error{ErrorCode::io, "libcurl cannot start"};
        if (curl_url_set(folder_.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK)
            scheme_ = part_of(folder_, CURLUPART_SCHEME);
        if (scheme_ != "http" && scheme_ != "https")
            return Error{ErrorCode::invalid, "the remote's address is no http:// or https:// URL"};
        for (const std::string& header : options_.headers) {
            if (header.find_first_of("\r\n") != std::string::npos)
                return Error{ErrorCode::invalid, "an HTTP header may not hold a line break"};
            headers_.reset(curl_slist_append(headers_.release(), header.c_str()));
        }
        return {};
    }

    [[nodiscard]] Result<void> get(std::string_view name, std::uint64_t offset,
                                   Receiver& receiver) const override {
        const Url url = url_of(name);
        GALLEY_LET(std::unique_ptr<Session> session, take_session());
        const Result<void> outcome =
            Transfer(*session, receiver)
                .run(part_of(url, CURLUPART_URL), offset, options_.stall_timeout);
        const std::lock_guard lock(mutex_);
        idle_.push_back(std::move(session));
        if (outcome) return {};
        return Error{outcome.error().code, concat(shown(url), ": ", outcome.error().message)};
    }

private:
    [[nodiscard]] Url url_of(std::string_view name) const {
        Url url(curl_url_dup(folder_.get()));
        std::string path = part_of(url, CURLUPART_PATH);
        if (!path.ends_with('/')) path += '/';
        const Owned<char, curl_free> escaped(
            curl_easy_escape(nullptr, std::string(name).c_str(), 0));
        if (escaped) path += escaped.get();
        curl_url_set(url.get(), CURLUPART_PATH, path.c_str(), 0);
        return url;
    }

    [[nodiscard]] Result<std::unique_ptr<Session>> take_session() const {
        if (const std::lock_guard lock(mutex_); !idle_.empty()) {
            std::unique_ptr<Session> session = std::move(idle_.back());
            idle_.pop_back();
            return session;
        }
        auto session = std::make_unique<Session>();
        if (session->multi && session->easy && configure(*session)) return session;
        return Error{ErrorCode::unsupported, "libcurl does not take the transport's options"};
    }

    [[nodiscard]] bool configure(Session& session) const {
        bool ok = true;
        const auto set = [&](CURLoption option, auto value) {
            ok = curl_easy_setopt(session.easy.get(), option, value) == CURLE_OK && ok;
        };
        set(CURLOPT_PROTOCOLS_STR, scheme_ == "https" ? "https" : "http,https");
        set(CURLOPT_FOLLOWLOCATION, 1L);
        set(CURLOPT_MAXREDIRS, 5L);
        set(CURLOPT_NOSIGNAL, 1L);
        set(CURLOPT_QUICK_EXIT, 1L); // or cancelling would wait for a name server that is silent
        const milliseconds longest(INT32_MAX); // what libcurl takes on every system
        set(CURLOPT_CONNECTTIMEOUT_MS,
            static_cast<long>(std::min(options_.connect_timeout, longest).count()));
        set(CURLOPT_BUFFERSIZE, 256L << 10);
        set(CURLOPT_USERAGENT, "galley");
        set(CURLOPT_HTTPHEADER, headers_.get());
        set(CURLOPT_ERRORBUFFER, session.message.data());
        if (!options_.ca_file.empty()) set(CURLOPT_CAINFO, options_.ca_file.c_str());
        if (options_.proxy) set(CURLOPT_PROXY, options_.proxy->c_str());
        return ok;
    }

    Library library_;
    HttpOptions options_;
    Url folder_{curl_url()};
    std::string scheme_;
    Owned<curl_slist, curl_slist_free_all> headers_;
    mutable std::mutex mutex_;
    mutable std::vector<std::unique_ptr<Session>> idle_;
};

} // namespace

Result<std::shared_ptr<const Transport>> http_transport(const std::string& url,
                                                        HttpOptions options) {
    auto transport = std::make_shared<HttpTransport>(std::move(options));
    GALLEY_TRY(transport->start(url));
    return transport;
}

} // namespace galley
