#include "cook/resident/catalog_mirror.h"

#include <galley/core/text.h>
#include <galley_internal/formats/catalog_view.h>
#include <galley_internal/formats/catalog_writer.h>

#include <algorithm>

namespace galley {
namespace {

bool is_same(const CatalogRecord& one, const CatalogRecord& other) {
    return one.entry == other.entry && std::ranges::equal(one.encoded_edges, other.encoded_edges);
}

/// The index of the first entry whose address is not before `address`.
Result<std::size_t> lower_bound(const CatalogReader& catalog, std::string_view address) {
    std::size_t first = 0;
    for (std::size_t end = catalog.size(); first < end;) {
        const std::size_t middle = first + (end - first) / 2;
        GALLEY_LET(const CatalogRecord record, catalog.record(middle));
        if (record.entry.address < address) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

/// `records` are in the order of their addresses.
Result<void> set_entries(CookedChange& change, std::span<const CatalogRecord> records) {
    if (records.empty()) return {};
    CatalogWriter writer(records.size());
    for (const CatalogRecord& record : records) writer.add(record.entry, record.edges());
    GALLEY_LET(change.catalog, writer.finish_file());
    return {};
}

} // namespace

CatalogMirror::CatalogMirror(Buffer file)
    : whole_(*open(CatalogView::open(file) ? std::move(file) : *CatalogWriter().finish_file())) {}

Result<std::shared_ptr<const CatalogMirror::File>> CatalogMirror::open(Buffer bytes) {
    auto file = std::make_shared<File>();
    file->bytes = std::move(bytes);
    GALLEY_LET(file->reader, CatalogReader::open(file->bytes));
    return file;
}

Result<void> CatalogMirror::for_each(FunctionRef<void(const CatalogRecord&)> visit) const {
    auto change = since_.begin();
    const auto visit_change = [&] {
        if (change->second.home) visit(change->second.record);
        ++change;
    };
    for (std::size_t i = 0; i < whole_->reader->size(); ++i) {
        GALLEY_LET(const CatalogRecord record, whole_->reader->record(i));
        while (change != since_.end() && change->first < record.entry.address) visit_change();
        if (change != since_.end() && change->first == record.entry.address) {
            visit_change();
        } else {
            visit(record);
        }
    }
    while (change != since_.end()) visit_change();
    return {};
}

Result<void> CatalogMirror::for_each_address(FunctionRef<void(std::string_view)> visit) const {
    return for_each([&](const CatalogRecord& record) { visit(record.entry.address); });
}

Result<void> CatalogMirror::replace_all(Buffer file, CookedChange& change) {
    if (since_.empty() && file == whole_->bytes) return {};
    GALLEY_LET(const std::shared_ptr<const File> next, open(std::move(file)));
    std::vector<CatalogRecord> old;
    GALLEY_TRY(for_each([&](const CatalogRecord& record) { old.push_back(record); }));

    std::vector<CatalogRecord> different;
    std::vector<std::string> removed;
    auto was = old.begin();
    for (std::size_t i = 0; i < next->reader->size(); ++i) {
        GALLEY_LET(const CatalogRecord record, next->reader->record(i));
        for (; was != old.end() && was->entry.address < record.entry.address; ++was)
            removed.emplace_back(was->entry.address);
        const bool is_known = was != old.end() && was->entry.address == record.entry.address;
        if (!is_known || !is_same(*was, record)) different.push_back(record);
        if (is_known) ++was;
    }
    for (; was != old.end(); ++was) removed.emplace_back(was->entry.address);
    GALLEY_TRY(set_entries(change, different));
    change.removed = std::move(removed);
    whole_ = next;
    since_.clear();
    return {};
}

/// Adds the entries of `asset`. Other assets may lie between its default entry and its fragments.
Result<void> CatalogMirror::gather(std::string_view asset, Records& records) const {
    const CatalogReader& catalog = *whole_->reader;
    const std::string fragments = concat(asset, '#');
    GALLEY_LET(const std::optional<CatalogRecord> own, catalog.find(asset));
    if (own && !since_.contains(asset)) records.emplace(own->entry.address, *own);
    GALLEY_LET(std::size_t index, lower_bound(catalog, fragments));
    for (; index < catalog.size(); ++index) {
        GALLEY_LET(const CatalogRecord record, catalog.record(index));
        if (!record.entry.address.starts_with(fragments)) break;
        if (!since_.contains(record.entry.address)) records.emplace(record.entry.address, record);
    }

    const auto add = [&](const Line& line) {
        if (line.home) records.emplace(line.record.entry.address, line.record);
    };
    if (const auto line = since_.find(asset); line != since_.end()) add(line->second);
    for (auto line = since_.lower_bound(fragments);
         line != since_.end() && line->first.starts_with(fragments); ++line) {
        add(line->second);
    }
    return {};
}

Result<void> CatalogMirror::replace(const Assets& assets, Buffer file,
                                    FunctionRef<bool(std::string_view)> may_stay,
                                    CookedChange& change) {
    GALLEY_LET(const std::shared_ptr<const File> part, open(std::move(file)));
    Records old;
    for (const std::string& asset : assets) GALLEY_TRY(gather(asset, old));

    std::vector<CatalogRecord> different;
    for (std::size_t i = 0; i < part->reader->size(); ++i) {
        GALLEY_LET(const CatalogRecord record, part->reader->record(i));
        const auto was = old.extract(record.entry.address);
        if (!was || !is_same(was.mapped(), record)) different.push_back(record);
    }
    GALLEY_TRY(set_entries(change, different));
    for (const auto& [address, record] : old) {
        if (!may_stay(address)) change.removed.emplace_back(address);
    }

    for (const std::string& address : change.removed) since_.insert_or_assign(address, Line());
    for (const CatalogRecord& record : different)
        since_.insert_or_assign(std::string(record.entry.address), Line{part, record});
    return {};
}

Result<Bytes> CatalogMirror::file() {
    if (!since_.empty()) {
        CatalogWriter writer(whole_->reader->size() + since_.size());
        GALLEY_TRY(for_each(
            [&](const CatalogRecord& record) { writer.add(record.entry, record.edges()); }));
        GALLEY_LET(Buffer bytes, writer.finish_file());
        GALLEY_LET(whole_, open(std::move(bytes)));
        since_.clear();
    }
    return Bytes(whole_->bytes);
}

} // namespace galley
