// What panels get each frame: the window's services, and the way to each other.
//
// The editor sleeps unless there is input, the workspace has news, or somebody asks for a frame.

#pragma once

#include "editor/ui/panel.h"

#include <galley/core/diagnostic.h>
#include <galley/core/type_code.h>

#include <functional>
#include <memory>

namespace galley::rhi {
class Device;
}

namespace galley::render {
class FrameGraph;
}

namespace galley::editor {

/// One button of a question.
struct Answer {
    std::string label;
    std::function<void()> then = {};
};

/// Enter gives the first answer, and Escape the last. Its buttons are named `dialog/LABEL`.
struct Question {
    std::string title;
    std::string text = {};
    std::vector<Answer> answers;
};

/// Asks for one line. Its widgets are named `dialog/text`, `dialog/VERB` and `dialog/Cancel`.
struct Prompt {
    std::string title;
    std::string text = {}; ///< what the field starts with
    std::string verb = "OK";

    /// An error is shown below the field, and the dialog stays.
    std::function<Result<void>(const std::string& text)> then;
};

/// An asset as a picker lists it and as a drag carries it.
struct AssetItem {
    std::string source;       ///< as a document names it: `game:/a.glb`, `game:/a.glb#mesh/Hull`
    std::string address = {}; ///< empty if it has not cooked
    TypeCode type = {};
};

class Ui {
public:
    virtual ~Ui() = default;

    /// Asks for another frame after this one: for what moves, and while waiting for a load.
    virtual void redraw() = 0;

    /// Asks for a frame within `seconds`.
    virtual void redraw_in(double seconds) = 0;

    /// Pixels to a point. An image that is to be sharp has its size in points times this.
    [[nodiscard]] virtual float scale() const = 0;

    /// It is the null device in a build without Vulkan. What a panel submits to its graphics queue
    /// runs before the interface is drawn. The editor ends its frames.
    [[nodiscard]] virtual rhi::Device& device() = 0;

    /// Grows whenever `Renderer::update` has said that something may look different. A picture that
    /// was drawn at another revision is stale.
    [[nodiscard]] virtual std::uint64_t render_revision() const = 0;

    /// Gives the render graph panel a copy of a frame that has just been executed.
    virtual void note_graph(std::string_view name, const render::FrameGraph& graph) = 0;

    /// Gives `panel` a tab, in front if it has a source. No other may have its id.
    virtual Panel& add(std::unique_ptr<Panel> panel) = 0;

    [[nodiscard]] virtual Panel* find(std::string_view id) = 0;

    /// Brings a panel's tab to the front, and says whether there is such a panel.
    virtual bool show(std::string_view id, bool takes_focus = true) = 0;

    /// Ends a panel when this frame ends, without asking.
    virtual void remove(std::string_view id) = 0;

    /// These go to every `Feature`, after the panels of this frame.
    virtual void open(std::string source) = 0;
    virtual void reveal(std::string source) = 0;

    /// The cooked assets of `type`, which may be `any_type`, with `part` in their name.
    [[nodiscard]] virtual std::vector<AssetItem> find_assets(TypeCode type,
                                                             std::string_view part) = 0;

    /// Dialogs are modal, and come one after the other.
    virtual void ask(Question question) = 0;
    virtual void ask(Prompt prompt) = 0;

    /// Both go to the status bar and the console.
    virtual void say(std::string news) = 0;
    virtual void report(Diagnostic problem) = 0;

    /// Reports the error of `result`, if it has one, and says whether it succeeded.
    template <class T>
    bool check(const Result<T>& result, std::string file = {}) {
        if (!result) report(to_diagnostic(result.error(), std::move(file)));
        return static_cast<bool>(result);
    }
};

} // namespace galley::editor
