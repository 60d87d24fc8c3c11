// What can be told of FBX, OBJ and COLLADA files without Assimp, which only the worker has.

#pragma once

#include <galley/data/xml.h>

namespace galley {

/// The formats that `assimp_handler` takes.
enum class ExchangeFormat : std::uint8_t { binary_fbx, text_fbx, collada, wavefront };

/// By the first 64 KiB, whatever the file is called. Text that is nothing else counts as OBJ or
/// MTL. Nothing for other bytes, such as those of a compiler's object file.
[[nodiscard]] std::optional<ExchangeFormat> exchange_format_of(Bytes head);

/// `text` itself if it is UTF-8. These formats name no encoding, so anything else counts as
/// Latin-1.
[[nodiscard]] std::string utf8_or_latin1(std::string_view text);

/// `decode_text`, with that leniency.
[[nodiscard]] Result<std::string> decode_legacy_text(Bytes bytes);

/// The elements of a COLLADA document's libraries, such as each `image` of `library_images`.
[[nodiscard]] std::vector<XmlNode> collada_entries(XmlNode root, std::string_view library,
                                                   std::string_view entry);

/// Where such a document names the file of an image.
struct ColladaImage {
    std::string_view uri; ///< without the space around it
    std::string path;     ///< what that means
    XmlNode text;
};

/// Each image that is a file.
[[nodiscard]] std::vector<ColladaImage> collada_images(XmlNode root);

} // namespace galley
