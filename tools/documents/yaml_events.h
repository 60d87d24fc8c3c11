// YAML's syntax without its meaning: the nodes of a document in the order in which they are
// written.

#pragma once

#include "documents/text_file.h"

#include <vector>

namespace galley {

struct YamlEvent {
    enum class Kind : std::uint8_t { scalar, alias, sequence, mapping };

    Kind kind = Kind::scalar;
    Position position = {}; ///< of a scalar's text, after its anchor and tag

    /// In full, as in `tag:yaml.org,2002:str`. Without one it is "!" for a scalar in quotes or in a
    /// block, and otherwise "?".
    std::string tag = "?";

    std::string text = {};  ///< of a scalar
    std::size_t target = 0; ///< of an alias: the index of the node that has its anchor
    std::size_t end = 0;    ///< the index that follows this node and all inside it
};

/// The nodes of the one document in `text`, which comes from `decode_text`; none if it has only
/// comments. A mapping is followed by its keys and values in turn. No alias lies in its own target.
[[nodiscard]] Result<std::vector<YamlEvent>> parse_yaml(std::string_view text, NestingLimit limit);

/// The size of the string in quotes that `text` starts with, quotes included; 0 if it never ends.
[[nodiscard]] std::size_t yaml_quoted_size(std::string_view text);

} // namespace galley
