#include "cli/command.h"
#include "cli/entry_facts.h"
#include "cli/printing.h"
#include "cook/action.h"
#include "cook/external_tools.h"
#include "cook/store/ledger.h"
#include "cook/store/records.h"
#include "processors/builtin/builtin.h"
#include "processors/texture/texture_fidelity.h"

#include <galley/core/file.h>
#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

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

/// The source of `action`, if it and the settings are still what the last cook found.
Result<Buffer> source_as_cooked(const Invocation& invocation, const Action& action) {
    Ledger ledger(invocation.project->ledger_file(invocation.target));
    ledger.load();
    GALLEY_LET(Buffer file, read_file(action.source->file->path()));
    Receipt receipt;
    if (!decode_record(ledger.find(Ledger::Table::actions, action.key), receipt) ||
        receipt.recipe != action.recipe->key || receipt.source != sha256(file)) {
        return Error{ErrorCode::invalid,
                     "the source or its settings have changed since the last cook"};
    }
    return file;
}

Result<double> psnr_of(const Invocation& invocation, const Action& action, Bytes payload,
                       JobSystem& jobs) {
    if (action.recipe->handler->name != "texture")
        return Error{ErrorCode::unsupported, "the source is no image file"};
    GALLEY_LET(const Buffer file, source_as_cooked(invocation, action));
    GALLEY_LET(const auto settings,
               from_node<TextureSettings>(*action.recipe->settings.find("texture")));
    const Limits& limits = invocation.project->limits;
    ExternalTools tools(limits.action_seconds);
    Result<double> psnr =
        measure_psnr(payload, file, settings, limits.sources.image_side, jobs, tools);
    if (!psnr && psnr.error().code == ErrorCode::pending)
        return Error{ErrorCode::unsupported, "only a cook reads images of this kind"};
    return psnr;
}

/// `psnr`, or `lossless`, or why neither is known. Floats make colour HDR, which no recipe can say.
void add_texture_facts(const Invocation& invocation, const Action& action, Bytes payload,
                       JobSystem& jobs, DataNode& facts) {
    if (action.recipe->role == "color" && is_float(TextureView::open(payload)->format())) {
        facts.set("role", "hdr");
        facts.set("role_reason", "it is colour, and its pixels are floats");
    }
    const Result<double> psnr = psnr_of(invocation, action, payload, jobs);
    if (!psnr) {
        const std::string& message = psnr.error().message;
        facts.set("psnr_unknown", message.substr(0, message.find('\n')));
    } else if (std::isinf(*psnr)) {
        facts.set("lossless", true);
    } else {
        facts.set("psnr", std::round(*psnr * 100) / 100);
    }
}

/// The processor and the settings that a cook would use now, and what they have cost a texture.
void add_recipe(const Invocation& invocation, const Plan& plan, const CatalogEntry& entry,
                Bytes payload, JobSystem& jobs, DataNode& facts) {
    const Source* source = plan.asset_at(entry.source);
    if (source == nullptr || source->problem != nullptr) return;
    const std::size_t hash = entry.stored_as.find('#');
    Actions actions(plan);
    const Result<Maker> maker = actions.maker_of(
        *source, hash == entry.stored_as.npos ? "" : entry.stored_as.substr(hash + 1));
    if (!maker) return;
    const Recipe& recipe = *maker->action->recipe;
    facts.set("processor", recipe.handler->name);
    if (!recipe.role.empty()) {
        facts.set("role", recipe.role);
        facts.set("role_reason", what_decided_role(*source, entry));
    }
    if (entry.type.code == texture_type().code)
        add_texture_facts(invocation, *maker->action, payload, jobs, facts);
    facts.set("settings", recipe.settings);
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
        syntax.takes_target();
    }

    Result<ExitStatus> run(Invocation& invocation) override {
        const Project& project = *invocation.project;
        GALLEY_LET(const CookedContent content, CookedContent::open(project, invocation.target));
        GALLEY_LET(const std::string name, invocation.uri_for(name_));
        GALLEY_LET(const std::size_t index, content.find(name));
        const CatalogEntry entry = content.catalog().entry(index);
        GALLEY_LET(const Buffer payload, content.payload_of(entry));
        GALLEY_LET(const DataNode details, describe_payload(entry.type.code, payload));

        JobSystem jobs;
        const Plan plan(project, invocation.target, jobs);
        DataNode facts = entry_facts(project, plan.tree(), content, index);
        for (const DataNode::Member& detail : details.members())
            facts.set(detail.key, detail.value);
        add_recipe(invocation, plan, entry, payload, jobs, facts);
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
};

} // namespace

std::unique_ptr<Command> inspect_command() {
    return std::make_unique<InspectCommand>();
}

} // namespace galley
