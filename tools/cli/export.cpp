#include "cli/content_choice.h"
#include "cli/entry_facts.h"
#include "cli/output_file.h"
#include "cli/printing.h"
#include "cook/external_tools.h"
#include "cook/queries/cooked_content.h"
#include "os/disk.h"
#include "os/path.h"
#include "os/program.h"
#include "processors/audio/audio_export.h"
#include "processors/builtin/builtin.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/core/file.h>

namespace galley {
namespace {

/// The programs in `PATH`, and the worker that lies beside this program, which decodes sounds.
class ExportTools final : public ToolRunner {
public:
    explicit ExportTools(const Invocation& invocation)
        : worker_(installed_worker_program()),
          seconds_((invocation.project ? invocation.project->limits : Limits()).action_seconds),
          others_(seconds_) {}

    Result<Buffer> run_tool(const ToolCall& call) override {
        if (call.program != sound_decoder_program) return others_.run_tool(call);
        GALLEY_LET(const std::string folder, create_temporary_folder());
        Result<Buffer> output = decode_in(folder, call);
        GALLEY_TRY(remove_tree(folder));
        return output;
    }

private:
    [[nodiscard]] Result<Buffer> decode_in(const std::string& folder, const ToolCall& call) const {
        const std::string input = join_path(folder, call.input_name);
        const std::string output = join_path(folder, call.output_name);
        GALLEY_TRY(replace_file(input, call.input));
        GALLEY_TRY(run_program(worker_, {call.arguments.front(), input, output}, seconds_));
        return read_file(output);
    }

    std::string worker_;
    double seconds_;
    ExternalTools others_;
};

class ExportCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("export", "Write a cooked asset out for other tools",
                       "  galley export assets:/Game/Textures/planks -o planks.dds\n"
                       "  galley export Textures/planks.png --mip 2 -o small.png\n"
                       "  galley export Textures/sky.hdr --face 2 -o up.exr\n"
                       "  galley export Scenes/dock.level -o ../flat.level");
        syntax.argument("ADDRESS", name_, "The asset's address, or its source's path or URI");
        syntax.option(
            "-o,--output", "FILE", file_,
            "A texture's ends in .png, .exr, .ktx2 or .dds; a model's in .glb; a sound's in .wav; "
            "a shader stage's in .spv; a document's in .json, or in .prefab or .level for XML");
        syntax.option("--mip", "N", part_.mip, "Only this mip; 0 is the largest");
        syntax.option("--layer", "N", part_.layer, "Only this layer of an array, from 0");
        syntax.option("--face", "N", part_.face,
                      "Only this face of a cube map: 0 to 5 for +X, -X, +Y, -Y, +Z, -Z");
        syntax.flag("--force", force_, "Replace FILE even if it is part of the project");
        content_.declare(syntax);
    }

    [[nodiscard]] bool needs_project() const override { return !content_.is_folder(); }

    Result<ExitStatus> run(Invocation& invocation) override {
        if (!file_) return Error{ErrorCode::invalid, "name the file to write with -o"};
        GALLEY_LET(const CookedContent content, content_.open(invocation));
        GALLEY_LET(const std::string name, invocation.uri_for(name_));
        GALLEY_LET(const std::size_t index, content.find(name));
        GALLEY_LET(const CatalogEntry entry,
                   through_atlas(content, content.catalog().entry(index)));
        GALLEY_LET(const Buffer payload, content.payload_of(entry));
        JobSystem jobs;
        ExportTools tools(invocation);
        const std::string extension = ascii_lower(extension_of(*file_));
        const auto payload_at = [&](std::string_view address) {
            return payload_named(content, address);
        };
        GALLEY_LET(const Buffer bytes, export_payload(entry.type.code, payload, extension, part_,
                                                      payload_at, jobs, tools));
        if (!force_) GALLEY_TRY(check_is_no_source(invocation, *file_, jobs));
        GALLEY_TRY(replace_file(*file_, bytes));

        if (invocation.json) {
            print_json(DataNode::object(
                {{"address", entry.address}, {"file", *file_}, {"size", bytes.size()}}));
        } else {
            print_notice(concat("wrote ", *file_, " (", size_text(bytes.size()), ')'));
        }
        if (entry.type == raw_type() && extension != ascii_lower(extension_of(entry.source)))
            print_notice(concat("note: ", entry.address, " is raw, so nothing was converted"));
        note_if_source(invocation, *file_, jobs);
        return ExitStatus::done;
    }

private:
    std::string name_;
    ContentChoice content_;
    std::optional<std::string> file_;
    TexturePart part_;
    bool force_ = false;
};

} // namespace

std::unique_ptr<Command> export_command() {
    return std::make_unique<ExportCommand>();
}

} // namespace galley
