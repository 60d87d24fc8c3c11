#include "serve/edition.h"

#include <galley_internal/formats/catalog_writer.h>

#include <map>

namespace galley::serve {
namespace {

/// By address; nothing for what has been removed.
using Records = std::map<std::string_view, std::optional<CatalogRecord>>;

Result<void> for_each_record(Bytes file, const auto& visit) {
    if (file.empty()) return {};
    GALLEY_LET(const CatalogReader catalog, CatalogReader::open(file));
    for (std::size_t index = 0; index < catalog.size(); ++index) {
        GALLEY_LET(const CatalogRecord record, catalog.record(index));
        visit(record);
    }
    return {};
}

} // namespace

Result<SharedBytes> Edition::whole() const {
    if (amendments.empty() && !base.bytes.empty()) return base;
    Records newer;
    for (const auto& amendment : amendments) {
        for (const std::string& address : amendment->removed) newer[address] = std::nullopt;
        GALLEY_TRY(for_each_record(amendment->catalog.bytes, [&](const CatalogRecord& record) {
            newer[record.entry.address] = record;
        }));
    }

    CatalogWriter writer;
    auto next = newer.begin();
    const auto add_next = [&] {
        if (next->second) writer.add(next->second->entry, next->second->edges());
        ++next;
    };
    GALLEY_TRY(for_each_record(base.bytes, [&](const CatalogRecord& old) {
        while (next != newer.end() && next->first < old.entry.address) add_next();
        if (next == newer.end() || next->first != old.entry.address)
            writer.add(old.entry, old.edges());
    }));
    while (next != newer.end()) add_next();
    GALLEY_LET(Buffer file, writer.finish_file());
    return share(std::move(file));
}

} // namespace galley::serve
