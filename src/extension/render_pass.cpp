#include <galley/extension/render_pass.h>

#include <galley_internal/extension/crossing.h>

namespace galley::extension {

using abi::to_c;

Frame::Frame(GalleyFrame& table, const TypeInfo& type, void* pass) : table_(&table) {
    // The program has read them as this very type, so they fit.
    static_cast<void>(from_node(type, *abi::from_c(table.settings(&table)), pass));
}

float Frame::seconds() {
    return table_->seconds(table_);
}

Image Frame::slot(std::string_view key) {
    return Image{table_->slot(table_, to_c(key))};
}

Image Frame::texture(std::string_view address) {
    return Image{table_->texture(table_, to_c(address))};
}

Image Frame::create_image(std::string_view name, GalleyImageSize size, ImageFormat format) {
    return Image{
        table_->create_image(table_, to_c(name), size, static_cast<GalleyImageFormat>(format))};
}

GalleyImageSize Frame::size_of(Image image) {
    return table_->image_size(table_, static_cast<GalleyImage>(image));
}

void Frame::add_effect(const Effect& effect) {
    GalleyEffect crossing = {.name = to_c(effect.name),
                             .shader = to_c(effect.shader),
                             .variant = to_c(effect.variant),
                             .constants = to_c(effect.constants),
                             .target = static_cast<GalleyImage>(effect.target),
                             .blending = static_cast<GalleyBlending>(effect.blending)};
    for (std::size_t i = 0; i < effect.inputs.size(); ++i)
        crossing.inputs[i] = static_cast<GalleyImage>(effect.inputs[i]);
    table_->add_effect(table_, &crossing, sizeof crossing);
}

} // namespace galley::extension
