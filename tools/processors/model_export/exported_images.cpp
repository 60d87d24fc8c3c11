#include "processors/model_export/exported_images.h"

#include "processors/geometry/in_parallel.h"
#include "processors/model_export/opened.h"
#include "processors/texture/conversion.h"
#include "processors/texture/images/png_file.h"
#include "processors/texture/normals.h"
#include "processors/texture/pixels.h"
#include "processors/texture/texture_encoding.h"

namespace galley {
namespace {

Image with_straight_alpha(Image image, Transfer transfer, JobSystem& jobs) {
    image = convert(std::move(image), Depth::f32, transfer, jobs);
    for_each_pixel<float>(image, jobs, [](float* pixel, std::uint32_t, std::uint32_t) {
        if (pixel[3] <= 0) return;
        for (std::size_t i = 0; i < 3; ++i) pixel[i] /= pixel[3];
    });
    return image;
}

/// glTF has 8-bit sRGB for colours, and three channels for normals.
Result<Buffer> png_of(const TextureView& texture, gltf::SlotContent content, JobSystem& jobs,
                      ToolRunner& tools) {
    const TextureShape& shape = texture.shape();
    GALLEY_LET(Image image, decode_slice(texture.slice(0, 0), shape, 0, tools));
    if (shape.premultiplied) {
        image = with_straight_alpha(std::move(image),
                                    shape.srgb ? Transfer::srgb : Transfer::linear, jobs);
    }
    if (image.depth() != Depth::u8) {
        const bool is_light = content == gltf::SlotContent::color && image.depth() == Depth::f32;
        image = convert(std::move(image), Depth::u8, is_light ? Transfer::srgb : Transfer::linear,
                        jobs);
    }
    if (channel_count(shape.format) == 1) {
        for_each_pixel<std::uint8_t>(image, jobs,
                                     [](std::uint8_t* pixel, std::uint32_t, std::uint32_t) {
                                         pixel[1] = pixel[2] = pixel[0];
                                     });
    } else if (channel_count(shape.format) == 2 && content == gltf::SlotContent::normal) {
        rebuild_blue(image, jobs);
    }
    return write_png(image.bytes(), image.width(), image.height(), PngColor::rgba, Depth::u8);
}

} // namespace

Result<void> export_images(GlbWriter& glb, std::span<const UsedImage> images, PayloadAt payload_at,
                           JobSystem& jobs, ToolRunner& tools) {
    std::vector<Opened<TextureView>> textures;
    for (const UsedImage& image : images) {
        GALLEY_LET(auto texture, open_at<TextureView>(payload_at, image.address));
        textures.push_back(std::move(texture));
    }
    auto files = in_parallel<Buffer>(jobs, images.size(), [&](std::size_t i) {
        return png_of(textures[i].view, images[i].content, jobs, tools);
    });
    for (std::size_t i = 0; i < images.size(); ++i) {
        GALLEY_LET(const Buffer file, std::move(files[i]));
        const std::string_view address = images[i].address;
        DataNode image = named(name_in(address.substr(0, address.find("#role/"))));
        image.set("mimeType", "image/png");
        image.set("bufferView", glb.add_view(file));
        glb.add("images", std::move(image));
    }
    return {};
}

} // namespace galley
