#include "runtime/source_stack.h"

#include <galley/core/text.h>
#include <galley_internal/core/uri.h>

#include <algorithm>

namespace galley {
namespace {

constexpr MountId base_id = {};

bool has_label(std::string_view labels, std::string_view label) {
    while (!labels.empty()) {
        const std::string_view first = labels.substr(0, labels.find('\n'));
        if (first == label) return true;
        labels.remove_prefix(std::min(first.size() + 1, labels.size()));
    }
    return false;
}

/// The URI of the file that `path` means in the source `owner`.
Result<std::string> neighbour_of(std::string_view owner, std::string_view path) {
    std::string rest(path);
    std::replace(rest.begin(), rest.end(), '\\', '/');
    const std::string_view start = ContentUri::has_mount(rest) ? rest : owner;
    const std::string mount(start.substr(0, start.find(":/") + 1));
    if (ContentUri::has_mount(rest)) {
        rest.erase(0, mount.size());
    } else if (!rest.starts_with('/')) {
        owner.remove_prefix(mount.size());
        rest.insert(0, owner.substr(0, owner.rfind('/') + 1));
    }
    std::string uri = mount;
    for (std::string_view parts = rest; !parts.empty();) {
        const std::string_view part = parts.substr(0, parts.find('/'));
        parts.remove_prefix(std::min(part.size() + 1, parts.size()));
        if (part == "..") {
            if (uri == mount)
                return Error{ErrorCode::invalid, concat("it leads out of ", uri, '/')};
            uri.resize(uri.rfind('/'));
        } else if (!part.empty() && part != ".") {
            uri += concat('/', part);
        }
    }
    return uri;
}

} // namespace

SourceStack::SourceStack(std::shared_ptr<const ContentSource> base) {
    layers_.push_back({std::move(base)});
}

SourceStack::Layer& SourceStack::base() {
    return *std::ranges::find(layers_, base_id, &Layer::id);
}

MountId SourceStack::mount(std::shared_ptr<const ContentSource> source, int priority) {
    const auto below = std::ranges::find_if(
        layers_, [&](const Layer& layer) { return layer.priority <= priority; });
    return layers_.insert(below, {std::move(source), priority, MountId{++last_id_}})->id;
}

std::shared_ptr<const ContentSource> SourceStack::unmount(MountId id) {
    const auto layer = std::ranges::find(layers_, id, &Layer::id);
    if (id == base_id || layer == layers_.end()) return nullptr;
    std::shared_ptr<const ContentSource> source = std::move(layer->source);
    layers_.erase(layer);
    return source;
}

void SourceStack::forget(std::string_view address) {
    const auto found = amendments_.find(address);
    if (found == amendments_.end()) return;
    if (const auto& [source, index, cook_error] = found->second; source) {
        if (const Result<CatalogRecord> record = source->catalog().record(index)) {
            auto [at, end] = amended_sources_.equal_range(ascii_lower(record->entry.source));
            while (at != end) at = at->second == address ? amended_sources_.erase(at) : ++at;
        }
    }
    amendments_.erase(found);
}

/// Only what the base has needs a note of its removal, so files that come and go leave nothing.
void SourceStack::remove(std::string_view address) {
    forget(address);
    if (const auto found = base().source->catalog().find(address); !found || *found)
        amendments_.emplace(address, Amendment());
}

Result<void> SourceStack::apply(const ContentChange& change) {
    Result<void> outcome;
    const bool is_whole = change.source && change.is_whole;
    if (is_whole) {
        amended_sources_.clear();
        amendments_.clear();
        base().source = change.source;
    }
    for (const std::string& address : change.removed) remove(address);
    for (std::size_t i = 0; change.source && !is_whole && i < change.source->catalog().size();
         ++i) {
        const Result<CatalogRecord> record = change.source->catalog().record(i);
        if (!record) {
            outcome = record.error();
            continue;
        }
        const CatalogEntry& entry = record->entry;
        forget(entry.address);
        const auto added = amendments_.emplace(entry.address, Amendment{change.source, i}).first;
        if (entry.address.find('#') == std::string_view::npos)
            amended_sources_.emplace(ascii_lower(entry.source), added->first);
    }
    // Backwards, so that the first error about an address is the one that stays.
    for (std::size_t left = change.diagnostics.size(); left > 0; --left) {
        const AssetDiagnostic& told = change.diagnostics[left - 1];
        if (told.diagnostic.severity != Severity::error || told.address.empty()) continue;
        if (const auto found = look_up(told.address); !found || *found) continue;
        const std::string text = to_text(told.diagnostic);
        amendments_[told.address].cook_error = text.substr(0, text.find('\n'));
    }
    return outcome;
}

/// The entry after the last one found, if the last two were neighbours and it is the one wanted.
/// Whoever loads a folder is spared the index, and its misses of the cache.
std::optional<Listed> SourceStack::guess(std::string_view address) const {
    if (!is_in_order_ || !amendments_.empty()) return std::nullopt;
    const Layer& top = layers_.front();
    const CatalogReader& catalog = top.source->catalog();
    if (next_index_ >= catalog.size()) return std::nullopt;
    const Result<CatalogRecord> record = catalog.record(next_index_);
    if (!record || record->entry.address != address) return std::nullopt;
    return Listed{&top.source, *record};
}

Result<std::optional<Listed>> SourceStack::look_up(std::string_view address) const {
    for (const Layer& layer : layers_) {
        const auto amended = layer.id == base_id ? amendments_.find(address) : amendments_.end();
        if (amended == amendments_.end()) {
            const auto found = layer.source->catalog().find(address);
            if (!found) return found.error();
            if (*found) return Listed{&layer.source, **found};
        } else if (const auto& [source, index, cook_error] = amended->second; source) {
            GALLEY_LET(const CatalogRecord record, source->catalog().record(index));
            return Listed{&source, record};
        }
    }
    return std::nullopt;
}

Result<Listed> SourceStack::find(std::string_view address) const {
    if (const std::optional<Listed> guessed = guess(address)) {
        ++next_index_;
        return *guessed;
    }
    const Result<std::optional<Listed>> found = look_up(address);
    if (!found) return found.error();
    if (!*found) return absence_of(address);
    const std::size_t index = (*found)->record.index;
    is_in_order_ = std::exchange(next_index_, index + 1) == index;
    return **found;
}

bool SourceStack::has_failed_to_cook(std::string_view address) const {
    const auto amended = amendments_.find(address);
    return amended != amendments_.end() && !amended->second.cook_error.empty();
}

Error SourceStack::absence_of(std::string_view address) const {
    if (has_failed_to_cook(address)) {
        return {ErrorCode::not_found,
                concat("it has failed to cook: ", amendments_.find(address)->second.cook_error)};
    }
    GALLEY_LET(const AssetUri uri, AssetUri::parse(address));
    const std::string bare = concat(AssetUri::scheme, uri.path().substr(0, uri.path().rfind('.')),
                                    uri.fragment().empty() ? "" : "#", uri.fragment());
    const auto similar = look_up(bare);
    const std::string help = similar && *similar ? concat("leave the extension out, as in ", bare)
                                                 : "`galley ls` lists those that were cooked";
    return {ErrorCode::not_found, concat("there is no such asset: ", help)};
}

Result<std::vector<Listed>> SourceStack::labelled(std::string_view label) const {
    const bool is_alone = layers_.size() == 1 && amendments_.empty();
    std::vector<Listed> listings;
    const auto consider = [&](const auto& source, std::size_t index) -> Result<void> {
        GALLEY_LET(const CatalogRecord record, source->catalog().record(index));
        if (!has_label(record.entry.labels, label)) return {};
        if (!is_alone) {
            GALLEY_LET(const std::optional<Listed> top, look_up(record.entry.address));
            if (!top || top->source != &source) return {};
        }
        listings.push_back({&source, record});
        return {};
    };
    for (const Layer& layer : layers_) {
        for (std::size_t i = 0; i < layer.source->catalog().size(); ++i)
            GALLEY_TRY(consider(layer.source, i));
    }
    for (const auto& [address, amendment] : amendments_) {
        if (amendment.source) GALLEY_TRY(consider(amendment.source, amendment.index));
    }
    if (!is_alone)
        std::ranges::sort(listings, {}, [](const Listed& it) { return it.record.entry.address; });
    return listings;
}

/// The addresses that any source has for `uri`, in any case of its letters. Some may be covered.
Result<std::vector<std::string_view>> SourceStack::cooked_from(std::string_view uri) const {
    std::vector<std::string_view> addresses;
    for (const Layer& layer : layers_) {
        if (layer.id == base_id) {
            for (auto [at, end] = amended_sources_.equal_range(ascii_lower(uri)); at != end; ++at)
                addresses.push_back(at->second);
        }
        GALLEY_LET(const auto record, layer.source->catalog().find_source(uri));
        if (record) addresses.push_back(record->entry.address);
    }
    return addresses;
}

Result<std::string> SourceStack::resolve(std::string_view owner, std::string_view path) const {
    GALLEY_LET(const Listed from, find(owner));
    GALLEY_LET(const std::string uri, neighbour_of(from.record.entry.source, path));
    GALLEY_LET(const std::vector<std::string_view> addresses, cooked_from(uri));
    std::string_view similar;
    for (const std::string_view address : addresses) {
        GALLEY_LET(const std::optional<Listed> top, look_up(address));
        if (top && top->record.entry.source == uri) return std::string(address);
        if (top && similar.empty()) similar = address;
    }
    if (!similar.empty()) return std::string(similar);
    return Error{ErrorCode::not_found, concat("nothing was cooked from ", uri)};
}

} // namespace galley
