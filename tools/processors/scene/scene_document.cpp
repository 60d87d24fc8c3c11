#include "processors/scene/scene_document.h"

#include "documents/json.h"
#include "documents/xml_file.h"
#include "processors/data/written_paths.h"
#include "processors/scene/syngine_paths.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

void skip_spaces(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

/// Passes over what `text` starts with, if that is `open`, up to and including `close`.
bool skip(std::string_view& text, std::string_view open, std::string_view close = {}) {
    if (!text.starts_with(open)) return false;
    const std::size_t end = text.find(close, open.size());
    text.remove_prefix(end == text.npos ? text.size() : end + close.size());
    return true;
}

Result<void> list_components(DataNode& owner, std::string_view key, const TypeRegistry& types,
                             PathLister& lister) {
    DataNode* components = owner.find(key);
    if (!components) return {};
    for (DataNode& component : components->items()) {
        const std::optional<DataNode> name = component.remove(type_key_of(component));
        if (const TypeInfo* type = name ? types.find(name->as_string().value_or("")) : nullptr)
            GALLEY_TRY(lister.add_all(*type, component));
    }
    return {};
}

} // namespace

Result<SceneDocument> read_scene_document(Bytes source, SceneKind kind, TypeFinder find_type,
                                          SourceLimits limits) {
    const DocumentSyntax syntax = syntax_of(source).value_or(DocumentSyntax::xml);
    if (syntax == DocumentSyntax::json) {
        GALLEY_LET(DataNode root, read_json(source, {limits.document_nesting}));
        return SceneDocument{{kind, std::move(root)}, syntax};
    }
    if (syntax != DocumentSyntax::xml) {
        return Error{ErrorCode::invalid,
                     concat("this looks like ", name_of(syntax), ", and must be XML or JSON\n",
                            "if it is another engine's file, set processor = \"raw\" for it"),
                     {1, 1}};
    }

    GALLEY_LET(const XmlDocument xml, read_xml(source, {.max_nesting = limits.document_nesting}));
    GALLEY_LET(SceneTree tree, read_scene_xml(xml, find_type));
    if (tree.kind == kind) return SceneDocument{std::move(tree), syntax};
    return Error{ErrorCode::invalid,
                 kind == SceneKind::level ? "this is a <Prefab>; rename the file to .prefab"
                                          : "this is a <Level>; rename the file to .level",
                 tree.root.position()};
}

bool starts_as_prefab(Bytes head) {
    // All that is looked for is ASCII, which every encoding of XML spells the same but for zeros.
    std::string ascii;
    for (const std::uint8_t byte : head) {
        if (byte != 0 && byte < 0x80) ascii += static_cast<char>(byte);
    }
    std::string_view text = ascii;
    do {
        skip_spaces(text);
    } while (skip(text, "<?", "?>") || skip(text, "<!--", "-->") || skip(text, "<<<<<<<", "\n"));
    if (!skip(text, "<!DOCTYPE") && !skip(text, "<")) return false;
    skip_spaces(text);
    return skip(text, "Prefab") && text.find_first_of(" \t\r\n/>[") == 0;
}

bool is_no_scene(Bytes head) {
    const std::optional<DocumentSyntax> syntax = syntax_of(head);
    return syntax != DocumentSyntax::xml && syntax != DocumentSyntax::json;
}

Result<std::vector<WrittenPath>> list_scene_paths(SceneDocument document, Bytes source,
                                                  const TypeRegistry& types) {
    std::vector<WrittenPath> paths;
    if (document.syntax == DocumentSyntax::xml) {
        GALLEY_LET(paths, list_syngine_paths(document.tree, source));
    }

    PathLister lister;
    DataNode& root = document.tree.root;
    Result<void> listed = list_components(root, "settings", types, lister);
    for_each_part(document.tree, [&](DataNode& part) {
        if (const DataNode* prefab = part.find("prefab"); prefab && prefab->as_string())
            lister.add(*prefab->as_string(), prefab->position());
        if (listed) listed = list_components(part, "components", types, lister);
    });
    GALLEY_TRY(std::move(listed));
    if (const DataNode* preload = root.find("preload"))
        GALLEY_TRY(lister.add_all(type_of<std::vector<AssetRef<void>>>(), *preload));
    GALLEY_LET(const auto named, std::move(lister).finish(source, document.syntax));
    paths.insert(paths.end(), named.begin(), named.end());
    std::ranges::stable_sort(paths, {}, [](const WrittenPath& written) {
        return std::pair(written.position.line, written.position.column);
    });
    return paths;
}

} // namespace galley
