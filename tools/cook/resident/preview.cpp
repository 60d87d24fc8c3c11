// A preview is an action on a source that is in no plan. It lies where its model does, so that its
// paths mean the same, and has an address of its own. The roles and built-in assets that it needs
#include "cook/project/source_size.h"

// and the tree lacks are cooked along, and are unwanted again afterwards.

#include "cook/resident/preview.h"

#include "cook/action_context.h"
#include "cook/conclusion.h"
#include "cook/linked_assets.h"
#include "cook/project/source_reading.h"
#include "cook/resident/catalog_mirror.h"
#include "documents/toml.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley_internal/formats/catalog_view.h>
#include <galley_internal/formats/catalog_writer.h>

#include <algorithm>

namespace galley {
namespace {

/// The source that a request describes, and all that it points to.
class TransientSource {
public:
    TransientSource(CookState& cook, const PreviewRequest& request)
        : cook_(cook), request_(request), recipes_(cook.plan.flavor().target) {}

    Result<void> plan();

    Source source;
    Content content;

private:
    Result<void> place();
    Result<void> read(const SourceFile* model);
    Result<void> choose_settings(const SourceFile* model);
    [[nodiscard]] const Handler* handler() const;

    CookState& cook_;
    const PreviewRequest& request_;
    SourceFolder folder_;
    SourceFile file_;
    Settings settings_;
    RecipeBook recipes_;
};

Result<void> TransientSource::plan() {
    GALLEY_TRY(place());
    const SourceFile* model = cook_.plan.tree().find(file_.uri);
    GALLEY_TRY(read(model));
    GALLEY_TRY(choose_settings(model));
    const Handler* processor = handler();
    if (processor == nullptr)
        return Error{ErrorCode::invalid, concat("no processor takes ", file_.uri)};
    const std::string_view role = guessed_role(settings_.sections, *processor, file_.name());
    GALLEY_LET(source.recipe, recipes_.recipe(*processor, settings_.sections, role));
    source.file = &file_;
    source.settings = &settings_;
    return {};
}

Result<void> TransientSource::place() {
    GALLEY_LET(const ContentUri name, ContentUri::parse(to_nfc(request_.name)));
    if (!name.text().starts_with(concat(transient_mount, ":/"))) {
        return Error{ErrorCode::invalid, concat("the name of a preview starts with ",
                                                transient_mount, ":/, unlike ", name.text())};
    }
    source.address = default_address(name.text(), true);
    if (cook_.plan.asset_with_address(source.address) != nullptr)
        return Error{ErrorCode::invalid, concat("an asset has the address ", source.address)};

    GALLEY_LET(const ContentUri uri, ContentUri::parse(to_nfc(request_.source)));
    const std::optional<std::string> path = cook_.project.path_of(uri.text());
    if (!path)
        return Error{ErrorCode::not_found, concat(uri.text(), " lies in none of the mounts")};
    folder_.uri = folder_uri_of(uri.text());
    folder_.path = folder_of(*path);
    folder_.shown = relative_path(cook_.project.root, folder_.path);
    file_.uri = uri.text();
    file_.folder = &folder_;
    return {};
}

Result<void> TransientSource::read(const SourceFile* model) {
    if (!request_.content && model == nullptr)
        return Error{ErrorCode::not_found, concat(file_.uri, " does not exist")};
    file_.stamp.size = request_.content ? request_.content->size() : model->stamp.size;
    if (file_.stamp.size > cook_.project.limits.source_size)
        return source_too_large(request_.name, cook_.project.limits);
    if (request_.content) {
        content = {*request_.content, sha256(*request_.content)};
    } else {
        GALLEY_LET(content, cook_.hashes.peek(*model));
    }
    return {};
}

Result<void> TransientSource::choose_settings(const SourceFile* model) {
    const bool is_planned = model != nullptr && model->index != SourceFile::unlisted;
    settings_ = is_planned ? *cook_.plan.sources()[model->index].settings
                           : cook_.plan.settings_by_rules(file_.uri);
    const Project& project = cook_.project;
    GALLEY_LET(const DataNode table,
               read_toml(bytes_of(request_.settings), {project.limits.sources.document_nesting}));
    GALLEY_LET(const Rule rule, read_rule(table, *project.toolset, request_.name, false));
    rule.apply_to(settings_, cook_.plan.flavor());
    return {};
}

const Handler* TransientSource::handler() const {
    if (settings_.processor != nullptr) return settings_.processor;
    const Toolset& toolset = *cook_.project.toolset;
    const std::string extension = ascii_lower(extension_of(file_.uri));
    const Bytes head = Bytes(content.bytes).first(std::min(content.bytes.size(), head_size));
    const Handler* claimant = toolset.claimant_of(extension, head);
    return claimant != nullptr ? claimant : toolset.handler_for(extension);
}

/// Cooks one source, and what it needs, into memory.
class Previewer {
public:
    Previewer(CookState& cook, CookHandle& handle, const TransientSource& transient);
    Previewer(const Previewer&) = delete;
    ~Previewer();

    Result<Preview> run(std::string_view name);

private:
    void perform(Action& action);
    [[nodiscard]] Derivation derive(Action& action);
    [[nodiscard]] Derivation derive_from(Action& action, const Content& content);
    Result<void> list_entries(std::string_view name, Preview& preview);

    CookState& cook_;
    CookHandle& handle_;
    const Content& content_;
    Transience transience_;
    Action action_;
    Scratch scratch_;
    std::vector<Action*> performed_;
    std::deque<Buffer> receipts_;
};

Previewer::Previewer(CookState& cook, CookHandle& handle, const TransientSource& transient)
    : cook_(cook), handle_(handle), content_(transient.content), scratch_(cook) {
    action_.source = &transient.source;
    action_.recipe = transient.source.recipe;
    action_.key = transient.source.file->uri;
    action_.address = transient.source.address;
    cook.actions.transient = &action_;
    cook.transience = &transience_;
    handle.attach(&cook);
}

Previewer::~Previewer() {
    handle_.attach(nullptr);
    cook_.transience = nullptr;
    cook_.actions.transient = nullptr;
    for (Action* action : performed_) {
        action->reopen();
        action->is_no_asset = false;
    }
}

Result<Preview> Previewer::run(std::string_view name) {
    perform(action_);
    while (!scratch_.needed.empty()) {
        Action* needed = scratch_.needed.back();
        scratch_.needed.pop_back();
        if (!needed->is_done()) perform(*needed);
    }
    Preview preview = {action_.source->address};
    GALLEY_TRY(list_entries(name, preview));
    for (Remark& remark : cook_.reporter.new_remarks()) {
        if (remark.diagnostic.file.empty()) remark.diagnostic.file = action_.source->file->shown();
        preview.diagnostics.push_back({std::move(remark.address), std::move(remark.diagnostic)});
    }
    return preview;
}

void Previewer::perform(Action& action) {
    action.stage = Stage::stale;
    action.memory = UINT64_MAX / 2; // it runs alone
    performed_.push_back(&action);
    Receipt receipt = {.address = std::string(action.address), .derivation = derive(action)};
    receipt.outcome = receipt.derivation.has_failed() ? Outcome::failed : Outcome::cooked;
    receipt.stamps.resize(receipt.derivation.outputs.size());
    conclude(cook_, action, receipt.outcome, receipt,
             receipts_.emplace_back(encode_record(receipt)), scratch_);
}

Derivation Previewer::derive(Action& action) {
    if (&action == &action_) return derive_from(action, content_);
    if (action.source->problem != nullptr) return {.diagnostics = {*action.source->problem}};
    const Result<Content> content = cook_.hashes.peek(*action.source->file);
    if (!content) return {.diagnostics = {to_diagnostic(content.error(), "")}};
    return derive_from(action, *content);
}

Derivation Previewer::derive_from(Action& action, const Content& content) {
    for (;;) {
        std::vector<Action*> asked_for; // each is awaited in its turn
        Result<Product> product = run_processor(cook_, action, content, asked_for);
        if (product) {
            const std::vector<Output>& outputs = product->derivation.outputs;
            for (std::size_t i = 0; i < outputs.size(); ++i) {
                if (outputs[i].alias_of) continue;
                transience_.payloads[outputs[i].header.hash] = std::move(product->payloads[i]);
            }
            return std::move(product->derivation);
        }
        Action* awaited = action.awaited;
        if (awaited == nullptr) return {.diagnostics = {{.message = "this needs too much memory"}}};
        if (std::ranges::count(performed_, awaited) == 0) {
            perform(*awaited);
        } else {
            action.cycle = std::make_unique<std::string>(chain_from(action));
        }
    }
}

/// The preview's entries name it as their source, lest they be found by that of its model.
Result<void> Previewer::list_entries(std::string_view name, Preview& preview) {
    std::vector<Action*> linked;
    if (action_.outcome != Outcome::failed) linked = performed_;
    GALLEY_LET(const Buffer file, link_part(cook_, {linked}));
    GALLEY_LET(const CatalogView catalog, CatalogView::open(file));
    CatalogWriter writer;
    for (std::size_t i = 0; i < catalog.size(); ++i) {
        CatalogEntry entry = catalog.entry(i);
        if (asset_of(entry.address) == preview.address) entry.source = name;
        writer.add(entry, catalog.edges(i));
        const auto payload = transience_.payloads.find(entry.hash);
        if (payload != transience_.payloads.end())
            preview.payloads.try_emplace(std::string(entry.stored_as), payload->second);
    }
    GALLEY_LET(preview.catalog, writer.finish_file());
    return {};
}

} // namespace

Result<Preview> cook_preview(CookState& cook, CookHandle& handle, const PreviewRequest& request) {
    TransientSource transient(cook, request);
    GALLEY_TRY(transient.plan());
    return Previewer(cook, handle, transient).run(to_nfc(request.name));
}

} // namespace galley
