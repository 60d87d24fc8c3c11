#include "processors/model/gltf_json.h"

#include "documents/json.h"

#include <galley/core/text.h>

#include <simdjson.h>

#include <cmath>
#include <limits>

namespace galley {
namespace {

namespace dom = simdjson::dom;

dom::element unpacked(const auto& element) {
    return std::bit_cast<dom::element>(element);
}

/// Into an object by a key, or into an array by an index.
struct PathStep {
    std::optional<std::string_view> key;
    std::size_t index = 0;
};

/// Appends the way from `from` down to `target` to `steps`, if there is one. The parser has limited
/// the depth.
bool trace(dom::element from, dom::element target, std::vector<PathStep>& steps) {
    if (from == target) return true;
    const auto leads = [&](dom::element child, PathStep step) {
        if (target < child) return false; // elements compare by their order in the text
        steps.push_back(step);
        if (trace(child, target, steps)) return true;
        steps.pop_back();
        return false;
    };
    if (dom::object object; from.get(object) == simdjson::SUCCESS) {
        for (const auto [key, value] : object) {
            if (leads(value, {.key = key})) return true;
        }
    } else if (dom::array array; from.get(array) == simdjson::SUCCESS) {
        std::size_t index = 0;
        for (const dom::element item : array) {
            if (leads(item, {.index = index++})) return true;
        }
    }
    return false;
}

/// `element` as a `T`. Of a value that is there and of another kind, `value` records the fault.
template <class T>
std::optional<T> as(const JsonValue& value, dom::element element, std::string_view kind) {
    if (!value) return std::nullopt;
    if (T result; element.get(result) == simdjson::SUCCESS) return result;
    return value.fail(concat("it should be ", kind));
}

} // namespace

struct JsonDocument::Tree {
    /// The parser's own tables are as large as the text again, and go when this returns.
    simdjson::error_code parse(std::string_view text) {
        dom::parser parser;
        const std::uint32_t levels = NestingLimit{options.max_nesting}.levels();
        if (const auto error = parser.allocate(text.size(), levels + 1)) return error;
        return parser.parse_into_document(document, text.data(), text.size()).error();
    }

    [[nodiscard]] std::vector<PathStep> way_to(dom::element target) const {
        std::vector<PathStep> steps;
        trace(document.root(), target, steps);
        return steps;
    }

    /// simdjson keeps no positions, so this reads the source again, with a reader that does.
    [[nodiscard]] Position position_at(std::span<const PathStep> way) {
        if (!with_positions) with_positions = read_json(source, options);
        const DataNode* node = *with_positions ? &**with_positions : nullptr;
        for (const PathStep& step : way) {
            if (node != nullptr)
                node = step.key ? node->find(*step.key) : &node->items()[step.index];
        }
        return node != nullptr ? node->position() : Position();
    }

    Bytes source;
    DocumentOptions options;
    dom::document document;
    std::optional<Result<DataNode>> with_positions;
};

JsonDocument::JsonDocument() : tree_(std::make_unique<Tree>()) {}
JsonDocument::~JsonDocument() = default;

Result<std::unique_ptr<JsonDocument>> JsonDocument::parse(Bytes text, std::uint32_t max_nesting) {
    auto document = std::make_unique<JsonDocument>();
    Tree& tree = *document->tree_;
    tree.source = text;
    tree.options.max_nesting = max_nesting;
    if (tree.parse(text_of(text)) == simdjson::SUCCESS) return document;

    // What exporters write ends above. Our own reader takes what people have edited, and knows the
    // line and column of a mistake.
    GALLEY_LET(const DataNode lenient, read_json(text, tree.options));
    if (const auto error = tree.parse(write_json(lenient))) {
        return Error{ErrorCode::limit, concat("cannot parse it: ", simdjson::error_message(error))};
    }
    return document;
}

JsonValue JsonDocument::root() {
    return {*this, std::bit_cast<JsonValue::Element>(tree_->document.root())};
}

Position JsonDocument::position_of(std::string_view list, std::size_t index, std::string_view key) {
    const PathStep way[] = {{.key = list}, {.index = index}, {.key = key}};
    return tree_->position_at(way);
}

JsonValue JsonValue::operator[](std::string_view key) const {
    if (!*this) return *this;
    const auto object = as<dom::object>(*this, unpacked(element_), "an object");
    dom::element member;
    if (!object || object->at_key(key).get(member) != simdjson::SUCCESS || member.is_null()) {
        return {*document_, element_, key};
    }
    return {*document_, std::bit_cast<Element>(member)};
}

JsonValue JsonValue::required() const {
    if (!*this) fail("it is missing");
    return *this;
}

bool JsonValue::is_object() const {
    return *this && unpacked(element_).is_object();
}

bool JsonValue::is_array() const {
    return *this && unpacked(element_).is_array();
}

bool JsonValue::is_text() const {
    return *this && unpacked(element_).is_string();
}

std::vector<JsonValue> JsonValue::items() const {
    std::vector<JsonValue> items;
    if (const auto array = as<dom::array>(*this, unpacked(element_), "an array")) {
        items.reserve(array->size());
        for (const dom::element item : *array) {
            items.push_back({*document_, std::bit_cast<Element>(item)});
        }
    }
    return items;
}

std::vector<std::string_view> JsonValue::keys() const {
    std::vector<std::string_view> keys;
    if (const auto object = as<dom::object>(*this, unpacked(element_), "an object")) {
        for (const auto member : *object) keys.push_back(member.key);
    }
    return keys;
}

std::string_view JsonValue::text(std::string_view fallback) const {
    return as<std::string_view>(*this, unpacked(element_), "a string").value_or(fallback);
}

bool JsonValue::flag() const {
    return as<bool>(*this, unpacked(element_), "true or false").value_or(false);
}

float JsonValue::number(float fallback) const {
    const double value = as<double>(*this, unpacked(element_), "a number").value_or(fallback);
    if (std::abs(value) <= std::numeric_limits<float>::max()) return static_cast<float>(value);
    fail(concat(value, " is too large for a float"));
    return fallback;
}

void JsonValue::read_numbers(std::span<float> numbers) const {
    const std::vector<JsonValue> given = items();
    if (given.size() == numbers.size()) {
        for (std::size_t i = 0; i < given.size(); ++i) numbers[i] = given[i].number(numbers[i]);
    } else if (*this) {
        fail(concat("it has ", counted(given.size(), "number"), " and needs ", numbers.size()));
    }
}

std::uint32_t JsonValue::whole(std::uint32_t fallback) const {
    constexpr std::uint32_t largest = std::numeric_limits<std::uint32_t>::max();
    const double value = as<double>(*this, unpacked(element_), "a number").value_or(fallback);
    if (value >= 0 && value <= largest && value == std::floor(value)) {
        return static_cast<std::uint32_t>(value);
    }
    fail(concat(value, " is not a whole number from 0 to ", largest));
    return fallback;
}

std::optional<std::uint32_t> JsonValue::index(std::string_view list, std::size_t count) const {
    if (!*this) return std::nullopt;
    const std::uint32_t index = whole();
    if (index < count) return index;
    return fail(concat("there is no ", list, '[', index, "]: the file has ", count));
}

std::string JsonValue::path() const {
    std::string path;
    for (const auto& [key, index] : document_->tree_->way_to(unpacked(element_))) {
        path += key ? concat(path.empty() ? "" : ".", *key) : concat('[', index, ']');
    }
    if (!*this) path += concat(path.empty() ? "" : ".", absent_key_);
    return path;
}

std::nullopt_t JsonValue::fail(std::string_view message, ErrorCode code) const {
    if (document_->status_) {
        JsonDocument::Tree& tree = *document_->tree_;
        const std::string place = path();
        document_->status_ = Error{code, concat(place, place.empty() ? "" : ": ", message),
                                   tree.position_at(tree.way_to(unpacked(element_)))};
    }
    return std::nullopt;
}

std::string json_parser_version() {
    return concat("simdjson ", SIMDJSON_VERSION);
}

} // namespace galley
