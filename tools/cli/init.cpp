#include "cook/edits/init.h"

#include "cli/command.h"
#include "cli/printing.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

namespace galley {
namespace {

std::string listed(std::span<const std::string> words, std::string_view prefix) {
    std::string text;
    for (const std::string& word : words) text += concat(text.empty() ? "" : " ", prefix, word);
    return text;
}

void print_report(const InitReport& report, const InitOptions& options) {
    print_line(concat("wrote ", project_file_name, " for ", counted(report.assets, "asset")));
    if (options.two_d) print_line("  every image is a sprite");
    if (!report.raw_extensions.empty()) {
        print_line(
            concat("  a rule passes other data through raw: ", listed(report.raw_extensions, ".")));
    }
    for (const std::string& file : report.raw_files)
        print_line(concat("  ", file, " is another program's, and a rule passes it through raw"));
    for (const auto& [file, address, rival] : report.yielded) {
        print_line(concat("  ", file, " is ", address, ", to tell it from ", rival));
    }
    for (const auto& [folder, reason] : report.skipped_folders) {
        print_line(concat("  ", folder, "/ is skipped: ", describe_skip(reason)));
    }
    if (!report.ignore_entries.empty()) {
        print_line(concat("added to .gitignore: ", listed(report.ignore_entries, "")));
    }
    print_line("next: galley cook");
}

DataNode report_json(const InitReport& report) {
    const auto strings = [](const std::vector<std::string>& texts) {
        return DataNode::array({texts.begin(), texts.end()});
    };
    DataNode yielded = DataNode::array();
    for (const auto& [file, address, rival] : report.yielded) {
        yielded.push_back(
            DataNode::object({{"file", file}, {"address", address}, {"rival", rival}}));
    }
    DataNode skipped = DataNode::array();
    for (const auto& [folder, reason] : report.skipped_folders) {
        skipped.push_back(
            DataNode::object({{"folder", folder}, {"reason", describe_skip(reason)}}));
    }
    return DataNode::object({{"assets", report.assets},
                             {"raw_extensions", strings(report.raw_extensions)},
                             {"raw_files", strings(report.raw_files)},
                             {"resolved_collisions", std::move(yielded)},
                             {"skipped_folders", std::move(skipped)},
                             {"gitignore", strings(report.ignore_entries)},
                             {"diagnostics", to_json(report.warnings)}});
}

class InitCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("init", "Write galley.toml for the art in this folder",
                       "  galley init && galley cook\n"
                       "  galley init --2d                          for sprites and pixel art\n"
                       "  galley -C path/to/art init");
        syntax.flag("--2d", options_.two_d, "Make every image a sprite: exact pixels, no mips");
    }

    [[nodiscard]] bool needs_project() const override { return false; }

    Result<ExitStatus> run(Invocation& invocation) override {
        JobSystem jobs;
        GALLEY_LET(const InitReport report,
                   init_project(invocation.folder, *invocation.toolset, options_, jobs));
        print_diagnostics(report.warnings);
        if (invocation.json) {
            print_json(report_json(report));
        } else {
            print_report(report, options_);
        }
        return ExitStatus::done;
    }

private:
    InitOptions options_;
};

} // namespace

std::unique_ptr<Command> init_command() {
    return std::make_unique<InitCommand>();
}

} // namespace galley
