#include "view/library_passes.h"

#include "cook/host/sized.h"

#include <galley/core/text.h>
#include <galley/data/any_value.h>
#include <galley_internal/extension/crossing.h>

#include <algorithm>
#include <set>

namespace galley::view {
namespace {

using abi::from_c;
using render::EffectInput;

Error mistake(const auto&... words) {
    return {ErrorCode::invalid, concat(words...)};
}

/// What a library's pass declares itself to, for one frame. Nothing that it is given is trusted.
class FrameTable : public GalleyFrame {
public:
    FrameTable(render::FrameBuilder& frame, const TypeInfo& type, const GalleyDataNode* values,
               const DataNode& fields)
        : GalleyFrame{
              sizeof(GalleyFrame),
              [](GalleyFrame* table) { return self(table).values_; },
              [](GalleyFrame* table) { return self(table).frame_.view().seconds; },
              entry<&FrameTable::on_slot>,
              entry<&FrameTable::on_texture>,
              entry<&FrameTable::on_create_image>,
              [](GalleyFrame* table, GalleyImage image) { return self(table).size_of(image); },
              [](GalleyFrame* table, const GalleyEffect* effect, std::uint32_t known) {
                  self(table).note(self(table).on_add_effect(effect, known));
              }},
          frame_(frame), type_(type), values_(values), fields_(fields) {}

    std::vector<std::string> mistakes;

private:
    /// An image that the library has been given a number for.
    struct Known {
        EffectInput image;
        bool is_target = false;
    };

    static FrameTable& self(GalleyFrame* table) { return *static_cast<FrameTable*>(table); }

    template <auto Give, class... Arguments>
    static GalleyImage entry(GalleyFrame* table, Arguments... arguments) {
        const Result<Known> known = (self(table).*Give)(arguments...);
        if (!known) self(table).note(known.error());
        if (!known || (!known->image.resource && !known->image.image)) return GALLEY_NO_IMAGE;
        self(table).images_.push_back(*known);
        return static_cast<GalleyImage>(self(table).images_.size());
    }

    void note(const Result<void>& outcome) {
        if (!outcome) mistakes.push_back(outcome.error().message);
    }

    [[nodiscard]] Known find(GalleyImage image) const {
        return image >= 1 && image <= images_.size() ? images_[image - 1] : Known();
    }

    [[nodiscard]] const rhi::ImageShape* shape_of(const EffectInput& image) const {
        if (image.resource) return &frame_.graph().shape(image.resource);
        return image.image != nullptr ? &image.image->shape() : nullptr;
    }

    [[nodiscard]] GalleyImageSize size_of(GalleyImage image) const {
        const rhi::ImageShape* shape = shape_of(find(image).image);
        return shape != nullptr ? GalleyImageSize{shape->width, shape->height} : GalleyImageSize{};
    }

    Result<Known> on_slot(GalleyText key) {
        const FieldInfo* field = type_.field(from_c(key));
        const std::optional<SlotKind> kind = field ? slot_kind_of(*field->type) : std::nullopt;
        if (!kind) return mistake("it has no slot '", from_c(key), '\'');
        const DataNode* name = fields_.find(field->name)->find("image");
        if (name == nullptr || name->as_string() == "") return Known();
        const AnySlot named = {std::string(*name->as_string())};
        if (kind == SlotKind::color_input || kind == SlotKind::depth_input)
            return Known{frame_.input(named)};
        return Known{frame_.target(named), kind == SlotKind::color_target};
    }

    Result<Known> on_texture(GalleyText address) {
        return from_c(address).empty() ? Known() : Known{frame_.texture(from_c(address))};
    }

    Result<Known> on_create_image(GalleyText name, GalleyImageSize sides,
                                  GalleyImageFormat format) {
        constexpr rhi::Format formats[] = {rhi::Format::r8, rhi::Format::rgba8,
                                           rhi::Format::rgba16f};
        if (format >= std::size(formats)) return mistake("there is no format ", format);
        if (std::min(sides.width, sides.height) == 0 ||
            std::max(sides.width, sides.height) > FrameView::max_side)
            return mistake("no image can be ", sides.width, " by ", sides.height);
        const rhi::ImageShape shape = {sides.width, sides.height, formats[format]};
        return Known{frame_.graph().create_image(from_c(name), shape), true};
    }

    Result<void> on_add_effect(const GalleyEffect* given, std::uint32_t given_size) {
        GALLEY_LET(const GalleyEffect asked, sized(given, given_size));
        const std::string_view name = from_c(asked.name);
        const Known target = find(asked.target);
        if (!target.is_target) return mistake("the effect '", name, "' needs a colour target");
        if (asked.blending > GALLEY_BLENDING_MULTIPLY)
            return mistake("there is no blending ", asked.blending);
        render::Effect effect = {.shader = from_c(asked.shader),
                                 .variant = from_c(asked.variant),
                                 .target = target.image.resource,
                                 .blending = static_cast<rhi::Blending>(asked.blending),
                                 .constants = from_c(asked.constants)};
        if (effect.constants.size() > rhi::max_push_size || effect.constants.size() % 4 != 0) {
            return mistake("the constants of the effect '", name,
                           "' must be a multiple of 4 bytes, ", "and ", rhi::max_push_size,
                           " at most");
        }
        for (std::size_t i = 0; i < effect.inputs.size(); ++i) {
            const EffectInput input = find(asked.inputs[i]).image;
            if (input.resource == effect.target)
                return mistake("the effect '", name, "' reads its own target");
            if (input.image || frame_.graph().holds_content(input.resource))
                effect.inputs[i] = input;
        }
        frame_.add_effect(name, effect);
        return {};
    }

    render::FrameBuilder& frame_;
    const TypeInfo& type_;
    const GalleyDataNode* values_;
    const DataNode& fields_;
    std::vector<Known> images_; ///< a `GalleyImage` counts them from 1
};

class HostedPass final : public render::RenderPass {
public:
    HostedPass(const LibraryPass& pass, const AnyValue& value, Logger& logger)
        : declare_(pass.declare), type_(value.type()), fields_(to_node(type_, value.get())),
          values_(fields_), logger_(logger) {}

    void declare(render::FrameBuilder& frame) override {
        FrameTable table(frame, type_, values_.root(), fields_);
        declare_.function(declare_.user, &table);
        for (const std::string& message : table.mistakes) {
            if (!told_.insert(message).second) continue;
            logger_.log({.message = concat("the pass ", pass_name_of(type_), ": ", message)});
        }
    }

private:
    decltype(LibraryPass::declare) declare_;
    const TypeInfo& type_;
    DataNode fields_;
    abi::NodeTree values_;
    Logger& logger_;
    std::set<std::string> told_;
};

} // namespace

Result<void> add_library_passes(render::PassFactories& passes, const LoadedLibrary& library,
                                const TypeRegistry& types, Logger& logger) {
    for (const LibraryPass& pass : library.passes) {
        const TypeInfo* type = types.find(pass.type);
        if (type != nullptr && !pass_name_of(*type).empty()) continue;
        return Error{ErrorCode::not_found,
                     concat("it has a pass of the type '", pass.type, "', but no such struct")};
    }
    for (const LibraryPass& pass : library.passes) {
        const TypeInfo& type = *types.find(pass.type);
        using Made = Result<std::unique_ptr<render::RenderPass>>;
        passes.add(pass_name_of(type), [pass, &type, &logger](const RecordView& record) -> Made {
            AnyValue value(type);
            GALLEY_TRY(record.read(type, value.get()));
            return std::make_unique<HostedPass>(pass, value, logger);
        });
    }
    return {};
}

} // namespace galley::view
