#include "pack/report/size_report.h"

namespace galley {
namespace {

template <class Item, class Convert>
DataNode array_of(const std::vector<Item>& items, Convert convert) {
    DataNode array = DataNode::array();
    for (const Item& item : items) array.push_back(convert(item));
    return array;
}

DataNode sum_json(const ReportedSum& sum) {
    DataNode node = DataNode::object({{"name", sum.name},
                                      {"assets", sum.sizes.assets},
                                      {"size", sum.sizes.size},
                                      {"packed", sum.sizes.packed}});
    if (sum.budget) node.set("budget", *sum.budget);
    return node;
}

} // namespace

DataNode to_json(const SizeReport& report) {
    const auto address_of = [&](std::uint32_t asset) { return report.assets[asset].entry.address; };
    const auto asset_json = [&](const ReportedAsset& asset) {
        const CatalogEntry& entry = asset.entry;
        DataNode node = DataNode::object({{"address", entry.address},
                                          {"type", entry.type.code.text()},
                                          {"source", entry.source},
                                          {"group", asset.group},
                                          {"size", entry.size},
                                          {"packed", asset.sizes.packed}});
        if (!asset.left_out.empty()) node.set("left_out", asset.left_out);
        if (asset.needed_by != unplanned) node.set("needed_by", address_of(asset.needed_by));
        if (asset.stored_by != unplanned && address_of(asset.stored_by) != entry.address)
            node.set("same_as", address_of(asset.stored_by));
        return node;
    };
    const auto duplicate_json = [&](const Duplicate& duplicate) {
        return DataNode::object(
            {{"size", duplicate.size}, {"addresses", array_of(duplicate.assets, address_of)}});
    };
    const auto source_json = [](const UnreferencedSource& source) {
        return DataNode::object(
            {{"source", source.source}, {"size", source.size}, {"ships", source.ships}});
    };

    DataNode document = DataNode::object();
    document.set("total", sum_json(report.total));
    document.set("not_yet_packed", report.not_yet_packed);
    document.set("catalog_size", report.catalog_size);
    document.set("groups", array_of(report.groups, sum_json));
    document.set("types", array_of(report.types, sum_json));
    document.set("folders", array_of(report.folders, sum_json));
    document.set("left_out", array_of(report.left_out, sum_json));
    document.set("duplicates", array_of(report.duplicates, duplicate_json));
    document.set("unreferenced", array_of(report.unreferenced, source_json));
    document.set("assets", array_of(report.assets, asset_json));
    return document;
}

} // namespace galley
