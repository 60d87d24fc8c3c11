// A frame as it was declared, in flat tables that keep their memory.
#pragma once

#include <galley/render/graph/graph.h>

#include <vector>

namespace galley::render {

/// A part of a table.
struct Slice {
    std::uint32_t begin = 0;
    std::uint32_t size = 0;
};

struct ResourceRecord {
    Slice name;
    std::optional<State> imported = {};
    std::optional<State> exported = {};
};

struct PassRecord {
    Slice name;
    Slice uses;
    PassOptions options;
};

/// Two passes, by their indices.
struct Precedence {
    std::uint32_t earlier = 0;
    std::uint32_t later = 0;
};

struct Declarations {
    std::uint32_t frame = 1;
    std::vector<ResourceRecord> resources;
    std::vector<PassRecord> passes;
    std::vector<Use> uses;
    std::vector<Precedence> orders; ///< those that no resource implies
    std::string names;
    std::optional<Error> mistake;

    [[nodiscard]] std::string_view text(Slice name) const {
        return std::string_view(names).substr(name.begin, name.size);
    }

    [[nodiscard]] std::span<const Use> uses_of(std::uint32_t pass) const {
        return std::span(uses).subspan(passes[pass].uses.begin, passes[pass].uses.size);
    }
};

/// The number of items in a table, all of which are counted in 32 bits.
template <class Table>
[[nodiscard]] std::uint32_t count_of(const Table& table) {
    return static_cast<std::uint32_t>(table.size());
}

} // namespace galley::render
