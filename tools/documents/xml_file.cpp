#include "documents/xml_file.h"

namespace galley {

Result<XmlDocument> read_xml(Bytes bytes, XmlOptions options) {
    const NestingLimit nesting = {options.max_nesting};
    options.max_nesting = nesting.levels();
    Result<XmlDocument> document = XmlDocument::parse_borrowed(bytes, options);
    // The other limit, that of size, has no place.
    const bool is_too_deep = !document && document.error().code == ErrorCode::limit &&
                             document.error().position != Position();
    if (is_too_deep) return nesting.exceeded_at(document.error().position);
    return document;
}

} // namespace galley
