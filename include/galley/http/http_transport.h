// The transport for remote bundles that comes with Galley. Link galley::http, which needs libcurl.

#pragma once

#include <galley/runtime/transport.h>

#include <chrono>
#include <memory>

namespace galley {

/// How a server is talked to.
struct HttpOptions {
    std::chrono::milliseconds connect_timeout{10'000};

    /// A transfer during which nothing comes for this long has been cut.
    std::chrono::milliseconds stall_timeout{20'000};

    /// The certificates to trust, as a PEM file. Empty for those that libcurl was built to find,
    /// which may not be on a player's machine.
    std::string ca_file = {};

    /// Nothing for what the environment says (`https_proxy` and so on); empty for no proxy.
    std::optional<std::string> proxy = {};

    /// Sent with each request, as in `Authorization: Bearer …`.
    std::vector<std::string> headers = {};
};

/// Fetches from the folder at `url`, which is `http://` or `https://`; its query, if it has one, is
/// sent with each file. Certificates are always verified, and if `url` is HTTPS then so is
/// any redirect. Connections are kept for the next request. Uses no network yet.
[[nodiscard]] Result<std::shared_ptr<const Transport>> http_transport(const std::string& url,
                                                                      HttpOptions options = {});

} // namespace galley
