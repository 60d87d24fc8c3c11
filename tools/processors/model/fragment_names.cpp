#include "processors/model/fragment_names.h"

#include "documents/unicode.h"

#include <galley/core/hash.h>
#include <galley/core/text.h>

#include <unordered_map>

namespace galley {
namespace {

/// Two of these, and what joins them, fit in a file's name.
constexpr std::size_t longest_name = 100;

std::string cleaned(std::string_view text) {
    std::string name = to_nfc(text);
    if (name.size() > longest_name) {
        std::size_t end = longest_name;
        while ((name[end] & 0xC0) == 0x80) --end; // keep characters whole
        name.resize(end);
    }
    name.erase(name.find_last_not_of(' ') + 1);
    name.erase(0, name.find_first_not_of(' '));
    for (char& c : name) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < 0x20 || byte == 0x7F || c == '/' || c == '\\' || c == '#') c = '_';
    }
    if (name == "." || name == "..") name.assign(name.size(), '_');
    return name;
}

std::string with_hash(std::string_view spelling) {
    return concat(cleaned(spelling), '~', sha256(bytes_of(to_nfc(spelling))).hex().substr(0, 4));
}

/// What `part` would like to be called in `round`; empty if it sits that round out.
std::string wish(const PartName& part, std::size_t round) {
    std::string own = cleaned(part.own);
    if (round == 0) return own;
    std::string user = cleaned(part.user);
    if (round == 1) return own.empty() ? user : with_hash(part.own);
    if (round == 2 && user.empty()) return "";
    if (round == 2) return own.empty() ? with_hash(part.user) : concat(own, '~', user);
    // Someone may have given another part this very name, so each further round adds a mark.
    const std::string& stem = own.empty() ? user : own;
    return concat(stem, stem.empty() ? "" : "~", part.index, std::string(round - 3, '~'));
}

} // namespace

void PartName::used_by(std::string_view name) {
    if (!name.empty() && (user.empty() || name < user)) user = name;
}

std::vector<std::string> fragment_names(std::span<const PartName> parts) {
    std::vector<std::string> names(parts.size());
    std::vector<std::size_t> waiting(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i) waiting[i] = i;

    std::unordered_map<std::string, std::size_t> claims; // of all rounds so far
    for (std::size_t round = 0; !waiting.empty(); ++round) {
        for (const std::size_t i : waiting) {
            names[i] = wish(parts[i], round);
            ++claims[fold_case(names[i])];
        }
        std::erase_if(waiting, [&](std::size_t i) {
            return !names[i].empty() && claims[fold_case(names[i])] == 1;
        });
    }
    return names;
}

} // namespace galley
