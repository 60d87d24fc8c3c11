#include <galley_internal/core/uri.h>

#include <galley/core/text.h>

namespace galley {
namespace {

/// What is wrong with `path`, or nothing.
std::string_view fault_in(std::string_view path) {
    if (!is_utf8(path) || path.find('\0') != path.npos) return "it is not UTF-8 text";
    for (;;) {
        const std::size_t slash = path.find('/');
        const std::string_view part = path.substr(0, slash);
        if (part.empty()) return "a part of its path is empty";
        if (part == "." || part == "..") return "its path holds '.' or '..'";
        if (slash == path.npos) return {};
        path.remove_prefix(slash + 1);
    }
}

Error refusal(std::string_view text, std::string_view what, std::string_view fault) {
    return {ErrorCode::invalid, concat('\'', text, "' is not ", what, ": ", fault)};
}

} // namespace

bool ContentUri::has_mount(std::string_view text) {
    const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-");
    return end != text.npos && end >= 2 && text[0] >= 'a' && text.substr(end).starts_with(":/");
}

Result<ContentUri> ContentUri::parse(std::string_view text) {
    constexpr std::string_view what = "the URI of a source";
    if (!has_mount(text)) return refusal(text, what, "one looks like game:/folder/file.png");
    if (text.starts_with(AssetUri::scheme)) return refusal(text, what, "it is an asset's address");
    ContentUri uri(text);
    if (const auto fault = fault_in(uri.path()); !fault.empty()) return refusal(text, what, fault);
    return uri;
}

std::string_view ContentUri::mount() const {
    return std::string_view(text_).substr(0, text_.find(':'));
}

std::string_view ContentUri::path() const {
    return std::string_view(text_).substr(text_.find(':') + 2);
}

Result<AssetUri> AssetUri::parse(std::string_view text) {
    constexpr std::string_view what = "an asset's address";
    if (!text.starts_with(scheme)) return refusal(text, what, "one looks like assets:/Game/Name");
    AssetUri uri(text);
    if (const auto fault = fault_in(uri.path()); !fault.empty()) return refusal(text, what, fault);
    if (text.find('#') + 1 == text.size()) return refusal(text, what, "nothing follows the '#'");
    if (!is_utf8(uri.fragment())) return refusal(text, what, "it is not UTF-8 text");
    return uri;
}

std::string_view AssetUri::path() const {
    return std::string_view(text_).substr(0, text_.find('#')).substr(scheme.size());
}

std::string_view AssetUri::fragment() const {
    const std::size_t mark = text_.find('#');
    return mark == text_.npos ? std::string_view() : std::string_view(text_).substr(mark + 1);
}

} // namespace galley
