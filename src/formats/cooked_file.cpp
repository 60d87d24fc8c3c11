#include <galley/formats/cooked_file.h>

#include <galley/core/text.h>
#include <galley/core/uri.h>
#include <galley/formats/catalog.h>

#include <algorithm>

namespace galley {
namespace {

constexpr std::string_view suffix = ".cooked";
constexpr std::size_t header_size = 71;
constexpr std::size_t longest_name = 255 - suffix.size();

/// Whether Windows takes `name` for a device, whatever its extension.
bool is_device_name(std::string_view name) {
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
    return static_cast<unsigned char>(c) < 0x20 || c == '<' || c == '>' || c == ':' || c == '"' ||
           c == '\\' || c == '|' || c == '?' || c == '*' || c == '%';
}

/// Whether a folder of this name would lose its last character, or stand where a file must.
bool has_bad_ending(std::string_view folder) {
    if (folder.ends_with('.') || folder.ends_with(' ')) return true;
    if (folder.find('.') == folder.npos) return false;
    const std::string lower = ascii_lower(folder);
    return lower.ends_with(suffix) || lower == catalog_file_name;
}

void append_name(std::string& path, std::string_view name, bool is_folder) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    const std::size_t start = path.size();
    const bool escape_first = is_device_name(name);
    const bool escape_last = is_folder && has_bad_ending(name);
    for (std::size_t i = 0; i < name.size(); ++i) {
        const auto byte = static_cast<unsigned char>(name[i]);
        if (is_forbidden(name[i]) || (i == 0 && escape_first) ||
            (i + 1 == name.size() && escape_last)) {
            path += {'%', digits[byte >> 4U], digits[byte & 15U]};
        } else {
            path += name[i];
        }
    }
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
