// The generated widgets, worked by ImGui's own input and with no window.

#include "editor/ui/fields.h"

#include "editor/ui/gui.h"
#include "editor/ui/widgets.h"

#include <galley/data/type.h>

#include <gtest/gtest.h>

namespace galley::editor {
namespace {

enum class Rig : std::uint8_t { sloop, ketch };

void describe(EnumType<Rig>& type) {
    type.name("Rig").value("sloop", Rig::sloop).value("ketch", Rig::ketch);
}

struct Boat {
    bool is_moored = false;
    float load = 0.5F;
    std::uint8_t crew = 3;
    std::string name = "Tern";
    Rig rig = Rig::sloop;
    std::array<float, 4> rotation = {0, 0, 0, 1};
    std::vector<std::int32_t> berths = {4, 7};
    std::optional<std::uint32_t> licence = {};
    AssetRef<void> flag = {};
};

void describe(StructType<Boat>& type) {
    type.name("Boat")
        .field("is_moored", &Boat::is_moored, "")
        .field("load", &Boat::load, "", {0, 1})
        .field("crew", &Boat::crew, "")
        .field("name", &Boat::name, "")
        .field("rig", &Boat::rig, "")
        .field("rotation", &Boat::rotation, "")
        .field("berths", &Boat::berths, "")
        .field("licence", &Boat::licence, "", {100, 999})
        .field("flag", &Boat::flag, "");
}

/// Of a `Ui`, fields need only its assets.
class TwoAssets final : public Ui {
public:
    std::vector<AssetItem> find_assets(TypeCode /*type*/, std::string_view part) override {
        std::vector<AssetItem> all = {{"game:/alfa.png"}, {"game:/100%s##.png"}};
        std::erase_if(all, [&](auto& item) { return item.source.find(part) == std::string::npos; });
        return all;
    }

    void redraw() override {}
    void redraw_in(double /*seconds*/) override {}
    [[nodiscard]] float scale() const override { return 1; }
    rhi::Device& device() override { std::abort(); }
    [[nodiscard]] std::uint64_t render_revision() const override { return 0; }
    void note_graph(std::string_view /*name*/, const render::FrameGraph& /*graph*/) override {}
    Panel& add(std::unique_ptr<Panel> /*panel*/) override { std::abort(); }
    Panel* find(std::string_view /*id*/) override { return nullptr; }
    bool show(std::string_view /*id*/, bool /*takes_focus*/) override { return false; }
    void remove(std::string_view /*id*/) override {}
    void open(std::string /*source*/) override {}
    void reveal(std::string /*source*/) override {}
    void ask(Question /*question*/) override {}
    void ask(Prompt /*prompt*/) override {}
    void say(std::string /*news*/) override {}
    void report(Diagnostic /*problem*/) override {}
};

class Fields : public testing::Test {
protected:
    void SetUp() override {
        gui->probe.emplace();
        settle();
    }

    void settle() {
        for (int left = 3; left > 0; left = gui->has_input() ? 3 : left - 1) {
            gui->begin_frame({600, 800}, 1, 0.2);
            ImGui::SetNextWindowPos({0, 0});
            ImGui::SetNextWindowSize({600, 800});
            ImGui::Begin("fields");
            if (auto edit = edit_fields(ui, type_of<Boat>(), value, options)) {
                if (applies) value.set(edit->field, edit->value);
                edits.push_back(*std::move(edit));
            }
            ImGui::End();
            gui->end_frame();
        }
    }

    void move_to(const std::string& name, float right = 0) {
        const DataNode* box = gui->probe->widgets.find(name);
        ASSERT_NE(box, nullptr) << name;
        const auto middle = [&](std::size_t axis) {
            return static_cast<float>(*box->items()[axis].as_number() +
                                      *box->items()[axis + 2].as_number()) /
                   2;
        };
        ImGui::GetIO().AddMousePosEvent(middle(0) + right, middle(1));
        settle();
    }

    void set_button(bool is_down) {
        ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, is_down);
        settle();
    }

    void click(const std::string& name) {
        move_to(name);
        set_button(true);
        set_button(false);
    }

    void type(const char* text, ImGuiKey last = ImGuiKey_Enter) {
        ImGui::GetIO().AddInputCharactersUTF8(text);
        settle();
        ImGui::GetIO().AddKeyEvent(last, true);
        ImGui::GetIO().AddKeyEvent(last, false);
        settle();
    }

    /// The value of the one edit since the last call, which must be a whole one of `field`.
    DataNode only_edit(std::string_view field) {
        const std::vector<FieldEdit> made = std::exchange(edits, {});
        EXPECT_EQ(made.size(), 1U);
        if (made.empty()) return {};
        EXPECT_EQ(made[0].field, field);
        EXPECT_EQ(made[0].phase, EditPhase::whole);
        return made[0].value;
    }

    std::unique_ptr<Gui> gui = *Gui::create(GALLEY_FONT_DIR);
    TwoAssets ui;
    DataNode value = DataNode::object();
    FieldOptions options = {.name = "boat"};
    bool applies = true;
    std::vector<FieldEdit> edits;
};

TEST_F(Fields, AClickIsOneEdit) {
    click("boat/is_moored");
    EXPECT_EQ(only_edit("is_moored"), DataNode(true));
    click("boat/rig");
    click("choice/ketch");
    EXPECT_EQ(only_edit("rig"), DataNode("ketch"));
    click("boat/licence/set");
    EXPECT_EQ(only_edit("licence"), DataNode(100));
}

TEST_F(Fields, ADragHasPhasesAndGoesOnWhetherOrNotItIsApplied) {
    applies = false;
    move_to("boat/load");
    set_button(true);
    for (const float right : {20.0F, 40.0F, 900.0F}) move_to("boat/load", right);
    set_button(false);

    ASSERT_EQ(edits.size(), 4U);
    EXPECT_EQ(edits[0].phase, EditPhase::begin);
    EXPECT_EQ(edits[1].phase, EditPhase::change);
    EXPECT_GT(*edits[1].value.as_number(), *edits[0].value.as_number());
    EXPECT_EQ(edits[3].phase, EditPhase::end);
    EXPECT_EQ(edits[3].value, DataNode(1.0));
}

TEST_F(Fields, WhatIsTypedCountsOnceItIsWholeAndStaysInRange) {
    click("boat/crew");
    type("12");
    EXPECT_EQ(only_edit("crew"), DataNode(12));
    click("boat/load");
    type("7");
    EXPECT_EQ(only_edit("load"), DataNode(1.0));
    click("boat/crew");
    type("300");
    EXPECT_EQ(only_edit("crew"), DataNode(255));
    click("boat/name");
    type(" %s ##2");
    EXPECT_EQ(only_edit("name"), DataNode("Tern %s ##2"));
}

TEST_F(Fields, EscapeAndNonsenseChangeNothing) {
    click("boat/name");
    type("x", ImGuiKey_Escape);
    click("boat/crew");
    type("9", ImGuiKey_Escape);
    for (const char* field : {"boat/load", "boat/rotation/0"}) {
        click(field);
        type("nan");
    }
    EXPECT_EQ(edits.size(), 0U);
}

TEST_F(Fields, ARotationIsTypedInDegrees) {
    click("boat/rotation/1");
    type("180");
    EXPECT_EQ(only_edit("rotation"), DataNode::array({0.0, 1.0, 0.0, 0.0}));
}

TEST_F(Fields, AListGrowsAndShrinks) {
    click("boat/berths/add");
    EXPECT_EQ(only_edit("berths"), DataNode::array({4, 7, 0}));
    click("boat/berths/0/remove");
    EXPECT_EQ(only_edit("berths"), DataNode::array({7, 0}));
}

TEST_F(Fields, AnAssetIsPickedByClickOrBySearch) {
    click("boat/flag");
    click("choice/100%s##.png");
    EXPECT_EQ(only_edit("flag"), DataNode("game:/100%s##.png"));
    click("boat/flag");
    type("alf");
    EXPECT_EQ(only_edit("flag"), DataNode("game:/alfa.png"));
}

TEST_F(Fields, AnOverrideCanBeRevertedUnlessAllIsReadOnly) {
    options.is_overridden = [](const FieldInfo& field) { return field.name == "crew"; };
    settle();
    EXPECT_EQ(gui->probe->widgets.find("boat/load/revert"), nullptr);
    click("boat/crew/revert");
    ASSERT_EQ(edits.size(), 1U);
    EXPECT_TRUE(edits[0].reverts);

    options.is_read_only = true;
    for (const char* name : {"boat/crew/revert", "boat/is_moored", "boat/berths/add"}) click(name);
    EXPECT_EQ(edits.size(), 1U);
}

TEST(Gui, MissingFontsAreAnErrorThatNamesThem) {
    const Result<std::unique_ptr<Gui>> gui = Gui::create("no such folder");
    ASSERT_FALSE(gui);
    EXPECT_NE(gui.error().message.find("no such folder/Inter-Regular.ttf"), std::string::npos);
}

} // namespace
} // namespace galley::editor
