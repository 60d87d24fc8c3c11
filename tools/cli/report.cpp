#include "cli/content_choice.h"
#include "cli/output_file.h"
#include "cli/printing.h"
#include "os/disk.h"
#include "pack/report/page.h"
#include "pack/report/size_report.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley {
namespace {

using Row = std::vector<std::string>;

/// A table of the first `most` items, after an empty line; nothing if there are none.
template <class Item, class RowOf>
void print_list(Row heads, const std::vector<Item>& items, std::size_t most, RowOf row_of) {
    if (items.empty()) return;
    std::vector<Row> rows = {std::move(heads)};
    for (const Item& item : std::span(items).first(std::min(most, items.size()))) {
        rows.push_back(row_of(item));
        rows.back().front().insert(0, "  ");
    }
    print_line("");
    print_table(rows);
    if (items.size() > most) print_line(concat("  and ", items.size() - most, " more"));
}

std::string budget_text(const ReportedSum& sum) {
    if (!sum.budget) return "";
    const std::uint64_t budget = *sum.budget;
    const std::uint64_t used = sum.sizes.packed;
    return concat(used > budget ? concat(size_text(used - budget), " over its budget of ")
                                : concat(size_text(budget - used), " left of "),
                  size_text(budget));
}

Row sum_row(const ReportedSum& sum) {
    Row row = {sum.name, concat(sum.sizes.assets), size_text(sum.sizes.size),
               size_text(sum.sizes.packed)};
    if (sum.budget) row.push_back(budget_text(sum));
    return row;
}

void print_sums(const SizeReport& report, std::size_t most) {
    const Sizes& total = report.total.sizes;
    print_line(concat(report.total.name, ": ", counted(total.assets, "asset"), ", ",
                      size_text(total.packed), " packed, ", size_text(total.size), " uncompressed",
                      report.total.budget ? "; " : "", budget_text(report.total)));
    if (report.catalog_size > 0)
        print_line(concat("  the catalog adds ", size_text(report.catalog_size)));
    if (report.not_yet_packed > 0) {
        print_line(concat("  ", counted(report.not_yet_packed, "asset"),
                          " not packed yet, and counted uncompressed (run 'galley pack')"));
    }
    print_list({"group", "assets", "size", "packed"}, report.groups, SIZE_MAX, sum_row);
    print_list({"type", "assets", "size", "packed"}, report.types, SIZE_MAX, sum_row);
    print_list({"folder", "assets", "size", "packed"}, report.folders, most, sum_row);
}

void print_assets(const SizeReport& report, std::size_t most) {
    std::vector<const ReportedAsset*> largest;
    for (const ReportedAsset& asset : report.assets) {
        if (asset.sizes.size > 0) largest.push_back(&asset);
    }
    std::ranges::stable_sort(largest, std::greater(),
                             [](const ReportedAsset* asset) { return asset->sizes.packed; });
    print_list({"asset", "type", "size", "packed"}, largest, most, [](const ReportedAsset* asset) {
        return Row{std::string(asset->entry.address), std::string(asset->entry.type.code.text()),
                   size_text(asset->sizes.size), size_text(asset->sizes.packed)};
    });
    print_list({"duplicate, stored once", "size", "same as"}, report.duplicates, most,
               [&](const Duplicate& duplicate) {
                   const auto address = [&](std::size_t index) {
                       return std::string(report.assets[duplicate.assets[index]].entry.address);
                   };
                   const std::size_t more = duplicate.assets.size() - 2;
                   return Row{address(0), size_text(duplicate.size),
                              address(1) + (more > 0 ? concat(" and ", more, " more") : "")};
               });
    print_list({"unreferenced", "size", "ships"}, report.unreferenced, most,
               [](const UnreferencedSource& source) {
                   return Row{std::string(source.source), size_text(source.size),
                              source.ships ? "yes" : "no"};
               });
    print_list({"left out because", "assets", "size"}, report.left_out, SIZE_MAX,
               [](const ReportedSum& sum) {
                   return Row{sum.name, concat(sum.sizes.assets), size_text(sum.sizes.size)};
               });
}

/// Whoever takes `--html` for a flag may name a file of their own after it.
Result<void> save_page(const std::string& path, const DataNode& report) {
    const Result<FileStatus> status = file_status(path);
    if (status && status->kind == FileKind::file && status->stamp.size > 0) {
        GALLEY_LET(const Buffer old, read_file(path));
        if (!is_page(old)) {
            return Error{ErrorCode::invalid, concat("--html would replace ", path,
                                                    ", which is no report; name another file")};
        }
    }
    return replace_file(path, bytes_of(write_page(report)));
}

class ReportCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("report", "Show where the bytes of a build are",
                       "  galley report\n"
                       "  galley report --variant server --top 30\n"
                       "  galley report --html sizes.html           a treemap, with search\n"
                       "  galley report --from builds/1.2 --json");
        content_.declare(syntax);
        syntax.option("--html", "FILE", html_, "Also write one self-contained page");
        syntax.option("--top", "N", top_, "Print N rows of each long list; 10 by default");
    }

    [[nodiscard]] bool needs_project() const override { return !content_.is_folder(); }

    Result<ExitStatus> run(Invocation& invocation) override {
        GALLEY_LET(const CookedContent content, content_.open(invocation));
        GALLEY_LET(
            SizeReport report,
            content_.is_folder()
                ? report_on_pack(invocation.path_for(content_.folder()), content.catalog())
                : report_on_project(*invocation.project, invocation.flavor, content.catalog()));
        const Flavor& flavor = invocation.flavor;
        report.total.name = content_.is_folder()
                                ? content_.folder()
                                : concat(flavor.target, '-', name_of(flavor.variant));
        const DataNode document = html_ || invocation.json ? to_json(report) : DataNode();
        if (html_) GALLEY_TRY(save_page(*html_, document));
        if (html_ && invocation.project) {
            JobSystem jobs;
            note_if_source(invocation, *html_, jobs);
        }
        if (invocation.json) {
            print_json(document);
        } else {
            print_sums(report, top_.value_or(10));
            print_assets(report, top_.value_or(10));
        }
        return ExitStatus::done;
    }

private:
    ContentChoice content_;
    std::optional<std::string> html_;
    std::optional<std::uint32_t> top_;
};

} // namespace

std::unique_ptr<Command> report_command() {
    return std::make_unique<ReportCommand>();
}

} // namespace galley
