#include "processors/model/exchange_formats.h"

#include "documents/text_file.h"
#include "processors/model/gltf_container.h"
#include "processors/model/wavefront_text.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {

std::optional<ExchangeFormat> exchange_format_of(Bytes head) {
    constexpr std::size_t head_size = 65536;
    head = head.first(std::min(head.size(), head_size));
    if (text_of(head).starts_with("Kaydara FBX Binary")) return ExchangeFormat::binary_fbx;

    // The head may end within a character, so only its ASCII is looked at.
    const Encoding encoding = encoding_of(head);
    const bool is_wide = encoding == Encoding::utf16_little || encoding == Encoding::utf16_big;
    const std::size_t low = encoding == Encoding::utf16_big ? 1 : 0;
    std::string text;
    for (std::size_t at = 0; at + (is_wide ? 1 : 0) < head.size(); at += is_wide ? 2 : 1) {
        if (head[at + low] >= 0x80 || (is_wide && head[at + 1 - low] != 0)) continue;
        text += static_cast<char>(head[at + low]);
    }
    // Every kind of object file has small numbers in its header. ZBrush ends its text with a zero.
    constexpr std::size_t header_size = 24;
    if (std::ranges::any_of(text.substr(0, header_size), [](char c) { return c < '\t'; })) {
        return std::nullopt;
    }
    if (text.find("FBXHeaderExtension:") != text.npos) return ExchangeFormat::text_fbx;
    if (trimmed(text).starts_with("<?xml") || text.find("<COLLADA") != text.npos) {
        return ExchangeFormat::collada;
    }
    return ExchangeFormat::wavefront;
}

std::string utf8_or_latin1(std::string_view text) {
    if (is_utf8(text)) return std::string(text);
    std::string converted;
    for (const std::uint8_t byte : bytes_of(text)) append_utf8(converted, byte);
    return converted;
}

Result<std::string> decode_legacy_text(Bytes bytes) {
    if (encoding_of(bytes) != Encoding::utf8 || is_utf8(text_of(bytes))) return decode_text(bytes);
    return decode_text(bytes_of(utf8_or_latin1(text_of(bytes))));
}

std::vector<XmlNode> collada_entries(XmlNode root, std::string_view library,
                                     std::string_view entry) {
    std::vector<XmlNode> entries;
    for (const XmlNode list : root.elements()) {
        if (list.name() != library) continue;
        for (const XmlNode item : list.elements()) {
            if (item.name() == entry) entries.push_back(item);
        }
    }
    return entries;
}

std::vector<ColladaImage> collada_images(XmlNode root) {
    std::vector<ColladaImage> images;
    for (const XmlNode image : collada_entries(root, "library_images", "image")) {
        const std::optional<XmlNode> from = image.element("init_from");
        if (!from) continue;
        const XmlNode holder = from->element("ref").value_or(*from); // 1.5 has one more level
        const std::string_view uri = trimmed(holder.text());
        if (uri.empty()) continue;
        const Result<std::string> path = path_of_uri(uri);
        images.push_back({uri, path ? *path : std::string(uri), *holder.children().begin()});
    }
    return images;
}

} // namespace galley
