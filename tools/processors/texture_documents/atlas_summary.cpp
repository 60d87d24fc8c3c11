#include "processors/texture_documents/atlas_summary.h"

#include <galley/formats/atlas.h>

namespace galley {

Result<DataNode> describe_atlas(Bytes payload) {
    GALLEY_LET(const AtlasView atlas, AtlasView::open(payload));
    DataNode facts = DataNode::object(
        {{"texture", atlas.texture()}, {"width", atlas.width()}, {"height", atlas.height()}});
    DataNode& sprites = facts.set("sprites", DataNode::array());
    for (std::size_t i = 0; i < atlas.sprite_count(); ++i) {
        const Sprite sprite = atlas.sprite(i);
        sprites.push_back(DataNode::object({{"name", sprite.name},
                                            {"x", sprite.x},
                                            {"y", sprite.y},
                                            {"width", sprite.width},
                                            {"height", sprite.height},
                                            {"offset_x", sprite.offset_x},
                                            {"offset_y", sprite.offset_y},
                                            {"original_width", sprite.original_width},
                                            {"original_height", sprite.original_height}}));
    }
    return facts;
}

} // namespace galley
