// Works on tokens rather than on a tree, which would have lost the comments and the digits that a
// double cannot hold. Commas and colons are dropped on reading and put back where they belong.
#include "documents/json_layout.h"

#include "documents/text_file.h"
#include "documents/toml.h"

#include <algorithm>
#include <vector>

namespace galley {
namespace {

/// The most characters that an array takes on one line. Its key and its indent do not count, so
/// that renaming or moving it does not change its shape.
constexpr std::size_t short_array_width = 80;

struct Token {
    std::string_view text; ///< empty at the end
    bool follows_line_end = false;
    bool follows_comma = false;
    bool follows_colon = false;

    [[nodiscard]] bool is_comment() const { return text.starts_with('/'); }
    [[nodiscard]] bool opens() const { return text == "[" || text == "{"; }
    [[nodiscard]] bool closes() const { return text == "]" || text == "}"; }
};

std::size_t token_size(std::string_view text) {
    if (text.empty()) return 0;
    if (text[0] == '"') return text.starts_with("\"\"") ? 2 : toml_string_size(text);
    if (text.starts_with("/*")) return text.find("*/", 2) + 2;
    const std::string_view enders = text[0] == '/' ? "\n" : " \t\n,:[]{}/";
    return std::clamp<std::size_t>(text.find_first_of(enders), 1, text.size());
}

Token take_token(std::string_view& text) {
    const std::string_view gap = text.substr(0, text.find_first_not_of(" \t\n,:"));
    text.remove_prefix(gap.size());
    const auto has = [&](char c) { return gap.find(c) != gap.npos; };
    const Token token = {text.substr(0, token_size(text)), has('\n'), has(','), has(':')};
    text.remove_prefix(token.text.size());
    return token;
}

class Layout {
public:
    explicit Layout(std::string_view json) : rest_(json) {}

    std::string finish() && {
        do {
            run_.clear();
            do {
                run_.push_back(take_token(rest_));
            } while (run_.back().is_comment());
            write_run();
        } while (!run_.back().text.empty());
        return std::move(out_);
    }

private:
    void write_run() {
        const Token& token = run_.back();
        if (std::ranges::any_of(run_, &Token::follows_colon)) {
            write_after_key();
        } else if (token.closes() || token.text.empty()) {
            write_comments(run_.size() - 1);
            if (token.text.empty()) return;
            --depth_;
            if (!is_first_ || run_.size() > 1) start_line();
            out_ += token.text;
        } else {
            write_entry();
        }
        is_first_ = token.opens() && !(token.text == "[" && finish_short_array());
        if (is_first_) ++depth_;
    }

    void write_after_key() {
        out_ += ':';
        for (const Token& token : run_) write(token, token.follows_line_end && run_.size() > 1);
    }

    /// Comments that lie between the comma and the entry, on the entry's line, stay in front of it.
    void write_entry() {
        if (!is_first_) out_ += ',';
        std::size_t first = run_.size() - 1;
        while (first > 0 && !run_[first].follows_line_end && !run_[first].follows_comma) --first;
        write_comments(first);
        for (std::size_t i = first; i < run_.size(); ++i) write(run_[i], i == first);
    }

    void write_comments(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) write(run_[i], run_[i].follows_line_end);
    }

    /// After a `[`: writes the rest of the array, if it is short and has only scalars.
    bool finish_short_array() {
        std::string_view rest = rest_;
        std::string items;
        for (Token token = take_token(rest); !token.closes(); token = take_token(rest)) {
            if (token.opens() || token.is_comment()) return false;
            items.append(items.empty() ? "" : ", ").append(token.text);
            if (position_after(items).column + 1 > short_array_width) return false;
        }
        out_.append(items).append("]");
        rest_ = rest;
        return true;
    }

    void write(const Token& token, bool on_new_line) {
        if (!out_.empty()) on_new_line ? start_line() : out_.push_back(' ');
        out_ += token.text;
    }

    void start_line() { out_.append(1, '\n').append(2 * depth_, ' '); }

    std::string_view rest_;
    std::vector<Token> run_; ///< a token that is no comment, after the comments before it
    std::string out_;
    std::size_t depth_ = 0;
    bool is_first_ = true; ///< whether nothing is written yet in what is open
};

} // namespace

std::string lay_out_json(std::string_view json) {
    return Layout(json).finish();
}

} // namespace galley
