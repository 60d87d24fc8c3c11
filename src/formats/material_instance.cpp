#include <galley/formats/material_instance.h>

#include "formats/material_records.h"

#include <cmath>
#include <numbers>

namespace galley {
namespace {

using namespace records;

/// In place of a filter between mips.
constexpr std::uint8_t no_mips = 0xFF;

struct HeadRecord {
    std::uint8_t alpha_mode = 0;
    std::uint8_t double_sided = 0;
};

struct ParameterRecord {
    TextRun name;
    Float4 value = {};
    std::uint32_t components = 0;
};

struct SlotRecord {
    TextRun name;
    TextRun texture;
    Float2 offset = {};
    float rotation = 0;
    Float2 scale = {};
    std::uint16_t uv_set = 0;
    std::uint8_t magnify = 0;
    std::uint8_t minify = 0;
    std::uint8_t mips = 0;
    std::array<std::uint8_t, 2> wrap = {};
    std::uint8_t zero = 0;
};

static_assert(sizeof(HeadRecord) == 2 && sizeof(ParameterRecord) == 28 && sizeof(SlotRecord) == 44);

struct Records {
    HeadRecord head;
    ParameterRecord parameter;
    SlotRecord slot;
    TextRun material;
    StateRecord state;
    FlagRecord flag;
};

void describe(StructType<HeadRecord>& type) {
    type.field("alpha_mode", &HeadRecord::alpha_mode, {})
        .field("double_sided", &HeadRecord::double_sided, {});
}

void describe(StructType<ParameterRecord>& type) {
    type.field("name", &ParameterRecord::name, {})
        .field("value", &ParameterRecord::value, {})
        .field("components", &ParameterRecord::components, {});
}

void describe(StructType<SlotRecord>& type) {
    type.field("name", &SlotRecord::name, {})
        .field("texture", &SlotRecord::texture, {})
        .field("offset", &SlotRecord::offset, {})
        .field("rotation", &SlotRecord::rotation, {})
        .field("scale", &SlotRecord::scale, {})
        .field("uv_set", &SlotRecord::uv_set, {})
        .field("magnify", &SlotRecord::magnify, {})
        .field("minify", &SlotRecord::minify, {})
        .field("mips", &SlotRecord::mips, {})
        .field("wrap", &SlotRecord::wrap, {})
        .field("zero", &SlotRecord::zero, {});
}

void describe(StructType<Records>& type) {
    type.field("MATL", &Records::head, {})
        .field("PARM", &Records::parameter, {})
        .field("SLOT", &Records::slot, {})
        .field("BASE", &Records::material, {})
        .field("STAT", &Records::state, {})
        .field("FLAG", &Records::flag, {});
}

template <class Enum>
std::uint8_t code_of(Enum value) {
    return static_cast<std::uint8_t>(value);
}

Sampler sampler_of(const SlotRecord& record) {
    return {Filter{record.magnify}, Filter{record.minify},
            record.mips == no_mips ? std::nullopt : std::optional(Filter{record.mips}),
            Wrap{record.wrap[0]}, Wrap{record.wrap[1]}};
}

bool is_known(const Sampler& sampler) {
    return sampler.magnify <= Filter::linear && sampler.minify <= Filter::linear &&
           sampler.mips <= Filter::linear && sampler.wrap_u <= Wrap::clamp &&
           sampler.wrap_v <= Wrap::clamp;
}

/// By their series: the result is cooked into buffers, and libm's last bit differs between CPUs.
Float2 cosine_and_sine(float angle) {
    const double x = std::remainder(double{angle}, 2 * std::numbers::pi);
    double cosine = 1;
    double sine = 1;
    for (int n = 30; n > 0; n -= 2) {
        cosine = 1 - cosine * x * x / ((n - 1) * n);
        sine = 1 - sine * x * x / (n * (n + 1));
    }
    return {static_cast<float>(cosine), static_cast<float>(sine * x)};
}

} // namespace

AlphaMode alpha_mode_of(Blend blend) {
    if (blend == Blend::opaque) return AlphaMode::opaque;
    return blend == Blend::mask ? AlphaMode::mask : AlphaMode::blend;
}

RenderState with_plain_state(RenderState state, AlphaMode alpha_mode, bool double_sided) {
    if (state.blend == Blend::opaque && alpha_mode == AlphaMode::mask) state.blend = Blend::mask;
    if (state.blend == Blend::opaque && alpha_mode == AlphaMode::blend) {
        state.blend = Blend::alpha;
        state.depth_write = false;
    }
    if (state.cull == Cull::back && double_sided) state.cull = Cull::none;
    return state;
}

std::string_view name_of(AlphaMode mode) {
    constexpr std::string_view names[] = {"opaque", "mask", "blend"};
    return names[code_of(mode)];
}

std::string_view name_of(Filter filter) {
    return filter == Filter::nearest ? "nearest" : "linear";
}

std::string_view name_of(Wrap wrap) {
    constexpr std::string_view names[] = {"repeat", "mirror", "clamp"};
    return names[code_of(wrap)];
}

std::array<Float3, 2> UvTransform::rows() const {
    // v runs down, so a counter-clockwise turn takes u towards -v.
    const auto [cosine, sine] = cosine_and_sine(rotation);
    return {{{cosine * scale[0], sine * scale[1], offset[0]},
             {-sine * scale[0], cosine * scale[1], offset[1]}}};
}

AssetType MaterialInstanceView::type() {
    return {"MIN", 1, type_of<Records>().signature};
}

Result<MaterialInstanceView> MaterialInstanceView::open(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    GALLEY_LET(const auto head, head_of<HeadRecord>(chunks, "MATL", "material"));
    MaterialInstanceView view;
    view.alpha_mode_ = AlphaMode{head.alpha_mode};
    view.double_sided_ = head.double_sided != 0;
    GALLEY_LET(view.parameters_, chunk_of<ParameterRecord>(chunks, "PARM"));
    GALLEY_LET(view.slots_, chunk_of<SlotRecord>(chunks, "SLOT"));
    GALLEY_LET(view.text_, chunk_of<char>(chunks, "TEXT"));
    GALLEY_TRY(view.check());
    if (!chunks.find("BASE")) {
        view.state_ = with_plain_state({}, view.alpha_mode_, view.double_sided_);
        return view;
    }
    GALLEY_LET(const auto material, head_of<TextRun>(chunks, "BASE", "material"));
    if (!material.within(view.text_)) return damaged("material", "its base is malformed");
    view.material_ = material.in(view.text_);
    GALLEY_LET(view.state_, read_state(chunks));
    GALLEY_LET(view.flags_, read_flags(chunks, view.text_));
    GALLEY_LET(view.buffer_, chunk_of<std::uint8_t>(chunks, "BUFF"));
    return view;
}

Result<void> MaterialInstanceView::check() const {
    if (alpha_mode_ > AlphaMode::blend) return damaged("material", "its alpha mode is unknown");
    for (std::size_t i = 0; i < parameter_count(); ++i) {
        const auto record = record_at<ParameterRecord>(parameters_, i);
        if (!record.name.within(text_) || record.components < 1 || record.components > 4) {
            return damaged("material", concat("parameter ", i, " is malformed"));
        }
    }
    for (std::size_t i = 0; i < slot_count(); ++i) {
        const auto record = record_at<SlotRecord>(slots_, i);
        if (!record.name.within(text_) || !record.texture.within(text_) ||
            !is_known(sampler_of(record))) {
            return damaged("material", concat("slot ", i, " is malformed"));
        }
    }
    return {};
}

std::size_t MaterialInstanceView::flag_count() const {
    return flags_.size() / sizeof(FlagRecord);
}

MaterialFlag MaterialInstanceView::flag(std::size_t index) const {
    return flag_at(flags_, text_, index);
}

ShaderVariant MaterialInstanceView::variant_of(const ShaderView& shader) const {
    ShaderVariant variant;
    for (std::size_t i = 0; i < flag_count(); ++i) {
        const auto [name, value] = flag(i);
        const auto choice = value == "true" ? shader.flag(name) : shader.value(name, value);
        variant = variant | choice.value_or(ShaderVariant());
    }
    return variant;
}

std::size_t MaterialInstanceView::parameter_count() const {
    return parameters_.size() / sizeof(ParameterRecord);
}

MaterialParameter MaterialInstanceView::parameter(std::size_t index) const {
    const auto record = record_at<ParameterRecord>(parameters_, index);
    return {record.name.in(text_), record.value, record.components};
}

std::optional<MaterialParameter> MaterialInstanceView::find_parameter(std::string_view name) const {
    for (std::size_t i = 0; i < parameter_count(); ++i) {
        if (const MaterialParameter found = parameter(i); found.name == name) return found;
    }
    return std::nullopt;
}

std::size_t MaterialInstanceView::slot_count() const {
    return slots_.size() / sizeof(SlotRecord);
}

TextureSlot MaterialInstanceView::slot(std::size_t index) const {
    const auto record = record_at<SlotRecord>(slots_, index);
    return {record.name.in(text_), record.texture.in(text_), sampler_of(record), record.uv_set,
            UvTransform{record.offset, record.rotation, record.scale}};
}

std::optional<TextureSlot> MaterialInstanceView::find_slot(std::string_view name) const {
    for (std::size_t i = 0; i < slot_count(); ++i) {
        if (const TextureSlot found = slot(i); found.name == name) return found;
    }
    return std::nullopt;
}

Buffer write_material_instance(const MaterialInstanceContent& material) {
    Buffer parameters, slots, text;
    for (const MaterialParameter& parameter : material.parameters) {
        ByteWriter(parameters)
            .value(ParameterRecord{TextRun::append(text, parameter.name), parameter.value,
                                   parameter.components});
    }
    for (const TextureSlot& slot : material.slots) {
        const Sampler& sampler = slot.sampler;
        ByteWriter(slots).value(
            SlotRecord{.name = TextRun::append(text, slot.name),
                       .texture = TextRun::append(text, slot.texture),
                       .offset = slot.transform.offset,
                       .rotation = slot.transform.rotation,
                       .scale = slot.transform.scale,
                       .uv_set = slot.uv_set,
                       .magnify = code_of(sampler.magnify),
                       .minify = code_of(sampler.minify),
                       .mips = sampler.mips ? code_of(*sampler.mips) : no_mips,
                       .wrap = {code_of(sampler.wrap_u), code_of(sampler.wrap_v)}});
    }
    const bool is_plain = material.material.empty();
    const HeadRecord head = {
        code_of(is_plain ? material.alpha_mode : alpha_mode_of(material.state.blend)),
        is_plain ? material.double_sided : material.state.cull == Cull::none};
    const TextRun base = TextRun::append(text, material.material);
    const StateRecord state = record_of(material.state);
    const Buffer flags = write_flags(material.flags, text);
    const Chunk chunks[] = {{"MATL", bytes_of_record(head)},
                            {"PARM", parameters},
                            {"SLOT", slots},
                            {"TEXT", text},
                            {"BASE", bytes_of_record(base)},
                            {"STAT", bytes_of_record(state)},
                            {"FLAG", flags},
                            {"BUFF", material.buffer}};
    return write_chunks(std::span(chunks).first(is_plain ? 4 : std::size(chunks)));
}

} // namespace galley
