#include "processors/font/isolated/font_face.h"

#include <galley/core/text.h>

#include <freetype/ftmm.h>
#include <freetype/ftoutln.h>
#include <freetype/tttables.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

constexpr double fixed_one = 65536;

/// FreeType is usually built without these texts, and offers this way to them.
std::string_view reason_for(FT_Error error) {
#undef FTERRORS_H_
#define FT_ERROR_START_LIST switch (FT_ERROR_BASE(error)) {
#define FT_ERRORDEF(name, code, text)                                                              \
    case code: return text;
#define FT_ERROR_END_LIST }
#include <freetype/fterrors.h>
    return "unknown error";
}

Result<void> check(FT_Error error, std::string_view what) {
    if (error == 0) return {};
    return Error{ErrorCode::invalid, concat(what, " cannot be read: ", reason_for(error))};
}

std::string tag_of(const FT_Var_Axis& axis) {
    std::string tag;
    for (const int shift : {24, 16, 8, 0}) tag += static_cast<char>(axis.tag >> shift);
    return tag.substr(0, tag.find(' '));
}

std::string range_of(const FT_Var_Axis& axis) {
    const auto plain = [](FT_Fixed value) {
        return std::round(static_cast<double>(value) / fixed_one * 1000) / 1000;
    };
    return concat(tag_of(axis), " from ", plain(axis.minimum), " to ", plain(axis.maximum));
}

Result<std::vector<FT_Fixed>> design_coordinates(std::span<const FT_Var_Axis> axes,
                                                 std::span<const FontAxisSetting> settings) {
    std::vector<FT_Fixed> coordinates;
    std::string offered;
    for (const FT_Var_Axis& axis : axes) {
        coordinates.push_back(axis.def);
        offered += concat(offered.empty() ? "" : ", ", range_of(axis));
    }
    for (const FontAxisSetting& setting : settings) {
        const auto axis = std::ranges::find(axes, setting.tag, tag_of);
        const double value = std::round(setting.value * fixed_one);
        if (axis == axes.end() || !(value >= static_cast<double>(axis->minimum) &&
                                    value <= static_cast<double>(axis->maximum))) {
            return Error{ErrorCode::invalid,
                         concat("font.axes sets '", setting.tag, "' to ", setting.value,
                                ", and the font has ", axes.empty() ? "no axes" : offered)};
        }
        coordinates[static_cast<std::size_t>(axis - axes.begin())] = static_cast<FT_Fixed>(value);
    }
    return coordinates;
}

/// What `FT_Outline_Decompose` draws with.
struct Pen {
    /// Points that are implied halfway between two others would lose their half units without.
    static constexpr int shift = 1;

    GlyphOutline& outline;
    double scale = 1;

    template <auto Draw, class... Points>
    static int draw(const Points*... points, void* self) {
        const Pen& pen = *static_cast<Pen*>(self);
        (pen.outline.*Draw)(OutlinePoint{static_cast<double>(points->x) * pen.scale,
                                         static_cast<double>(points->y) * pen.scale}...);
        return 0;
    }
};

constexpr FT_Outline_Funcs pen_functions = {
    Pen::draw<&GlyphOutline::move_to, FT_Vector>,
    Pen::draw<&GlyphOutline::line_to, FT_Vector>,
    Pen::draw<&GlyphOutline::quadratic_to, FT_Vector, FT_Vector>,
    Pen::draw<&GlyphOutline::cubic_to, FT_Vector, FT_Vector, FT_Vector>,
    Pen::shift,
    0};

} // namespace

Result<FontFace> FontFace::open(Bytes file, const FontSettings& settings) {
    FontFace font;
    FT_Library library = nullptr;
    GALLEY_TRY(check(FT_Init_FreeType(&library), "the font"));
    font.library_.reset(library, FT_Done_FreeType);
    GALLEY_TRY(check(FT_New_Memory_Face(library, file.data(), static_cast<FT_Long>(file.size()),
                                        settings.index, &font.face_),
                     "the font"));
    FT_Face face = font.face_;
    const auto* hhea = static_cast<const TT_HoriHeader*>(FT_Get_Sfnt_Table(face, FT_SFNT_HHEA));
    if (!FT_IS_SCALABLE(face) || face->units_per_EM == 0 || hhea == nullptr)
        return Error{ErrorCode::unsupported, "it has no outlines to make a distance field of"};
    if (face->charmap == nullptr && FT_Select_Charmap(face, FT_ENCODING_MS_SYMBOL) != 0)
        return Error{ErrorCode::unsupported, "it has no map from Unicode to its glyphs"};
    font.hhea_ascent_ = hhea->Ascender;
    font.hhea_descent_ = hhea->Descender;
    GALLEY_TRY(font.set_axes(settings.axes));
    return font;
}

Result<void> FontFace::set_axes(std::span<const FontAxisSetting> settings) {
    std::vector<FT_Var_Axis> axes;
    if (FT_HAS_MULTIPLE_MASTERS(face_)) {
        FT_MM_Var* variations = nullptr;
        GALLEY_TRY(check(FT_Get_MM_Var(face_, &variations), "its axes"));
        axes.assign(variations->axis, variations->axis + variations->num_axis);
        FT_Done_MM_Var(library_.get(), variations);
    }
    GALLEY_LET(std::vector<FT_Fixed> values, design_coordinates(axes, settings));
    if (axes.empty()) return {};
    const auto count = static_cast<FT_UInt>(axes.size());
    GALLEY_TRY(check(FT_Set_Var_Design_Coordinates(face_, count, values.data()), "its axes"));
    GALLEY_TRY(check(FT_Get_Var_Blend_Coordinates(face_, count, values.data()), "its axes"));
    // The layout tables count in steps of 2^-14.
    for (const FT_Fixed value : values)
        coordinates_.push_back(static_cast<double>((value + 2) >> 2) * 4 / fixed_one);
    return {};
}

std::vector<FontCharacter> FontFace::characters() const {
    std::vector<FontCharacter> all;
    FT_UInt glyph = 0;
    for (FT_ULong code = FT_Get_First_Char(face_, &glyph); glyph != 0 && code <= 0x10FFFF;
         code = FT_Get_Next_Char(face_, code, &glyph)) {
        if (all.empty() || code > all.back().code_point)
            all.push_back({static_cast<std::uint32_t>(code), glyph});
    }
    return all;
}

FontMetrics FontFace::metrics() const {
    const auto in_ems = [&](FT_Short units) {
        return static_cast<float>(units) / static_cast<float>(face_->units_per_EM);
    };
    return {in_ems(face_->ascender), in_ems(face_->descender), in_ems(face_->height),
            in_ems(face_->underline_position), in_ems(face_->underline_thickness)};
}

FontOrigin FontFace::origin() const {
    return {.family = face_->family_name != nullptr ? face_->family_name : "",
            .index = static_cast<std::uint32_t>(face_->face_index & 0xFFFF),
            .units_per_em = face_->units_per_EM,
            .glyph_count = static_cast<std::uint32_t>(face_->num_glyphs),
            .hhea_ascent = hhea_ascent_,
            .hhea_descent = hhea_descent_};
}

Result<float> FontFace::load(std::uint32_t glyph, std::uint32_t texels_per_em,
                             GlyphOutline& outline) {
    const std::string name = concat("glyph ", glyph);
    GALLEY_TRY(check(FT_Load_Glyph(face_, glyph, FT_LOAD_NO_SCALE), name));
    Pen pen = {outline, static_cast<double>(texels_per_em) / (face_->units_per_EM << Pen::shift)};
    GALLEY_TRY(check(FT_Outline_Decompose(&face_->glyph->outline, &pen_functions, &pen), name));
    return static_cast<float>(face_->glyph->metrics.horiAdvance) /
           static_cast<float>(face_->units_per_EM);
}

} // namespace galley
