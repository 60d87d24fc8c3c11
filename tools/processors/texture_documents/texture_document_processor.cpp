#include "processors/texture_documents/texture_document_processor.h"

#include "processors/texture/texture_cook.h"
#include "processors/texture/texture_memory.h"
#include "processors/texture/texture_output.h"
#include "processors/texture_documents/channel_packing.h"
#include "processors/texture_documents/image_inputs.h"
#include "processors/texture_documents/sprite_pixels.h"
#include "processors/texture_documents/texture_document.h"

#include <galley/core/text.h>

namespace galley {
namespace {

using Kind = TextureDocument::Kind;

/// The images of a document, in its order.
struct Inputs {
    std::vector<ImagePath> files;
    std::vector<Image> images;
    std::vector<Depth> depths;
};

/// The image whose red, green and blue the texture takes as they are, if there is one.
const ImagePath* source_of_color(const TextureDocument& document,
                                 std::span<const ImagePath> files) {
    if (document.kind != Kind::channels) return files.data();
    for (const ColorChannel own : {ColorChannel::red, ColorChannel::green, ColorChannel::blue}) {
        const ChannelSource& source = document.channels[static_cast<std::size_t>(own)];
        const bool is_plain = source.image && source.channel.value_or(own) == own;
        if (!is_plain || files[*source.image].path != files[0].path) return nullptr;
    }
    return files.data();
}

TextureRole role_by_images(const TextureDocument& document, std::span<const ImagePath> files) {
    const ImagePath* file = source_of_color(document, files);
    return file != nullptr ? guess_role(file->name()).role : TextureRole::data;
}

bool keeps_only_red(const TextureSettings& settings) {
    return settings.format == TextureFormat::automatic &&
           (settings.role == TextureRole::mask || settings.role == TextureRole::height);
}

/// Makes a document that fills only red grey, so that nobody is warned of colour that is dropped.
void spread_red(TextureDocument& document) {
    auto& [red, green, blue, alpha] = document.channels;
    if (green == ChannelSource() && blue == ChannelSource()) green = blue = red;
}

Result<void> decode_all(Context& context, const DecodeOptions& options, Inputs& inputs) {
    std::vector<std::optional<Image>> images(inputs.files.size());
    GALLEY_TRY(decode_images(context, inputs.files, options,
                             [&](std::size_t i, Image image) { images[i] = std::move(image); }));
    for (std::optional<Image>& image : images) {
        inputs.depths.push_back(image->depth());
        inputs.images.push_back(*std::move(image));
    }
    return {};
}

/// What fills `own` when the document names only the image. An opacity map is grey, not clear.
Result<ColorChannel> natural_channel(ColorChannel own, const Image& image, const ImagePath& file,
                                     JobSystem& jobs) {
    if (own != ColorChannel::alpha) return own;
    const ImageSurvey contents = survey(image, jobs);
    if (contents.translucent) return own;
    if (!contents.colorful) return ColorChannel::red;
    return Error{ErrorCode::invalid,
                 concat(file.path, " has no alpha, and is not grey\nname the channel that is "
                                   "meant, as in { image = ..., channel = \"red\" }"),
                 file.position};
}

Result<Image> pack_channels(const TextureDocument& document, const Inputs& inputs,
                            JobSystem& jobs) {
    ImageHeader size = {1, 1};
    for (const Image& image : inputs.images) {
        size = {std::max(size.width, image.width()), std::max(size.height, image.height()),
                std::max(size.depth, image.depth())};
    }
    Image packed(size.width, size.height, size.depth);
    for (std::size_t to = 0; to < document.channels.size(); ++to) {
        const auto& [index, channel, value, invert] = document.channels[to];
        if (!index) {
            fill_channel(invert ? 1 - value : value, packed, to);
            continue;
        }
        const Image& image = inputs.images[*index];
        GALLEY_LET(const ColorChannel from,
                   channel ? *channel
                           : natural_channel(static_cast<ColorChannel>(to), image,
                                             inputs.files[*index], jobs));
        copy_channel(image, static_cast<std::size_t>(from), invert, packed, to, jobs);
    }
    return packed;
}

/// The texture processor would refuse the same, but knows no names and no places.
Result<void> check_slices(Kind kind, const Inputs& inputs) {
    const auto size_of = [&](std::size_t i) {
        return concat(inputs.images[i].width(), 'x', inputs.images[i].height());
    };
    const std::vector<ImagePath>& files = inputs.files;
    if (kind == Kind::cube && inputs.images[0].width() != inputs.images[0].height()) {
        return Error{
            ErrorCode::invalid,
            concat("a cube's faces must be square, and ", files[0].path, " is ", size_of(0)),
            files[0].position};
    }
    for (std::size_t i = 1; i < files.size(); ++i) {
        if (size_of(i) == size_of(0)) continue;
        return Error{ErrorCode::invalid,
                     concat(files[i].path, " is ", size_of(i), ", and ", files[0].path, " is ",
                            size_of(0), "; faces and layers must have one size"),
                     files[i].position};
    }
    GALLEY_TRY(common_depth(files, inputs.depths));
    return {};
}

/// What the texture is made of: one image, or its faces or layers.
Result<std::vector<Image>> slices_of(const TextureDocument& document, Inputs inputs,
                                     JobSystem& jobs) {
    if (document.kind == Kind::channels) {
        GALLEY_LET(Image packed, pack_channels(document, inputs, jobs));
        inputs.images.clear();
        inputs.images.push_back(std::move(packed));
    } else {
        GALLEY_TRY(check_slices(document.kind, inputs));
    }
    return std::move(inputs.images);
}

/// The estimate knows no settings, and some ask for floats.
std::uint64_t memory_to_cook(std::span<const Image> slices, const TextureSettings& settings) {
    const Image& first = slices.front();
    return estimate_images_memory(
        {.width = first.width(),
         .height = first.height(),
         .depth = std::ranges::max_element(slices, {}, &Image::depth)->depth(),
         .pictures = static_cast<std::uint32_t>(slices.size())},
        settings);
}

Result<void> process(Context& context) {
    GALLEY_LET(TextureDocument document,
               parse_texture_document(context.source(), context.limits()));
    Inputs inputs;
    for (const ImagePath& written : document.images) {
        GALLEY_LET(inputs.files.emplace_back(), find_image(context, written));
    }

    auto settings = context.settings<TextureSettings>("texture");
    settings.cube |= document.kind == Kind::cube;
    if (settings.role == TextureRole::automatic)
        settings.role = role_by_images(document, inputs.files);
    if (keeps_only_red(settings)) spread_red(document);

    GALLEY_TRY(decode_all(context, decode_options(settings, context.limits().image_side), inputs));
    GALLEY_LET(std::vector<Image> slices, slices_of(document, std::move(inputs), context.jobs()));
    GALLEY_TRY(context.need_memory(memory_to_cook(slices, settings)));
    GALLEY_LET(StepOutput output,
               cook_images(std::move(slices), settings, context.jobs(), context));
    return emit_texture(context, std::move(output));
}

std::uint64_t estimate_memory(Bytes source, NextInput next_input) {
    const InputSizes inputs = measure_inputs(next_input);
    const Result<TextureDocument> document = parse_texture_document(source, {});
    const bool packs = document && document->kind == Kind::channels;
    ImageHeader result = {1, 1};
    for (const ImageHeader& header : inputs.headers) {
        result = {std::max(result.width, header.width), std::max(result.height, header.height),
                  std::max(result.depth, header.depth)};
    }
    if (!packs) result.pictures = std::max(static_cast<std::uint32_t>(inputs.headers.size()), 1U);

    // What needs most, of the common settings: no blocks, and 16 bits that are kept.
    const TextureSettings settings = {.role = result.depth == Depth::u16 ? TextureRole::height
                                                                         : TextureRole::color,
                                      .compression = TextureCompression::none};
    const std::uint64_t packed = packs ? result.pixel_count() * pixel_size(result.depth) : 0;
    return inputs.files +
           std::max(inputs.decoding + packed, estimate_images_memory(result, settings));
}

Result<std::vector<WrittenPath>> list_paths(const SourceToList& source) {
    GALLEY_LET(const TextureDocument document, parse_texture_document(source.bytes, source.limits));
    return written_paths(source.bytes, document.images);
}

} // namespace

Handler texture_document_handler() {
    Handler handler = document_handler("texture_document", "texture");
    handler.process = process;
    handler.estimate_from_inputs = estimate_memory;
    handler.guess_role = [](std::string_view name) {
        return role_by_name(name, TextureRole::automatic);
    };
    handler.list_paths = list_paths;
    return handler;
}

} // namespace galley
