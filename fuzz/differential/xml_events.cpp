// The side of xml_fuzz.py that runs Galley. Its input is documents, each in hexadecimal on a line.
// For each it prints two lines: what is read without `keep_markup`, and with it.

#include <galley/core/text.h>
#include <galley/data/xml.h>

#include <charconv>
#include <iostream>

namespace galley {
namespace {

std::string hex(std::string_view text) {
    std::string digits;
    for (const std::uint8_t byte : bytes_of(text)) {
        digits += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    }
    return digits;
}

void print(XmlNode node, XmlLocator& locator, std::string& out) {
    if (node.kind() == XmlKind::doctype) return;
    if (!node.is_element()) {
        out += concat("etcmi"[int(node.kind())], hex(node.name()), ':', hex(node.text()), ' ');
        return;
    }
    const Position place = locator.position(node);
    out += concat('<', hex(node.name()), '@', place.line, ':', place.column, ' ');
    for (const XmlAttribute attribute : node.attributes()) {
        out += concat(hex(attribute.name()), '=', hex(attribute.value()), ' ');
    }
    for (const XmlNode child : node.children()) print(child, locator, out);
    out += "> ";
}

std::string events(Bytes file, XmlOptions options) {
    const Result<XmlDocument> document = XmlDocument::parse_borrowed(file, options);
    if (!document) {
        const Error& error = document.error();
        if (error.position.line == 0 || !is_utf8(error.message)) return "a faulty error";
        return error.code == ErrorCode::unsupported ? "unsupported" : "invalid";
    }
    XmlLocator locator(*document);
    std::string out;
    for (const XmlNode node : document->children()) {
        if (!node.is_space()) print(node, locator, out);
    }
    return out;
}

} // namespace
} // namespace galley

int main() {
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);) {
        galley::Buffer file(line.size() / 2); // of just that size, for the address sanitizer
        for (std::size_t i = 0; i < file.size(); ++i) {
            std::from_chars(&line[2 * i], &line[2 * i] + 2, file[i], 16);
        }
        std::cout << galley::events(file, {}) << '\n'
                  << galley::events(file, {.keep_markup = true}) << '\n';
    }
}
