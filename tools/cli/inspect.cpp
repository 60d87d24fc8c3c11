#include "cli/content_choice.h"
#include "cli/entry_facts.h"
#include "cli/printing.h"
#include "cook/action.h"
#include "cook/external_tools.h"
#include "cook/rehearsal.h"
#include "processors/builtin/builtin.h"
#include "processors/texture/texture_fidelity.h"
#include "processors/texture/texture_settings.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <array>
#include <cmath>

namespace galley {
namespace {

std::string what_decided_role(const Source& source, const CatalogEntry& entry) {
    if (entry.stored_as != source.address) return "a reference asks for it";
    if (!role_set_in(source.settings->sections, *source.recipe->handler).empty())
        return "a rule or the sidecar sets it";
    const std::string_view word = guess_role(source.file->name()).word;
    return word.empty() ? "no word of the file's name suggests another"
                        : concat("the word '", word, "' in the file's name");
}

/// The fragment of the output that holds the entry's payload.
std::string_view fragment_of(const CatalogEntry& entry) {
    const std::size_t hash = entry.stored_as.find('#');
    return hash == entry.stored_as.npos ? "" : entry.stored_as.substr(hash + 1);
}

Result<double> psnr_of(const Invocation& invocation, const CatalogEntry& entry,
                       const TextureView& texture, JobSystem& jobs) {
    if (!is_compressed(texture.format())) return INFINITY;
    GALLEY_LET(const Buffer payload,
               rehearse(*invocation.project,
                        {.flavor = invocation.flavor, .worker_program = installed_worker_program()},
                        {entry.source, fragment_of(entry), "texture", "encode", false}, jobs));
    GALLEY_LET(const TextureView reference, TextureView::open(payload));
    ExternalTools tools(invocation.project->limits.action_seconds);
    return measure_psnr(texture, reference, jobs, tools);
}

/// `psnr`, or `lossless`, or why neither is known. Floats make colour HDR, which no recipe can say.
void add_texture_facts(const Invocation& invocation, const CatalogEntry& entry,
                       const Recipe& recipe, Bytes payload, JobSystem& jobs, DataNode& facts) {
    const TextureView texture = *TextureView::open(payload);
    if (recipe.role == "color" && is_float(texture.format())) {
        facts.set("role", "hdr");
        facts.set("role_reason", "it is colour, and its pixels are floats");
    }
    const Result<double> psnr = psnr_of(invocation, entry, texture, jobs);
    if (!psnr) {
        const std::string& message = psnr.error().message;
        facts.set("psnr_unknown", message.substr(0, message.find('\n')));
    } else if (std::isinf(*psnr)) {
        facts.set("lossless", true);
    } else {
        facts.set("psnr", std::round(*psnr * 100) / 100);
    }
}

/// A model has sections of settings for all of its parts, of which few concern any one.
DataNode settings_that_shape(std::string_view fragment, const DataNode& settings) {
    constexpr std::pair<std::string_view, std::array<std::string_view, 2>> model_parts[] = {
        {"animation/", {"animation", "model"}},
        {"clusters/", {"clusters", "model"}},
        {"collision/", {"collision", "model"}},
        {"material/", {"model"}},
        {"mesh/", {"mesh", "model"}},
        {"pages/", {"clusters", "model"}},
        {"sdf/", {"sdf", "model"}},
        {"skeleton/", {"model"}},
        {"texture/", {"texture"}}};
    if (settings.find("model") == nullptr) return settings;
    for (const auto& [kind, names] : model_parts) {
        if (!fragment.starts_with(kind)) continue;
        DataNode chosen = DataNode::object();
        for (const std::string_view name : names) {
            if (const DataNode* section = settings.find(name))
                chosen.set(std::string(name), *section);
        }
        return chosen;
    }
    return settings;
}

/// The processor and the settings that a cook would use now, and what they have cost a texture.
void add_recipe(const Invocation& invocation, const Plan& plan, const CatalogEntry& entry,
                Bytes payload, JobSystem& jobs, DataNode& facts) {
    const Source* source = plan.asset_at(entry.source);
    if (source == nullptr || source->problem != nullptr) return;
    Actions actions(plan);
    const Result<Maker> maker = actions.maker_of(*source, fragment_of(entry));
    if (!maker) return;
    const Recipe& recipe = *maker->action->recipe;
    facts.set("processor", recipe.handler->name);
    if (!recipe.role.empty()) {
        facts.set("role", recipe.role);
        facts.set("role_reason", what_decided_role(*source, entry));
    }
    if (entry.type.code == texture_type().code)
        add_texture_facts(invocation, entry, recipe, payload, jobs, facts);
    facts.set("settings", settings_that_shape(fragment_of(entry), recipe.settings));
}

/// Settings by the keys that a rule would use: `texture.mips`.
DataNode with_dotted_keys(const DataNode& settings) {
    DataNode flat = DataNode::object();
    for (const DataNode::Member& section : settings.members()) {
        for (const DataNode::Member& setting : section.value.members())
            flat.set(concat(section.key, '.', setting.key), setting.value);
    }
    return flat;
}

class InspectCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("inspect", "Show one cooked asset",
                       "  galley inspect assets:/Game/Boats/Ferry\n"
                       "  galley inspect Textures/planks.png --json");
        syntax.argument("ADDRESS", name_, "The asset's address, or its source's path or URI");
        content_.declare(syntax);
    }

    [[nodiscard]] bool needs_project() const override { return !content_.is_folder(); }

    Result<ExitStatus> run(Invocation& invocation) override {
        GALLEY_LET(const CookedContent content, content_.open(invocation));
        GALLEY_LET(const std::string name, invocation.uri_for(name_));
        GALLEY_LET(const std::size_t index, content.find(name));
        const CatalogEntry entry = content.catalog().entry(index);
        GALLEY_LET(Buffer payload, content.payload_of(entry));
        const auto payload_at = [&](std::string_view address) {
            return payload_named(content, address);
        };
        GALLEY_LET(const DataNode details, describe_payload(entry.type.code, payload, payload_at));

        JobSystem jobs;
        std::optional<Plan> plan;
        if (invocation.project) plan.emplace(*invocation.project, invocation.flavor, jobs);
        DataNode facts = entry_facts(invocation, plan ? &plan->tree() : nullptr, content, index);
        for (const DataNode::Member& detail : details.members())
            facts.set(detail.key, detail.value);
        if (!content_.is_folder()) { // a pack may have been cooked from other sources and settings
            GALLEY_LET(const CatalogEntry pictured, through_atlas(content, entry));
            if (pictured.address != entry.address) {
                GALLEY_LET(payload, content.payload_of(pictured));
                GALLEY_TRY(TextureView::open(payload));
            }
            add_recipe(invocation, *plan, pictured, payload, jobs, facts);
        }
        if (invocation.json) {
            print_json(facts);
        } else {
            if (DataNode* settings = facts.find("settings"))
                *settings = with_dotted_keys(*settings);
            print_facts(facts);
        }
        return ExitStatus::done;
    }

private:
    std::string name_;
    ContentChoice content_;
};

} // namespace

std::unique_ptr<Command> inspect_command() {
    return std::make_unique<InspectCommand>();
}

} // namespace galley
