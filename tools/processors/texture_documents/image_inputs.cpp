#include "processors/texture_documents/image_inputs.h"

#include "processors/texture/texture_memory.h"
#include "processors/texture_documents/sprite_pixels.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <algorithm>

namespace galley {
namespace {

void warn_if_mended(Context& context, const ImagePath& written, const Found& found) {
    if (found.exact) return;
    context.report({.severity = Severity::warning,
                    .position = written.position,
                    .message = concat("there is no ", written.path, written.pattern, "; using ",
                                      found.path, written.pattern),
                    .help = "spell the path as it is on disk, relative to this file"});
}

Error missing(const ImagePath& written, std::string_view fault) {
    const std::string path = written.path + written.pattern;
    const bool has_escape = std::ranges::any_of(path, [](unsigned char c) { return c < ' '; });
    return {
        ErrorCode::not_found,
        concat('\'', printable(path), "' ", fault,
               has_escape ? "\nin double quotes, '\\' starts an escape; write '/' instead" : ""),
        written.position};
}

} // namespace

Result<ImagePath> find_image(Context& context, const ImagePath& written) {
    std::optional<Found> found = context.find(written.path);
    if (!found) return missing(written, "does not exist");
    warn_if_mended(context, written, *found);
    return ImagePath{std::move(found->path), written.position};
}

Result<Listing> list_images(Context& context, const ImagePath& written) {
    Result<Listing> listing = context.list(written.path, written.pattern);
    if (!listing) return Error{listing.error().code, listing.error().message, written.position};
    if (listing->names.empty()) return missing(written, "matches no file");
    warn_if_mended(context, written, listing->folder);
    return listing;
}

Result<void> decode_images(Context& context, std::span<const ImagePath> files,
                           const DecodeOptions& options,
                           FunctionRef<void(std::size_t, Image)> take) {
    std::vector<Bytes> contents;
    contents.reserve(files.size());
    for (const ImagePath& file : files) {
        const Result<Bytes> content = context.read(file.path);
        if (!content) return Error{content.error().code, content.error().message, file.position};
        contents.push_back(*content);
    }

    std::vector<std::optional<Error>> errors(files.size());
    std::vector<std::vector<Diagnostic>> warnings(files.size());
    context.jobs().parallel_for(files.size(), 1, [&](std::size_t index, std::size_t) {
        Result<DecodedImage> decoded = decode_image(contents[index], options);
        if (!decoded) return void(errors[index] = std::move(decoded).error());
        warnings[index] = std::move(decoded->warnings);
        take(index, std::move(decoded->image));
    });

    for (std::size_t i = 0; i < files.size(); ++i) {
        const auto about_file = [&](std::string_view text) {
            return concat(files[i].path, ": ", text);
        };
        if (errors[i])
            return Error{errors[i]->code, about_file(errors[i]->message), files[i].position};
        for (Diagnostic& warning : warnings[i]) {
            warning.position = files[i].position;
            warning.message = about_file(warning.message);
            context.report(std::move(warning));
        }
    }
    return {};
}

Result<Depth> common_depth(std::span<const ImagePath> files, std::span<const Depth> depths) {
    for (std::size_t i = 1; i < files.size(); ++i) {
        const bool has_floats = depths[i] == Depth::f32;
        if (has_floats == (depths[0] == Depth::f32)) continue;
        return Error{ErrorCode::invalid,
                     concat(files[has_floats ? i : 0].path, " has a high dynamic range, and ",
                            files[has_floats ? 0 : i].path,
                            " has not\nsave all the images in one kind of file"),
                     files[i].position};
    }
    return std::ranges::max(depths);
}

InputSizes measure_inputs(NextInput next_input) {
    InputSizes sizes = {.files = 256 << 10}; // libraries and stacks
    while (const std::optional<FileHead> file = next_input()) {
        const Result<ImageHeader> header = read_image_header(file->bytes);
        if (!header || header->outgrows(file->size) ||
            std::max(header->width, header->height) > TextureShape::max_side) {
            sizes.files += estimate_texture_memory(file->bytes, file->size);
            continue;
        }
        sizes.headers.push_back(*header);
        sizes.files += file->size;
        sizes.decoding += file->size + header->pixel_count() *
                                           (pixel_size(header->depth) + header->scratch_per_pixel);
    }
    return sizes;
}

} // namespace galley
