#include "cli/sharing_choice.h"

#include "documents/json.h"
#include "farm/words.h"
#include "os/disk.h"
#include "os/program.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

namespace galley {
namespace {

constexpr std::uint32_t most_shards = 1'000'000;

Result<Shard> parse_shard(std::string_view text) {
    std::string_view rest = text;
    const std::uint32_t number = farm::number_in(farm::take_field(rest, '/')).value_or(0);
    const std::uint32_t count = farm::number_in(rest).value_or(0);
    if (number == 0 || number > count || count > most_shards) {
        return Error{
            ErrorCode::invalid,
            concat("--shard takes K/N with K from 1 to N, as in 1/8, and not '", text, '\'')};
    }
    return Shard{number - 1, count};
}

/// Each line is a JSON string, since a file's name may hold anything.
Result<std::vector<std::string>> read_names(const std::string& path) {
    GALLEY_LET(const Buffer bytes, read_file(path));
    const Result<std::string> text = decode_text(bytes);
    if (!text) {
        return Error{ErrorCode::invalid, concat("line ", text.error().position.line, " of ", path,
                                                ": ", text.error().message)};
    }
    std::vector<std::string> names;
    std::size_t number = 0;
    for (std::string_view rest = *text; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        ++number;
        if (line.find_first_not_of(" \t") == line.npos) continue;
        const Result<DataNode> name = read_json(bytes_of(line));
        if (!name || !name->as_string()) {
            return Error{ErrorCode::invalid,
                         concat("line ", number, " of ", path, " is no URI in double quotes")};
        }
        names.emplace_back(*name->as_string());
    }
    return names;
}

} // namespace

SharingChoice::~SharingChoice() {
    if (folder_) static_cast<void>(remove_tree(*folder_));
}

void SharingChoice::declare(Syntax& syntax) {
    syntax.option("--cache", "URL", url_, "A shared cache: file://, http://, https:// or s3://");
    syntax.flag("--cache-write", writes_, "Give the shared cache each result, as CI would");
    syntax.option("--shard", "K/N", shard_, "Cook only a share, into the shared cache");
    syntax.option("--only", "FILE", only_, "With --shard: split just the sources listed there");
}

Result<void> SharingChoice::apply(CookOptions& options) {
    options.shared_cache = url_;
    options.writes_shared_cache = writes_ || shard_;
    if (only_ && !shard_) return Error{ErrorCode::invalid, "--only goes with --shard"};
    if (!shard_) return {};

    GALLEY_LET(options.shard, parse_shard(*shard_));
    if (only_) {
        GALLEY_LET(options.shard->actions, read_names(*only_));
    }
    GALLEY_LET(folder_, create_temporary_folder());
    options.aside = folder_;
    return {};
}

} // namespace galley
