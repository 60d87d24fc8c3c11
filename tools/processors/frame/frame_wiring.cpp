#include "processors/frame/frame_wiring.h"

#include <galley/core/text.h>
#include <galley_internal/data/suggestion.h>
#include <galley_internal/formats/frame_passes.h>

#include <map>
#include <set>

namespace galley {
namespace {

bool is_depth(SlotKind kind) {
    return kind == SlotKind::depth_input || kind == SlotKind::depth_target;
}

bool is_target(SlotKind kind) {
    return kind == SlotKind::color_target || kind == SlotKind::depth_target;
}

Error at(const WrittenSlot& slot, const auto&... words) {
    return {ErrorCode::invalid, concat(words...), slot.position};
}

std::string size_of(const FrameImage& image) {
    if (image.size) return concat((*image.size)[0], " by ", (*image.size)[1], " pixels");
    return image.scale == 1 ? "the screen's size" : concat("a scale of ", image.scale);
}

Result<void> check_alike(const WrittenSlot& slot, const FrameImage& image,
                         const FrameImage& first) {
    if (image.size != first.size || image.scale != first.scale) {
        return at(slot, "the targets of a pass must have one size, but '", image.name, "' has ",
                  size_of(image), " and '", first.name, "' has ", size_of(first));
    }
    if (image.samples == first.samples) return {};
    return at(slot, "the targets of a pass must have as many samples, but '", image.name, "' has ",
              image.samples, " and '", first.name, "' has ", first.samples);
}

/// Follows the images through the passes, in the order of the document.
class Wiring {
public:
    explicit Wiring(const FrameDocument& document) {
        images_.emplace(screen_.name, &screen_);
        for (const WrittenImage& written : document.images)
            images_.emplace(written.image.name, &written.image);
    }
    Wiring(const Wiring&) = delete;

    Result<void> add(const WrittenPass& pass) {
        GALLEY_TRY(check_order(pass));
        std::set<std::string_view> named;
        const FrameImage* first_target = nullptr;
        for (const WrittenSlot& slot : pass.slots) {
            GALLEY_LET(const FrameImage* image, find(slot));
            if (!named.insert(slot.image).second) {
                return at(slot, "the pass ", pass.name, " names '", slot.image,
                          "' twice; each of its slots needs an image of its own");
            }
            if (slot.kind) GALLEY_TRY(check_format(pass, slot, *image, is_depth(*slot.kind)));
            if (slot.kind && !is_target(*slot.kind)) {
                GALLEY_TRY(check_input(pass, slot, *image));
                continue;
            }
            // A pass whose type is yet to be built may draw into all that it names.
            drawn_.insert(slot.image);
            draws_screen_ |= pass.enabled && image == &screen_;
            if (!slot.kind) continue;
            if (pass.type == &type_of<BloomPass>() && (image == &screen_ || image->samples > 1)) {
                return at(slot, "the pass Bloom reads its own target, so that must be a resource ",
                          "with one sample");
            }
            if (first_target == nullptr) first_target = image;
            GALLEY_TRY(check_alike(slot, *image, *first_target));
        }
        return {};
    }

    /// Whatever is read has been drawn, so this tells what is used at all.
    [[nodiscard]] bool is_drawn(std::string_view image) const { return drawn_.contains(image); }
    [[nodiscard]] bool draws_screen() const { return draws_screen_; }

private:
    /// Two passes have no slots, and serve those that come after them.
    Result<void> check_order(const WrittenPass& pass) {
        if (!pass.enabled) return {};
        const auto is = [&](const auto&... kinds) {
            return ((pass.type == &type_of<std::remove_cvref_t<decltype(kinds)>>()) || ...);
        };
        const WrittenPass* const served = is(DeformPass())     ? first_with_meshes_
                                          : is(SkyLightPass()) ? first_with_light_
                                                               : nullptr;
        if (served) {
            return Error{ErrorCode::invalid,
                         concat("the pass ", pass.name, " must come before ", served->name),
                         pass.position};
        }
        const bool shades = is(OpaquePass(), BlendedPass());
        if (shades && !first_with_light_) first_with_light_ = &pass;
        if ((shades || is(DepthPass(), ShadowsPass())) && !first_with_meshes_)
            first_with_meshes_ = &pass;
        return {};
    }

    [[nodiscard]] Result<const FrameImage*> find(const WrittenSlot& slot) const {
        if (const auto found = images_.find(slot.image); found != images_.end())
            return found->second;
        std::vector<std::string_view> names;
        names.reserve(images_.size());
        for (const auto& [name, image] : images_) names.push_back(name);
        const std::string hint = suggestion(slot.image, names);
        return at(slot, "unknown resource '", slot.image, '\'',
                  hint.empty() ? "; declare it under the frame's 'resources'" : hint);
    }

    [[nodiscard]] Result<void> check_format(const WrittenPass& pass, const WrittenSlot& slot,
                                            const FrameImage& image, bool wants_depth) const {
        if ((image.format == FrameFormat::depth32f) == wants_depth) return {};
        const std::string_view advice = &image == &screen_ ? "; declare a resource of depth32f"
                                        : wants_depth      ? "; give it 'format: depth32f'"
                                                           : "";
        return at(slot, '\'', slot.name, "' of the pass ", pass.name, " takes ",
                  wants_depth ? "depth" : "colour", ", but '", slot.image, "' holds ",
                  wants_depth ? "colour" : "depth", advice);
    }

    [[nodiscard]] Result<void> check_input(const WrittenPass& pass, const WrittenSlot& slot,
                                           const FrameImage& image) const {
        if (&image == &screen_)
            return at(slot, "'screen' cannot be read; draw into a resource, and read that");
        if (!is_drawn(slot.image)) {
            return at(slot, "the pass ", pass.name, " reads '", slot.image,
                      "', but no pass before it has that as a target");
        }
        if (image.samples == 1 || !is_builtin_pass(*pass.type) ||
            pass.type == &type_of<ResolvePass>())
            return {};
        return at(slot, "the pass ", pass.name, " cannot read '", slot.image, "', which has ",
                  image.samples, " samples; ",
                  image.format == FrameFormat::depth32f
                      ? "draw depth of one sample with a pass Depth, and read that"
                      : "put a pass Resolve between them");
    }

    FrameImage screen_ = {.name = std::string(screen_image)};
    std::map<std::string_view, const FrameImage*> images_;
    std::set<std::string_view> drawn_;
    bool draws_screen_ = false;
    const WrittenPass* first_with_meshes_ = nullptr;
    const WrittenPass* first_with_light_ = nullptr;
};

} // namespace

Result<std::vector<Diagnostic>> check_wiring(const FrameDocument& document) {
    Wiring wiring(document);
    for (const WrittenPass& pass : document.passes) GALLEY_TRY(wiring.add(pass));
    if (!wiring.draws_screen()) {
        return Error{ErrorCode::invalid,
                     "no enabled pass draws into 'screen'; make it the target of the last one",
                     document.passes_position};
    }
    std::vector<Diagnostic> warnings;
    for (const auto& [image, position] : document.images) {
        if (wiring.is_drawn(image.name)) continue;
        warnings.push_back({.severity = Severity::warning,
                            .position = position,
                            .message = concat("no pass uses the resource '", image.name, '\'')});
    }
    return warnings;
}

} // namespace galley
