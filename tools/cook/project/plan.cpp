#include "cook/project/plan.h"

#include "cook/project/collision.h"
#include "cook/project/resolver.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <algorithm>

namespace galley {

Plan::Plan(const Project& project, Flavor flavor, JobSystem& jobs, Memory memory)
    : project_(&project), flavor_(std::move(flavor)), tree_(project, jobs),
      claims_(project, tree_, memory), recipes_(flavor_.target),
      diagnostics_(tree_.diagnostics().begin(), tree_.diagnostics().end()) {
    resolve_sources(jobs);
}

Plan::Plan(const Project& project, Flavor flavor, SourceFolders folders, JobSystem& jobs)
    : project_(&project), flavor_(std::move(flavor)), tree_(std::move(folders)),
      claims_(project, tree_, Memory::trusted), recipes_(flavor_.target) {
    resolve_sources(jobs);
}

Plan::~Plan() = default;

void Plan::resolve_sources(JobSystem& jobs) {
    room_ = 1024 + tree_.files().size() / 8;
    sources_.reserve(tree_.files().size() + room_);
    sources_.resize(tree_.files().size());
    std::vector<std::uint64_t> address_hashes(sources_.size());
    const Patterns patterns(*project_);
    const std::size_t from_walk = diagnostics_.size();
    jobs.parallel_for(sources_.size(), 4096, [&](std::size_t begin, std::size_t end) {
        Resolver resolver(*this, patterns);
        for (std::size_t i = begin; i < end; ++i) {
            const Source& source = sources_[i] = resolver.resolve(*tree_.files()[i]);
            if (source.is_asset()) address_hashes[i] = hash_of_address(source.address);
        }
    });
    std::ranges::stable_sort(std::span(diagnostics_).subspan(from_walk), {}, &Diagnostic::file);
    find_collisions(address_hashes);

    for (const Source& source : sources_) {
        if (source.skip == Skip::galley_own) warn_if_orphan(*source.file);
    }
}

void Plan::warn_if_orphan(const SourceFile& file) {
    if (!file.uri.ends_with(sidecar_suffix) || file.name().starts_with('.')) return;
    const std::string_view uri = file.uri;
    const std::string_view owner = uri.substr(0, uri.size() - sidecar_suffix.size());
    if (file.folder->find(owner) != nullptr) return;
    diagnostics_.push_back(
        {.severity = Severity::warning,
         .file = file.shown(),
         .message = concat("this sidecar does nothing: there is no file ", name_of_file(owner),
                           " beside it"),
         .help = "a sidecar has its file's whole name, extension included, and moves with it"});
}

void Plan::find_collisions(std::span<const std::uint64_t> address_hashes) {
    std::vector<std::uint32_t>& table = by_address_;
    table.resize(std::bit_ceil(sources_.size() * 7 / 4 + room_ * 2));
    const std::size_t mask = table.size() - 1;
    std::map<std::size_t, std::vector<const Source*>> by_first;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
        if (!sources_[i].is_asset()) continue;
        const auto has_same_address = [&](std::size_t other) {
            return address_hashes[other] == address_hashes[i] &&
                   fold_case(sources_[other].address) == fold_case(sources_[i].address);
        };
        std::size_t slot = address_hashes[i] & mask;
        while (table[slot] != 0 && !has_same_address(table[slot] - 1)) slot = (slot + 1) & mask;
        if (table[slot] == 0) {
            table[slot] = static_cast<std::uint32_t>(i + 1);
        } else {
            const std::size_t first = table[slot] - 1;
            by_first.try_emplace(first, 1, &sources_[first]).first->second.push_back(&sources_[i]);
        }
    }

    for (auto& [first, rivals] : by_first) {
        const std::vector<const Source*> ranked = by_claim(rivals);
        for (const Source* rival : rivals) {
            Source& source = sources_[rival->file->index];
            if (source.problem != nullptr) continue;
            source.problem = &problems_.emplace_back(describe_collision(source, ranked));
        }
        collisions_.push_back(std::move(rivals));
    }
}

const Source* Plan::asset_at(std::string_view uri) const {
    const SourceFile* file = tree_.find(uri);
    if (file == nullptr || file->index == SourceFile::unlisted) return nullptr;
    return sources_[file->index].is_asset() ? &sources_[file->index] : nullptr;
}

Skip Plan::skip_of(const SourceFile& file) const {
    return file.index == SourceFile::unlisted ? file.folder->skip : sources_[file.index].skip;
}

const Source* Plan::asset_with_address(std::string_view address) const {
    const std::size_t mask = by_address_.size() - 1;
    for (std::size_t slot = hash_of_address(address) & mask; by_address_[slot] != 0;
         slot = (slot + 1) & mask) {
        const Source& first = sources_[by_address_[slot] - 1];
        if (!first.is_asset()) continue; // since a revision
        if (first.address == address) return &first;
        if (first.problem == nullptr) continue;
        const auto rivals = std::ranges::lower_bound(
            collisions_, &first, {}, [](const std::vector<const Source*>& set) { return set[0]; });
        if (rivals == collisions_.end()) continue;
        const auto rival = std::ranges::find(*rivals, address, &Source::address);
        if (rival != rivals->end()) return *rival;
    }
    return nullptr;
}

Settings Plan::settings_by_rules(std::string_view uri) const {
    Settings settings = settings_before_rules(*project_, flavor_);
    for (const Rule& rule : project_->rules) {
        if (std::ranges::any_of(rule.match, [&](const Glob& glob) { return glob.matches(uri); })) {
            rule.apply_to(settings, flavor_);
        }
    }
    return settings;
}

std::string Plan::address_of(std::string_view uri) const {
    if (const Source* source = asset_at(uri)) return source->address;
    const Settings settings = settings_by_rules(uri);
    const Handler* handler = settings.processor;
    if (handler == nullptr)
        handler = project_->toolset->handler_for(ascii_lower(extension_of(uri)));
    return address_for(uri, settings, handler);
}

const Handler* Plan::usual_handler(const SourceFile& file) const {
    const Toolset& toolset = *project_->toolset;
    const std::string extension = ascii_lower(extension_of(file.uri));
    const Handler* claimant =
        toolset.is_shared(extension) ? claims_.claimant_of(file, extension) : nullptr;
    return claimant != nullptr ? claimant : toolset.handler_for(extension);
}

const DataNode& Plan::settings_for(const Source& source, const Handler& handler) const {
    if (source.recipe != nullptr && source.recipe->handler == &handler)
        return source.recipe->settings;
    return (*recipes_.recipe(handler, source.settings->sections, {}))->settings;
}

Result<const Recipe*> Plan::recipe_in_role(const Source& source, std::string_view role) const {
    if (role.empty() || role == "auto") {
        return Error{ErrorCode::invalid,
                     concat("a reference cannot ask for the role '", role, '\'')};
    }
    return recipes_.recipe(*source.recipe->handler, source.settings->sections, role);
}

std::string default_address(std::string_view uri, bool keep_extension) {
    if (const std::string_view extension = extension_of(uri);
        !keep_extension && !extension.empty()) {
        uri.remove_suffix(extension.size() + 1);
    }
    const std::size_t colon = uri.find(':');
    const char initial =
        uri[0] >= 'a' && uri[0] <= 'z' ? static_cast<char>(uri[0] - 'a' + 'A') : uri[0];
    std::string address =
        concat(AssetUri::scheme, initial, uri.substr(1, colon - 1), uri.substr(colon + 1));
    for (std::size_t at = address.find('#'); at != address.npos; at = address.find('#', at)) {
        address.replace(at, 1, "%23"); // a '#' would start a fragment
    }
    return address;
}

} // namespace galley
