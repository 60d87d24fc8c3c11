#include "cli/shipping.h"

#include "cli/printing.h"

#include <galley/core/text.h>

namespace galley {
namespace {

std::string step_text(const PlannedEntry& entry, std::string_view address) {
    if (entry.reach == Reach::root) return concat(address, " is a root");
    if (entry.reach == Reach::part) return concat("which brings along ", address);
    return concat("which refers to ", address, " (", name_of(entry.edge), ')');
}

/// A texture may be left out while the same source in another role ships, as may a model.
std::vector<std::size_t> shipped_fragments(const PackPlan& plan, const CatalogView& catalog,
                                           std::size_t index) {
    std::vector<std::size_t> found;
    if (plan.entries[index].fate != Fate::unreached) return found;
    const std::string start = concat(catalog.entry(index).address, '#');
    for (std::size_t i = index + 1; i < catalog.size(); ++i) {
        if (plan.entries[i].fate == Fate::ships && catalog.entry(i).address.starts_with(start))
            found.push_back(i);
    }
    return found;
}

} // namespace

DataNode shipping_facts(const PackPlan& plan, const CatalogView& catalog, std::size_t index) {
    const PlannedEntry& entry = plan.entries[index];
    DataNode result = DataNode::object({{"ships", entry.fate == Fate::ships},
                                        {"fate", name_of(entry.fate)},
                                        {"group", plan.groups[entry.group].name}});
    DataNode& chain = result.set("chain", DataNode::array());
    for (const std::uint32_t step : plan.chain_to(static_cast<std::uint32_t>(index))) {
        const PlannedEntry& link = plan.entries[step];
        chain.push_back(DataNode::object(
            {{"address", catalog.entry(step).address},
             {"reach", name_of(link.reach)},
             {"kind", link.reach == Reach::reference ? name_of(link.edge) : DataNode()}}));
    }
    return result;
}

void print_shipping(const PackPlan& plan, const CatalogView& catalog, std::size_t index) {
    const PlannedEntry& entry = plan.entries[index];
    const std::string_view address = catalog.entry(index).address;
    if (entry.fate != Fate::ships) {
        print_line(concat(address, " does not ship: ", reason_left_out(plan, entry)));
        const std::vector<std::size_t> fragments = shipped_fragments(plan, catalog, index);
        if (fragments.empty()) return;
        if (fragments.size() > 1)
            print_line(concat(fragments.size(), " of its fragments do; the first:"));
        return print_shipping(plan, catalog, fragments.front());
    }
    const std::string verdict =
        concat(address, " ships in the group '", plan.groups[entry.group].name, "', because");
    if (entry.reach == Reach::everything)
        return print_line(concat(verdict, " the project has no roots"));
    print_line(verdict);
    for (const std::uint32_t step : plan.chain_to(static_cast<std::uint32_t>(index)))
        print_line(concat("  ", step_text(plan.entries[step], catalog.entry(step).address)));
}

} // namespace galley
