#include "processors/texture/texture_export.h"

#include <galley/core/text.h>

#include "processors/texture/alpha.h"
#include "processors/texture/dds.h"
#include "processors/texture/exr_writer.h"
#include "processors/texture/images/png_file.h"
#include "processors/texture/texture_encoding.h"

namespace galley {
namespace {

Result<void> check_index(std::optional<std::uint32_t> index, std::uint32_t count,
                         std::string_view noun) {
    if (!index || *index < count) return {};
    return Error{ErrorCode::not_found,
                 concat("there is no ", noun, ' ', *index, ": the texture has ",
                        counted(count, noun), ", counted from 0")};
}

/// A payload that holds nothing but `part` of `texture`.
Result<Buffer> extract(const TextureView& texture, const TexturePart& part) {
    const TextureShape& whole = texture.shape();
    GALLEY_TRY(check_index(part.mip, whole.mip_count, "mip"));
    GALLEY_TRY(check_index(part.layer, whole.layers, "layer"));
    GALLEY_TRY(check_index(part.face, whole.faces, "face"));

    TextureShape shape = whole;
    shape.width = whole.mip_width(part.mip.value_or(0));
    shape.height = whole.mip_height(part.mip.value_or(0));
    if (part.mip) shape.mip_count = 1;
    if (part.layer) shape.layers = 1;
    if (part.face) shape.faces = 1;
    TextureWriter writer(shape);
    for (std::uint32_t slice = 0; slice < shape.slice_count(); ++slice) {
        const std::uint32_t from = part.layer.value_or(slice / shape.faces) * whole.faces +
                                   part.face.value_or(slice % shape.faces);
        for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip) {
            std::ranges::copy(texture.slice(part.mip.value_or(mip), from),
                              writer.slice(mip, slice).begin());
        }
    }
    return std::move(writer).finish();
}

/// The largest mip, with faces side by side and layers one below the other.
Result<Image> picture_of(const TextureView& texture, ToolRunner& tools) {
    const TextureShape& shape = texture.shape();
    const std::uint64_t height = std::uint64_t{shape.height} * shape.layers;
    if (height > TextureShape::max_side)
        return Error{ErrorCode::limit, "these layers are too many for one picture; name one"};
    Image picture(shape.width * shape.faces, static_cast<std::uint32_t>(height),
                  depth_of(shape.format));
    for (std::uint32_t slice = 0; slice < shape.slice_count(); ++slice) {
        GALLEY_LET(const Image image, decode_slice(texture.slice(0, slice), shape, 0, tools));
        const std::size_t top = std::size_t{slice / shape.faces} * shape.height;
        for (std::uint32_t y = 0; y < shape.height; ++y) {
            std::memcpy(picture.row(top + y) + slice % shape.faces * image.row_size(), image.row(y),
                        image.row_size());
        }
    }
    return picture;
}

/// One channel shows as grey; two show as red and green. Floats show as sRGB, up to 1.
Buffer to_png(Image picture, PixelFormat format, JobSystem& jobs) {
    if (is_float(format)) picture = convert(std::move(picture), Depth::u8, Transfer::srgb, jobs);
    const auto png = [&](Bytes samples, PngColor color) {
        return write_png(samples, picture.width(), picture.height(), color, picture.depth());
    };
    const std::uint32_t channels = channel_count(format);
    if (channels > 2) return png(picture.bytes(), PngColor::rgba);

    const auto channel_size = static_cast<std::size_t>(picture.depth());
    const std::size_t kept = (channels == 1 ? 1 : 3) * channel_size;
    Buffer samples(std::size_t{picture.width()} * picture.height() * kept);
    for (std::size_t at = 0; at * kept < samples.size(); ++at)
        std::memcpy(&samples[at * kept], picture.row(0) + 4 * channel_size * at, kept);
    return png(samples, channels == 1 ? PngColor::grey : PngColor::rgb);
}

/// Colour is linear light and multiplied by alpha, as OpenEXR defines it. One channel is grey.
Buffer to_exr(Image picture, const TextureShape& shape, JobSystem& jobs) {
    const Transfer transfer = shape.srgb ? Transfer::srgb : Transfer::linear;
    picture = convert(std::move(picture), Depth::f32, transfer, jobs);
    const bool is_color = shape.srgb || is_float(shape.format);
    if (is_color && !shape.premultiplied) premultiply(picture, false, jobs);
    if (channel_count(shape.format) == 1) {
        const std::span<float> values = picture.channels<float>();
        for (std::size_t red = 0; red < values.size(); red += 4)
            values[red + 1] = values[red + 2] = values[red];
    }
    return write_exr(picture);
}

} // namespace

Result<Buffer> export_texture(Bytes payload, std::string_view extension, const TexturePart& part,
                              JobSystem& jobs, ToolRunner& tools) {
    const bool is_picture = extension == "png" || extension == "exr";
    if (!is_picture && extension != "ktx2" && extension != "dds") {
        return Error{ErrorCode::unsupported,
                     concat("a texture exports as .png, .exr, .ktx2 or .dds",
                            extension.empty() ? "" : ", not as .", extension)};
    }
    GALLEY_LET(const TextureView whole, TextureView::open(payload));
    GALLEY_LET(Buffer chosen, extract(whole, part));
    if (extension == "ktx2") return chosen;
    GALLEY_LET(const TextureView texture, TextureView::open(chosen));
    if (extension == "dds") return write_dds(texture);

    GALLEY_LET(Image picture, picture_of(texture, tools));
    return extension == "png" ? to_png(std::move(picture), texture.format(), jobs)
                              : to_exr(std::move(picture), texture.shape(), jobs);
}

Result<DataNode> describe_texture(Bytes payload) {
    GALLEY_LET(const TextureView texture, TextureView::open(payload));
    return DataNode::object({{"width", texture.width()},
                             {"height", texture.height()},
                             {"format", name_of(texture.format())},
                             {"mips", texture.mip_count()},
                             {"layers", texture.shape().layers},
                             {"faces", texture.shape().faces},
                             {"srgb", texture.srgb()},
                             {"premultiplied", texture.shape().premultiplied}});
}

} // namespace galley
