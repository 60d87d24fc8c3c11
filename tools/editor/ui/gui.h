// ImGui's context, and what our widgets keep beside it. It knows no window and no device, so an
// interface can be built and measured without either.

#pragma once

#include "editor/ui/pictures.h"
#include "editor/ui/theme.h"
#include "editor/ui/ui.h"

#include <galley/data/data_node.h>

#include <array>

namespace galley::editor {

/// The ids that `picture` gives have this bit, and those of a screen's own textures do not.
inline constexpr ImTextureID picture_bit = ImTextureID{1} << 63;

/// What the functions of probe.h have been told in this frame.
struct ProbeNotes {
    DataNode widgets = DataNode::object(); ///< left, top, right and bottom, in pixels
    DataNode states = DataNode::object();
};

/// A field that is being dragged or typed into.
struct FieldGesture {
    ImGuiID field = 0;
    int frame = 0; ///< in which the field was last drawn
    DataNode value = {};
    bool has_begun = false; ///< whether the caller has been told

    /// Those of a rotation as the user has them, since several give the same quaternion.
    std::optional<std::array<float, 3>> angles = {};
    ImGuiID angles_of = 0;
};

struct PickerChoice {
    std::string name;
    std::string detail;
    DataNode value;
};

/// There is one at a time.
class Gui {
public:
    /// `font_folder` is share/galley/fonts of an installation.
    [[nodiscard]] static Result<std::unique_ptr<Gui>> create(const std::string& font_folder);
    [[nodiscard]] static Gui& current();

    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;
    ~Gui();

    /// `seconds` have passed since the last frame began.
    void begin_frame(ImVec2 pixels, float scale, double seconds);

    /// Valid until the next frame begins.
    ImDrawData& end_frame();

    /// Whether input is left for further frames, since ImGui takes one change of a key in each.
    [[nodiscard]] bool has_input() const;

    void want_frame_in(double seconds);

    /// The shortest of those wishes in this frame.
    [[nodiscard]] std::optional<double> wanted_delay() const { return wanted_delay_; }

    std::array<ImFont*, 3> faces = {};       ///< regular, strong and code
    std::vector<const rhi::Image*> pictures; ///< of this frame
    std::optional<ProbeNotes> probe;         ///< only if somebody is looking
    std::vector<AssetItem> dragged_assets;
    FieldGesture gesture;
    bool panel_has_focus = false; ///< the one that is being drawn

    /// Of the picker that is open.
    std::string picker_search;
    std::vector<PickerChoice> picker_choices;

private:
    Gui();

    ImGuiContext* context_;
    std::optional<double> wanted_delay_;
};

/// Gives the current context our colours, spacing and fonts.
[[nodiscard]] Result<void> apply_theme(Gui& gui, const std::string& font_folder);

} // namespace galley::editor
