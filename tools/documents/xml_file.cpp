#include "documents/xml_file.h"

#include "documents/text_file.h"

namespace galley {

Result<XmlDocument> read_xml(Bytes bytes, XmlOptions options) {
    GALLEY_TRY(check_not_lfs_pointer(bytes));
    Result<XmlDocument> document = XmlDocument::parse_borrowed(bytes, options);
    if (document) return document;
    const Result<std::string> text = decode_text(bytes); // fails for Latin-1
    GALLEY_TRY(check_no_conflict_marker(text ? *text : text_of(bytes)));
    return document;
}

} // namespace galley
