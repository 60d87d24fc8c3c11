// What a Syngine object says and no field of ours holds, on its way into `AttributeSets`.

#pragma once

#include <galley/scene/components.h>

#include <unordered_map>

namespace galley {

/// The attributes of an XML element that was read without a type, sorted by name, since the engine
/// writes them in no fixed order. Then come its text and elements, in their order and named by
/// their paths: `#text`, `Point/x`, `Point#2/x`, and `Point#3/` for one that is empty.
[[nodiscard]] Result<std::vector<Attribute>> flatten_element(const DataNode& element);

/// Adds `sets`, sorted by name, to the `AttributeSets` of the object `part`, which may have none.
void add_attribute_sets(DataNode& part, std::vector<AttributeSet> sets);

/// Tells namesakes apart.
class Namesakes {
public:
    /// `name` the first time, then `name#2` and so on.
    [[nodiscard]] std::string next(std::string_view name);

private:
    std::unordered_map<std::string, std::size_t> counts_;
};

} // namespace galley
