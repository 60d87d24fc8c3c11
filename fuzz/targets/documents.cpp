// XML, JSON, and levels as text. What is accepted must also survive being written and read again.

#include "target.h"

#include "documents/canonical.h"
#include "documents/json.h"

#include <galley/data/xml.h>
#include <galley/scene/components.h>
#include <galley/scene/instancing.h>
#include <galley/scene/scene_text.h>

namespace galley::fuzz {
namespace {

void walk(XmlRange<XmlNode> nodes, XmlLocator& locator) {
    for (const XmlNode node : nodes) {
        look(node.name(), node.text(), node.is_space(), node.elements().count());
        require(locator.position(node).line > 0);
        for (const XmlAttribute attribute : node.attributes()) {
            look(attribute.name(), attribute.value(), locator.spelling(attribute));
            require(locator.position(attribute).line <= locator.value_position(attribute).line);
            require(locator.quote(attribute) == '"' || locator.quote(attribute) == '\'');
        }
        walk(node.children(), locator);
    }
}

bool read_xml_text(Bytes input) {
    const Result<XmlDocument> plain = XmlDocument::parse_borrowed(input);
    const Result<XmlDocument> marked = XmlDocument::parse(input, {.keep_markup = true});
    require(accepted(plain) == accepted(marked));
    if (!plain) return false;
    for (const XmlDocument* document : {&*plain, &*marked}) {
        XmlLocator locator(*document);
        walk(document->children(), locator);
    }
    const Result<std::string> formatted = canonical_xml(input);
    require(accepted(formatted));
    const Result<std::string> again = canonical_xml(bytes_of(*formatted));
    require(again && *again == *formatted);
    return true;
}

bool read_json_text(Bytes input) {
    const Result<DataNode> tree = read_json(input);
    if (!accepted(tree)) return false;
    const Result<std::string> formatted = canonical_json(input);
    require(accepted(formatted));
    const Result<DataNode> again = read_json(bytes_of(*formatted));
    require(again && *again == *tree);
    require(accepted(read_json(bytes_of(write_json(*tree)))));
    return true;
}

const TypeRegistry& components() {
    static const TypeRegistry types = [] {
        TypeRegistry made;
        require(accepted(add_builtin_components(made)));
        return made;
    }();
    return types;
}

/// What every instance stands for.
Result<PrefabView> find_prefab(std::string_view /*address*/) {
    static const Buffer payload = [] {
        World world;
        const Entity top = world.create("cargo");
        const Entity lantern = world.create("lantern", top);
        world.add<Transform>(top);
        world.add<MeshNode>(top).joints = {lantern};
        world.add<Light>(lantern);
        return *bake(world, {.top = top, .key_of = [&](Entity each) { return world.name(each); }});
    }();
    return PrefabView::open(payload);
}

/// Loads a prefab or a level, and saves it.
Result<std::string> resave(Bytes xml, bool is_prefab, bool& has_loaded) {
    const TextOptions options = {.find_prefab = find_prefab, .source_paths = true};
    World world;
    Entity top;
    const auto load = [&]() -> Result<void> {
        if (!is_prefab) return load_level(world, xml, components(), options);
        GALLEY_LET(top, load_prefab(world, xml, components(), options));
        return {};
    };
    const Result<void> loaded = load();
    has_loaded = accepted(loaded);
    if (!has_loaded) {
        require(world.size() == 0);
        return loaded.error();
    }
    if (const Result<Buffer> baked = bake(world, {.top = top}))
        require(accepted(SceneView::open(*baked)));
    return is_prefab ? save_prefab(world, top, options) : save_level(world, options);
}

bool read_level_text(Bytes input) {
    const bool is_prefab = text_of(input).find("<Prefab") != std::string_view::npos;
    bool has_loaded = false;
    if (const Result<std::string> saved = resave(input, is_prefab, has_loaded)) {
        const Result<std::string> again = resave(bytes_of(*saved), is_prefab, has_loaded);
        require(again && *again == *saved);
    }
    return has_loaded;
}

} // namespace

const Target xml_target = {"xml", read_xml_text};
const Target json_target = {"json", read_json_text, mutate_text};
const Target level_target = {"level", read_level_text, mutate_text};

} // namespace galley::fuzz
