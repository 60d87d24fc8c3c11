#pragma once

#include <galley/core/result.h>

#include <string_view>
#include <vector>

namespace galley {

/// Writes one XML document in UTF-8, which `XmlDocument` reads back as it was given.
///
///     XmlWriter out;
///     out.open("Prefab").attribute("Name", "buoy");
///     out.open("Children").close();
///     GALLEY_LET(const std::string text, out.close().finish());
///
/// Each node has its own line, indented by two spaces a level, except inside an element that has
/// text. The first call that would not give well-formed XML is the error of `finish`, which names
/// the place, as in `/Prefab/GameObject`; calls after it do nothing.
class XmlWriter {
public:
    /// Starts an element.
    XmlWriter& open(std::string_view name);

    /// Adds an attribute to the element just opened, before any of its content.
    XmlWriter& attribute(std::string_view name, std::string_view value);

    /// Adds text to the open element. White space alone starts with a reference, so that a reader
    /// does not take it for layout.
    XmlWriter& text(std::string_view text);

    /// For a formatter: white space as it is, for a node that `is_space`. It counts as text, even
    /// if it is empty.
    XmlWriter& space(std::string_view space);

    /// Adds text as a CDATA section, or as several where one cannot hold it.
    XmlWriter& cdata(std::string_view text);

    /// Writes `<!--text-->`. XML allows no `--` in it, and no `-` at its end.
    XmlWriter& comment(std::string_view text);

    /// Writes `<?target text?>`.
    XmlWriter& instruction(std::string_view target, std::string_view text = {});

    /// Writes `<!DOCTYPE text>`, before the root.
    XmlWriter& doctype(std::string_view text);

    /// Ends the innermost open element; as `<name/>` if it has no content.
    XmlWriter& close();

    /// The document, from its XML declaration to its final newline. The root must be closed. The
    /// writer is as new afterwards.
    [[nodiscard]] Result<std::string> finish();

private:
    /// A part of `body_`.
    struct Span {
        std::size_t offset;
        std::size_t size;
    };
    struct OpenElement {
        Span name;
        std::size_t first_break;
        bool has_text; ///< itself, or an element around it
    };
    struct Break {
        std::size_t offset;
        std::size_t depth;
    };

    [[nodiscard]] std::string_view view(Span span) const;
    void fail(std::string_view message);
    [[nodiscard]] bool check_name(std::string_view name, std::string_view what);
    [[nodiscard]] bool check_characters(std::string_view text, std::string_view what);
    void check_attributes();
    void end_start_tag();
    void begin_markup();
    [[nodiscard]] bool begin_text(std::string_view text);

    // Text may come after an element's children, so line breaks are put in only by `finish`.
    std::string body_;
    std::vector<Break> breaks_;
    std::vector<OpenElement> open_;
    std::vector<Span> attribute_names_;
    bool in_start_tag_ = false;
    bool has_root_ = false;
    bool has_doctype_ = false;
    std::optional<Error> error_;
};

} // namespace galley
