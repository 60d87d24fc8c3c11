// The only file that sees yaml-cpp. It takes the parser's events rather than its tree, which has
// lost duplicate keys and the order of the source, and it refuses what the parser would misread.
#include "documents/yaml_events.h"

#include "documents/text_edit.h"
#include "documents/unicode.h"

#include <galley/core/text.h>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <limits>
#include <sstream>

namespace galley {
namespace {

using Kind = YamlEvent::Kind;

/// YAML allows none of these, and yaml-cpp takes some for the end of the file or for UTF-16.
Result<void> check_no_control_character(std::string_view text) {
    const auto found = std::ranges::find_if(
        text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; });
    if (found == text.end()) return {};
    return Error{ErrorCode::invalid,
                 concat("YAML may not hold the control character ", int{*found}),
                 position_after({text.begin(), found})};
}

/// yaml-cpp gives the escapes `\N` and `\_` as one byte of Latin-1 each. All else is UTF-8.
std::string mended_utf8(std::string_view text) {
    std::string mended;
    for (std::size_t valid = valid_utf8_size(text); valid != text.size();
         valid = valid_utf8_size(text)) {
        mended += text.substr(0, valid);
        append_utf8(mended, static_cast<std::uint8_t>(text[valid]));
        text.remove_prefix(valid + 1);
    }
    return mended += text;
}

/// yaml-cpp drops some of the empty lines that end a string in quotes. So such a one is read again
/// with a character after them.
void restore_final_line_ends(std::string& value, std::string_view quoted) {
    const std::string_view open = quoted.substr(0, quoted.size() - 1);
    if (open.find('\n', open.find_last_not_of(" \t\n")) == open.npos) return;
    if (const auto events = parse_yaml(concat(open, 'x', quoted[0]), {})) {
        value = events->front().text;
        value.pop_back();
    }
}

/// `node` without the anchor and the tag that it may start with.
std::string_view after_properties(std::string_view node) {
    const auto skip_to = [&](std::size_t offset) {
        node.remove_prefix(std::min(offset, node.size()));
    };
    while (node.starts_with('&') || node.starts_with('!') || node.starts_with('#')) {
        skip_to(node.find_first_of(node[0] == '#' ? "\n" : " \t\n"));
        skip_to(node.find_first_not_of(" \t\n"));
    }
    return node;
}

class Recorder final : public YAML::EventHandler {
public:
    Recorder(std::string_view text, NestingLimit limit) : text_(text), limit_(limit) {}

    std::vector<YamlEvent> finish() { return std::move(events_); }

    Position position_at(std::size_t offset) { return cursor_.position_at(last_offset_ = offset); }

    void OnDocumentStart(const YAML::Mark& mark) override {
        if (events_.empty()) return;
        const std::string_view rest = text_.substr(offset_of(mark));
        stop(offset_of(mark), rest.starts_with("---")
                                  ? "a second document starts here; a file may hold only one"
                                  : "expected the end of the document; check the indentation");
    }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const std::size_t offset = offset_of(mark);
        if (!open_.empty()) check_is_meant(open_.back(), offset);
        add({.position = position_at(offset)}, anchor);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const std::size_t target = anchors_.at(anchor);
        if (events_[target].end == 0)
            stop(offset_of(mark), "this alias lies inside the value that it stands for");
        add({.kind = Kind::alias, .position = position_at(offset_of(mark)), .target = target}, 0);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        std::string_view rest = text_.substr(offset_of(mark));
        if (!value.empty()) rest = after_properties(rest);
        const std::size_t offset = text_.size() - rest.size();
        const bool is_quoted = rest.starts_with('"') || rest.starts_with('\'');
        if (rest.starts_with('>') && rest.substr(0, 3).find('+') != rest.npos) // it would lose one
            stop(offset, "a folded block that keeps its empty lines is not supported; use |+");
        std::string text = mended_utf8(value);
        if (is_quoted) {
            const std::size_t size = yaml_quoted_size(rest);
            if (size == 0) stop(offset, "this string is never closed");
            restore_final_line_ends(text, rest.substr(0, size));
        }
        add({.position = position_at(offset), .tag = tag, .text = std::move(text)}, anchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value style) override {
        open({Kind::sequence, position_at(offset_of(mark)), tag}, anchor, style);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value style) override {
        open({Kind::mapping, position_at(offset_of(mark)), tag}, anchor, style);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

    /// The innermost sequence or mapping that has not ended, or null.
    [[nodiscard]] const YamlEvent* innermost() const {
        return open_.empty() ? nullptr : &events_[open_.back().index];
    }

    [[nodiscard]] std::size_t offset_of(const YAML::Mark& mark) const {
        return std::min(static_cast<std::size_t>(mark.pos), text_.size());
    }

private:
    struct Open {
        std::size_t index;
        bool is_flow;
        std::size_t children = 0;
    };

    /// yaml-cpp makes up a null for `[1, , 2]`, and for a last key that lacks its colon.
    void check_is_meant(const Open& parent, std::size_t offset) {
        const std::string_view rest = text_.substr(offset);
        if (events_[parent.index].kind == Kind::sequence) {
            if (parent.is_flow && rest.starts_with(','))
                stop(offset, "expected a value, found ','");
        } else if (!parent.is_flow && parent.children % 2 == 1 && offset <= last_offset_ &&
                   !rest.starts_with(": ") && !rest.starts_with(":\n") && !rest.starts_with('?')) {
            stop(offset, "expected a key, with ': ' after it");
        }
    }

    /// The parser can be left only by an exception.
    [[noreturn]] void stop(std::size_t offset, std::string message) {
        throw Error{ErrorCode::invalid, std::move(message), position_at(offset)};
    }

    void add(YamlEvent event, YAML::anchor_t anchor) {
        if (anchor >= anchors_.size()) anchors_.resize(anchor + 1);
        anchors_[anchor] = events_.size();
        if (!open_.empty()) ++open_.back().children;
        event.end = events_.size() + 1;
        events_.push_back(std::move(event));
    }

    void open(YamlEvent event, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
        if (open_.size() == limit_.levels()) throw limit_.exceeded_at(event.position);
        add(std::move(event), anchor);
        open_.push_back({events_.size() - 1, style == YAML::EmitterStyle::Flow});
        events_.back().end = 0;
    }

    void close() {
        events_[open_.back().index].end = events_.size();
        open_.pop_back();
    }

    std::string_view text_;
    NestingLimit limit_;
    std::vector<YamlEvent> events_;
    std::vector<Open> open_;
    std::vector<std::size_t> anchors_; ///< the index of each; the first stands for none
    TextCursor cursor_{text_};
    std::size_t last_offset_ = 0;
};

/// The parser's complaint in words that say what to do.
std::string explained(std::string_view complaint) {
    namespace say = YAML::ErrorMsg;
    const std::pair<std::string_view, std::string_view> explanations[] = {
        {say::END_OF_MAP, "expected a key in line with those above it"},
        {say::END_OF_SEQ, "expected a '-' in line with those above it"},
        {say::END_OF_MAP_FLOW, "expected ',' or '}'"},
        {say::END_OF_SEQ_FLOW, "expected ',' or ']'"},
        {say::FLOW_END, "this bracket closes nothing that is open"},
        {say::MAP_VALUE, "a key cannot be here; check the indentation, or put a value that has "
                         "': ' in it in quotes"},
        {say::BLOCK_ENTRY, "a list cannot start here; give its first '-' a line of its own"},
        {say::UNKNOWN_TOKEN, "a value that starts with this character must be in quotes"},
        {say::TAB_IN_INDENTATION, "YAML is indented with spaces; replace this tab"},
        {say::EOF_IN_SCALAR, "a string is never closed"},
        {say::INVALID_ESCAPE, R"(invalid escape; in double quotes, a backslash is written \\)"},
        {say::INVALID_HEX, R"(invalid escape; in double quotes, a backslash is written \\)"},
        {say::UNKNOWN_ANCHOR, "no anchor of this name comes before the alias; a value that starts "
                              "with '*' must be in quotes"}};
    for (const auto& [known, explanation] : explanations) {
        if (complaint == known || (known.ends_with(": ") && complaint.starts_with(known)))
            return std::string(explanation);
    }
    return std::string(complaint);
}

Error error_of(const YAML::Exception& failure, std::string_view text, Recorder& recorder) {
    const std::size_t offset = recorder.offset_of(failure.mark);
    Error error = {ErrorCode::invalid, explained(failure.msg), recorder.position_at(offset)};
    const bool is_in_flow = failure.msg == YAML::ErrorMsg::END_OF_MAP_FLOW ||
                            failure.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW;
    if (const YamlEvent* open = recorder.innermost(); open && is_in_flow)
        error.message += concat(", to go on with what line ", open->position.line, " opens");
    if (const std::string_view stray = name_of_stray(text.substr(offset)); !stray.empty())
        error.message = concat("found ", stray);
    return error;
}

} // namespace

Result<std::vector<YamlEvent>> parse_yaml(std::string_view text, NestingLimit limit) {
    if (text.size() > std::numeric_limits<int>::max()) // as far as a mark counts
        return Error{ErrorCode::limit, "a YAML document may not be larger than 2 GiB"};
    GALLEY_TRY(check_no_control_character(text));
    std::istringstream stream{std::string(text)};
    Recorder recorder(text, limit);
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(recorder)) {
        }
    } catch (const YAML::Exception& failure) {
        return error_of(failure, text, recorder);
    } catch (const Error& error) {
        return error;
    }
    return recorder.finish();
}

std::size_t yaml_quoted_size(std::string_view text) {
    const char quote = text[0];
    for (std::size_t i = 1; i < text.size(); ++i) {
        if (quote == '"' ? text[i] == '\\' : text.substr(i).starts_with("''")) {
            ++i;
        } else if (text[i] == quote) {
            return i + 1;
        }
    }
    return 0;
}

} // namespace galley
