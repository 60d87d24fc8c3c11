// The files that the model test's project is made of. A processor joins the test with one row in
// the table of source_kinds.cpp. Its sources should be tiny and come in few variants, so that the
// same content turns up again.

#pragma once

#include "incremental/dice.h"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace galley {

/// Contents, by path from the project's folder.
using Files = std::map<std::string, std::string>;

/// Makes up the content of the file at `path`, which may be among `files` already.
struct Author {
    Dice& dice;
    const Files& files;
    std::string_view path;

    /// A file with one of the extensions, spelled as this one would name it. It nearly always
    /// exists.
    [[nodiscard]] std::string mention(std::initializer_list<std::string_view> extensions) const;

    /// The same, often by address, and with a fragment or a role.
    [[nodiscard]] std::string
    mention_asset(std::initializer_list<std::string_view> extensions) const;
};

struct SourceKind {
    std::string_view extension;
    std::size_t weight = 1;              ///< its share of the new files
    std::vector<std::string_view> stems; ///< two kinds that share one may collide
    std::string (*write)(const Author& author) = nullptr;
    std::vector<std::string_view> settings = {};  ///< lines for a rule or a sidecar
    std::vector<std::string_view> fragments = {}; ///< what a reference may ask for
};

[[nodiscard]] std::span<const SourceKind> source_kinds();

/// Null for a sidecar and for the project file.
[[nodiscard]] const SourceKind* kind_of(std::string_view path);

/// One of a few folders, the project's own included. Each other ends in `/`.
[[nodiscard]] std::string_view random_folder(Dice& dice);

/// A place for a file of `kind`. There are few, so it may well be taken.
[[nodiscard]] std::string random_path(Dice& dice, const SourceKind& kind);

} // namespace galley
