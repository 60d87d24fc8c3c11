// Gives YAML's nodes their meaning, by the core schema (YAML 1.2.2, section 10.3). An alias is
// expanded by building its target again, which the budget keeps from growing without bound.
#include "documents/yaml.h"

#include "documents/json.h"
#include "documents/yaml_events.h"

#include <galley/core/text.h>

#include <algorithm>
#include <charconv>
#include <limits>

namespace galley {
namespace {

using Kind = YamlEvent::Kind;

/// yaml-cpp recurses, and gives up before 500 levels with a message that does not say why.
constexpr std::uint32_t yaml_nesting_ceiling = 256;

constexpr std::string_view core_prefix = "tag:yaml.org,2002:";

Error error_at(const YamlEvent& event, std::string message) {
    return {ErrorCode::invalid, std::move(message), event.position};
}

/// The tag as people write it.
std::string tag_of(const YamlEvent& event) {
    return event.tag.starts_with(core_prefix) ? "!!" + event.tag.substr(core_prefix.size())
                                              : event.tag;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, text) != words.end();
}

/// A decimal number of the core schema in JSON's stricter spelling; nothing if `text` is none.
std::optional<std::string> as_json_number(std::string_view text) {
    const auto take = [&](std::string_view characters, std::size_t most) {
        const std::string_view taken =
            text.substr(0, std::min(text.find_first_not_of(characters), most));
        text.remove_prefix(taken.size());
        return taken;
    };
    const auto take_digits = [&] { return take("0123456789", text.size()); };
    const bool is_negative = take("+-", 1) == "-";
    std::string_view whole = take_digits();
    const bool has_point = !take(".", 1).empty();
    const std::string_view fraction = take_digits();
    if (whole.empty() && fraction.empty()) return std::nullopt;
    const std::string_view exponent = text;
    if (!take("eE", 1).empty()) {
        take("+-", 1);
        if (take_digits().empty()) return std::nullopt;
    }
    if (!text.empty()) return std::nullopt;
    whole.remove_prefix(std::min(whole.find_first_not_of('0'), whole.size()));
    return concat(is_negative ? "-" : "", whole.empty() ? "0" : whole, has_point ? "." : "",
                  has_point && fraction.empty() ? "0" : fraction, exponent);
}

/// What `event` means if it has neither quotes nor a tag.
Result<DataNode> plain_value(const YamlEvent& event) {
    using Limits = std::numeric_limits<double>;
    const std::string_view text = event.text;
    if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return DataNode();
    if (is_one_of(text, {"true", "True", "TRUE"})) return true;
    if (is_one_of(text, {"false", "False", "FALSE"})) return false;
    if (is_one_of(text, {".nan", ".NaN", ".NAN"})) return Limits::quiet_NaN();
    if (is_one_of(text.substr(text[0] == '-' || text[0] == '+' ? 1 : 0), {".inf", ".Inf", ".INF"}))
        return text[0] == '-' ? -Limits::infinity() : Limits::infinity();

    const auto too_large = [&] {
        return error_at(event, concat("the number '", text.substr(0, 40), "' is too large"));
    };
    if (text.size() > 2 && (text.starts_with("0x") || text.starts_with("0o"))) {
        std::uint64_t number = 0;
        const char* last = text.data() + text.size();
        const auto [end, error] = std::from_chars(&text[2], last, number, text[1] == 'x' ? 16 : 8);
        if (end == last) return error == std::errc() ? Result<DataNode>(number) : too_large();
    }
    const std::optional<std::string> decimal = as_json_number(text);
    if (!decimal) return text;
    Result<DataNode> number = read_json(bytes_of(*decimal));
    return number ? std::move(number) : too_large();
}

/// The tags that there are, with the kind of value that each stands for.
constexpr std::pair<std::string_view, DataNode::Kind> core_tags[] = {
    {"!!null", DataNode::Kind::null},   {"!!bool", DataNode::Kind::boolean},
    {"!!int", DataNode::Kind::integer}, {"!!float", DataNode::Kind::floating},
    {"!!str", DataNode::Kind::string},  {"!!seq", DataNode::Kind::array},
    {"!!map", DataNode::Kind::object}};

/// The kind that the tag of `event` asks for, if it has one.
Result<std::optional<DataNode::Kind>> tagged_kind(const YamlEvent& event) {
    if (is_one_of(event.tag, {"", "?", "!"})) return std::nullopt;
    for (const auto& [tag, kind] : core_tags) {
        if (tag == tag_of(event)) return kind;
    }
    return Error{ErrorCode::unsupported,
                 concat("unknown tag '", tag_of(event),
                        "'; remove it, or put a value that starts with '!' in quotes"),
                 event.position};
}

Result<DataNode> scalar_value(const YamlEvent& event, std::optional<DataNode::Kind> wanted) {
    if (event.tag == "!" || wanted == DataNode::Kind::string) return event.text;
    GALLEY_LET(DataNode value, plain_value(event));
    if (wanted == DataNode::Kind::floating && value.as_number()) return *value.as_number();
    return value;
}

class TreeBuilder {
public:
    TreeBuilder(std::span<const YamlEvent> events, std::size_t text_size, NestingLimit limit)
        : events_(events), limit_(limit), allowance_(least_allowance + 100 * text_size) {}

    /// The node at `index`, which lies inside `depth` others.
    Result<DataNode> build(std::size_t index, std::size_t depth) {
        const YamlEvent& event = events_[index];
        if (event.kind == Kind::alias) return expand(event, depth);
        if (alias_ != nullptr) GALLEY_TRY(spend(cost_of_node + event.text.size()));
        if (event.kind != Kind::scalar && depth == limit_.levels())
            return limit_.exceeded_at((alias_ != nullptr ? *alias_ : event).position);

        GALLEY_LET(const std::optional<DataNode::Kind> wanted, tagged_kind(event));
        GALLEY_LET(DataNode node, event.kind == Kind::scalar     ? scalar_value(event, wanted)
                                  : event.kind == Kind::sequence ? sequence(index, depth + 1)
                                                                 : mapping(index, depth + 1));
        if (wanted && wanted != node.kind()) {
            return error_at(event, concat("the tag ", tag_of(event), " needs ", name_of(*wanted),
                                          ", not ", name_of(node.kind())));
        }
        node.set_position(event.position);
        return node;
    }

private:
    static constexpr std::size_t least_allowance = 16 << 20;
    static constexpr std::size_t cost_of_node = 64; ///< about its size in memory

    Result<DataNode> expand(const YamlEvent& alias, std::size_t depth) {
        const YamlEvent* outer = alias_;
        if (outer == nullptr) alias_ = &alias;
        Result<DataNode> node = build(alias.target, depth);
        alias_ = outer;
        return node;
    }

    Result<void> spend(std::size_t bytes) {
        spent_ += bytes;
        if (spent_ <= allowance_) return {};
        return Error{ErrorCode::limit,
                     concat("aliases expand to more than ", size_text(allowance_),
                            ", the limit for a document of this size"),
                     alias_->position};
    }

    Result<DataNode> sequence(std::size_t index, std::size_t depth) {
        DataNode array = DataNode::array();
        for (std::size_t item = index + 1; item != events_[index].end; item = events_[item].end) {
            GALLEY_LET(array.push_back({}), build(item, depth));
        }
        return array;
    }

    Result<DataNode> mapping(std::size_t index, std::size_t depth) {
        DataNode object = DataNode::object();
        std::optional<Position> merge;
        for (std::size_t at = index + 1; at != events_[index].end;) {
            const YamlEvent& key = events_[at];
            GALLEY_LET(std::string name, key_at(at, depth));
            if (const DataNode::Member* first = object.find_member(name))
                return duplicate_key(name, first->key_position, key.position);
            if (name == "<<" && key.tag == "?") merge = key.position;
            GALLEY_LET(DataNode value, build(key.end, depth));
            // A value that is left out has no place of its own.
            if (value.is_null()) value.set_position(key.position);
            object.set(std::move(name), std::move(value), key.position);
            at = events_[key.end].end;
        }
        return merge ? merged(std::move(object), *merge) : std::move(object);
    }

    Result<std::string> key_at(std::size_t index, std::size_t depth) {
        GALLEY_LET(const DataNode key, build(index, depth));
        // Such a key would silently belong to the mapping around the one that was meant.
        if (events_[index].tag == "?" && events_[index].text.starts_with("\u00A0"))
            return error_at(events_[index], "this is indented with a no-break space; use spaces");
        if (key.as_string()) return std::string(*key.as_string());
        const std::string& text = events_[index].text;
        return error_at(events_[index],
                        text.empty() ? concat("a key must be a string, not ", name_of(key.kind()))
                                     : concat("the key ", text, " is ", name_of(key.kind()),
                                              ", and must be a string; write it as \"", text, '"'));
    }

    /// `own` on top of the mappings under its `<<`, of which the first that has a key gives it.
    static Result<DataNode> merged(DataNode own, Position place) {
        DataNode given = *own.remove("<<");
        DataNode object = DataNode::object();
        for (DataNode& base : given.is_array() ? given.items() : std::span(&given, 1)) {
            if (!base.is_object()) {
                return Error{
                    ErrorCode::invalid,
                    concat("'<<' merges a mapping or a list of them, not ", name_of(base.kind())),
                    place};
            }
            for (const auto& [key, value, position] : base.members()) {
                if (!object.find(key)) object.set(key, std::move(*base.find(key)), position);
            }
        }
        for (const auto& [key, value, position] : own.members())
            object.set(key, std::move(*own.find(key)), position);
        return object;
    }

    std::span<const YamlEvent> events_;
    NestingLimit limit_;
    std::size_t allowance_;
    std::size_t spent_ = 0;
    const YamlEvent* alias_ = nullptr; ///< the outermost that is being expanded
};

/// A slip of white space in `line`, at its column, which the parser would blame on something else.
std::optional<Error> slip_in(std::string_view line, std::uint32_t number) {
    const auto at = [&](std::size_t offset, std::string message) {
        return Error{ErrorCode::invalid, std::move(message),
                     position_after(line.substr(0, offset), {number, 1})};
    };
    const std::size_t indent = line.find_first_not_of(' ');
    if (line[indent] == '\t') return at(indent, "YAML is indented with spaces; replace this tab");

    const std::size_t colon = line.find_first_of(" \"'[{:", indent);
    if (colon == line.npos || line[colon] != ':') return std::nullopt;
    const std::string_view value = line.substr(colon + 1);
    if (value.empty() || value.find_first_of(" \t/") == 0) return std::nullopt;
    const std::string_view stray = name_of_stray(value);
    return at(colon + 1, concat("a space must follow the ':' of a key",
                                stray.empty() ? "" : "; this is ", stray));
}

/// `error`, or its likely cause: a slip in its line, or in the last before it that says something.
Error with_cause(Error error, std::string_view text) {
    std::optional<Error> slip;
    for (std::uint32_t number = 1; number <= error.position.line && !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(line.size() + 1);
        const std::size_t start = line.find_first_not_of(" \t");
        if (start == line.npos || line[start] == '#') continue;
        if (number < error.position.line || !slip) slip = slip_in(line, number);
    }
    return slip && error.code == ErrorCode::invalid ? *std::move(slip) : std::move(error);
}

/// `text` ends in a newline.
Result<DataNode> read_text(std::string_view text, NestingLimit limit) {
    const Result<std::vector<YamlEvent>> events = parse_yaml(text, limit);
    if (!events) return with_cause(events.error(), text);
    if (events->empty()) return Error{ErrorCode::invalid, "the document is empty", {1, 1}};
    return TreeBuilder(*events, text.size(), limit).build(0, 0);
}

} // namespace

Result<DataNode> read_yaml(Bytes bytes, const DocumentOptions& options) {
    GALLEY_TRY(check_not_lfs_pointer(bytes));
    GALLEY_LET(std::string text, decode_text(bytes));
    if (!text.ends_with('\n')) text += '\n'; // or a final block scalar would depend on the editor
    // Markers can pass for YAML, and no string but one at the very top has lines without indent.
    GALLEY_TRY(check_no_conflict_marker(text));
    return read_text(text, {options.max_nesting, yaml_nesting_ceiling});
}

} // namespace galley
