#include <galley_internal/formats/cooked_file.h>

#include <galley/core/text.h>
#include <galley/formats/catalog.h>
#include <galley_internal/core/uri.h>

#include <algorithm>

namespace galley {
namespace {

constexpr std::string_view suffix = ".cooked";
constexpr std::size_t header_size = 71;
constexpr std::size_t longest_name = 255 - suffix.size();

/// Whether Windows takes `name` for a device, whatever its extension.
bool is_device_name(std::string_view name) {
    if (name.size() < 3) return false;
    if (const int first = name[0] | 0x20;
        first != 'a' && first != 'c' && first != 'l' && first != 'n' && first != 'p') {
        return false;
    }
    name = name.substr(0, name.find('.'));
    name = name.substr(0, name.find_last_not_of(' ') + 1);
    if (name.size() < 3 || name.size() > 7) return false;
    const std::string stem = ascii_lower(name);
    if (stem.starts_with("com") || stem.starts_with("lpt")) {
        const std::string_view port = std::string_view(stem).substr(3);
        return (port.size() == 1 && port[0] >= '0' && port[0] <= '9') || port == "\xC2\xB9" ||
               port == "\xC2\xB2" || port == "\xC2\xB3";
    }
    return stem == "con" || stem == "prn" || stem == "aux" || stem == "nul" || stem == "conin$" ||
           stem == "conout$";
}

bool is_forbidden(char c) {
    static constexpr auto table = [] {
        std::array<bool, 256> forbidden = {};
        std::fill_n(forbidden.begin(), 0x20, true);
        for (const char each : std::string_view("<>:\"\\|?*%"))
            forbidden[std::uint8_t(each)] = true;
        return forbidden;
    }();
    return table[static_cast<std::uint8_t>(c)];
}

/// Whether Windows could have given it to a neighbour as its short name, such as `TEXTUR~1`.
bool is_short_name(std::string_view name) {
    constexpr std::size_t longest = std::string_view("TEXTUR~1.COO").size();
    const std::size_t tilde = name.size() <= longest ? name.rfind('~') : name.npos;
    if (tilde == name.npos || tilde + 1 == name.size()) return false;
    return name[tilde + 1] >= '0' && name[tilde + 1] <= '9';
}

/// Whether a folder of this name would lose its last character, or stand where another must.
bool has_bad_ending(std::string_view folder) {
    if (folder.ends_with('.') || folder.ends_with(' ') || is_short_name(folder)) return true;
    if (folder.find('.') == folder.npos) return false;
    const std::string lower = ascii_lower(folder);
    return lower.ends_with(suffix) || lower == catalog_file_name;
}

void append_escaped(std::string& path, char c) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    const auto byte = static_cast<unsigned char>(c);
    path += {'%', digits[byte >> 4U], digits[byte & 15U]};
}

void append_name(std::string& path, std::string_view name, bool is_folder) {
    const std::size_t start = path.size();
    std::string_view rest = name;
    if (is_device_name(name)) {
        append_escaped(path, name.front());
        rest.remove_prefix(1);
    }
    const bool escape_last = is_folder && has_bad_ending(name);
    if (escape_last) rest.remove_suffix(1);
    for (;;) {
        const auto plain = std::size_t(std::ranges::find_if(rest, is_forbidden) - rest.begin());
        path += rest.substr(0, plain);
        if (plain == rest.size()) break;
        append_escaped(path, rest[plain]);
        rest.remove_prefix(plain + 1);
    }
    if (escape_last) append_escaped(path, name.back());
    if (name.empty()) path += '%';
    if (path.size() - start > longest_name) {
        std::size_t kept = start + longest_name / 2;
        while ((path[kept] & 0xC0) == 0x80 && kept > start) --kept; // keep characters whole
        path.resize(kept);
        path += concat("%~", sha256(bytes_of(name)).hex().substr(0, 32));
    }
}

} // namespace

std::array<std::uint8_t, payload_offset> encode(const CookedHeader& header) {
    std::array<std::uint8_t, payload_offset> bytes = {};
    store(bytes.data(), header.type.code);
    store(bytes.data() + 3, header.type.version);
    store(bytes.data() + 5, header.processor_version);
    store(bytes.data() + 7, header.type.signature);
    store(bytes.data() + 39, header.hash);
    return bytes;
}

Result<CookedFile> CookedFile::open(Bytes file) {
    if (file.size() < payload_offset) {
        return Error{ErrorCode::invalid,
                     concat("not a cooked file: it has only ", counted(file.size(), "byte"))};
    }
    const Bytes padding = file.subspan(header_size, payload_offset - header_size);
    if (std::ranges::any_of(padding, [](std::uint8_t byte) { return byte != 0; })) {
        return Error{ErrorCode::invalid, "not a cooked file: its header does not end in zeros"};
    }
    const std::uint8_t* at = file.data();
    const AssetType type = {load<TypeCode>(at), load<std::uint16_t>(at + 3), load<Digest>(at + 7)};
    return CookedFile{{type, load<std::uint16_t>(at + 5), load<Digest>(at + 39)},
                      file.subspan(payload_offset)};
}

std::string cooked_file_name(std::string_view last_part) {
    std::string name;
    name.reserve(last_part.size() + suffix.size());
    append_name(name, last_part, false);
    name += suffix;
    return name;
}

std::string cooked_path(std::string_view address) {
    assert(address.starts_with(AssetUri::scheme));
    address.remove_prefix(AssetUri::scheme.size());
    std::string path;
    path.reserve(address.size() + suffix.size());
    for (std::size_t slash = address.find('/'); slash != address.npos; slash = address.find('/')) {
        append_name(path, address.substr(0, slash), true);
        path += '/';
        address.remove_prefix(slash + 1);
    }
    append_name(path, address, false);
    path += suffix;
    return path;
}

} // namespace galley
