#include "processors/shader/compiler/macros.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley::shader {
namespace {

constexpr unsigned deepest_argument = 256;

std::string quoted(Tokens tokens) {
    std::string text = "\"";
    for (const char c : spelled(tokens)) {
        if (c == '"' || c == '\\') text += '\\';
        text += c;
    }
    return text + '"';
}

/// The name that follows is then asked about, and must stay as it is.
bool ends_in_defined(Tokens tokens) {
    if (!tokens.empty() && tokens.back() == "(") tokens = tokens.first(tokens.size() - 1);
    return !tokens.empty() && tokens.back() == "defined";
}

} // namespace

/// The tokens that are yet to be scanned: what macros have given, and then the rest of the input.
/// A macro is not expanded again until all that it gave has been taken.
class Macros::Stream {
public:
    explicit Stream(Tokens input) : input_(input) {}
    Stream(const Stream&) = delete;
    ~Stream() {
        for (const Expansion& expansion : expansions_) expansion.macro->is_expanding = false;
    }

    void push(Macro& macro, std::vector<Token> tokens) {
        macro.is_expanding = true;
        expansions_.push_back({&macro, std::move(tokens)});
    }

    /// Null at the end.
    const Token* peek() {
        for (; !expansions_.empty(); expansions_.pop_back()) {
            const Expansion& top = expansions_.back();
            if (top.next < top.tokens.size()) return &top.tokens[top.next];
            top.macro->is_expanding = false;
        }
        return input_.empty() ? nullptr : input_.data();
    }

    /// What `peek` has just given.
    Token take() {
        if (!expansions_.empty()) return expansions_.back().tokens[expansions_.back().next++];
        return std::exchange(input_, input_.subspan(1)).front();
    }

private:
    struct Expansion {
        Macro* macro;
        std::vector<Token> tokens;
        std::size_t next = 0;
    };

    Tokens input_;
    std::vector<Expansion> expansions_;
};

std::string Macros::overspent() {
    return concat("macros and includes expand to more than ", most_tokens, " tokens");
}

std::optional<Fault> Macros::define(Tokens line) {
    if (line[0].kind != Token::Kind::word) return Fault{line[0], "a macro's name must be a word"};
    Macro macro = {.line = line, .body = line.subspan(1)};
    macro.is_function = line.size() > 1 && line[1] == "(" && !line[1].follows_space;
    if (macro.is_function) {
        const auto close = std::ranges::find(line, ")", &Token::text);
        if (close == line.end()) return Fault{line[1], "the macro's parameters have no end"};
        const Tokens list(line.begin() + 2, close);
        for (std::size_t i = 0; i < list.size(); i += 2) {
            const bool is_last = i + 1 == list.size();
            macro.is_variadic = is_last && list[i] == "...";
            if ((list[i].kind != Token::Kind::word && !macro.is_variadic) ||
                (!is_last && (list[i + 1] != "," || i + 2 == list.size()))) {
                return Fault{list[i], "a macro's parameters are words with commas between"};
            }
            macro.parameters.push_back(macro.is_variadic ? "__VA_ARGS__" : list[i].text);
        }
        macro.body = {close + 1, line.end()};
    }
    if (!macro.body.empty() && (macro.body.front() == "##" || macro.body.back() == "##")) {
        return Fault{line[0], "a macro cannot start or end with ##"};
    }
    macros_.insert_or_assign(line[0].text, std::move(macro));
    return std::nullopt;
}

bool Macros::would_change(Tokens line) const {
    const auto old = macros_.find(line[0].text);
    return old != macros_.end() &&
           !std::ranges::equal(old->second.line, line, {}, &Token::text, &Token::text);
}

Token Macros::made(const Token& place, Token::Kind kind, std::string text) {
    Token token = place;
    token.text = made_.emplace_back(std::move(text));
    token.kind = kind;
    token.is_inert = false;
    return token;
}

void Macros::paste(std::vector<Token>& out, const Token& right) {
    std::string text = concat(out.back().text, right.text);
    spent_ += text.size();
    const TokenizedText pasted = tokenize(text);
    // Shaders that were written for fxc paste `a.` to `b`, and mean the two side by side.
    if (pasted.tokens.size() != 1) return out.push_back(right);
    out.back() = made(out.back(), pasted.tokens[0].kind, std::move(text));
}

std::optional<Fault> Macros::collect(const Macro& macro, const Token& use, Stream& stream,
                                     Arguments& arguments) {
    const std::size_t wanted = macro.parameters.size();
    stream.take();
    arguments.emplace_back();
    for (int depth = 0;;) {
        if (stream.peek() == nullptr) {
            return Fault{use, concat("the arguments of the macro '", use.text, "' have no end")};
        }
        const Token token = stream.take();
        depth += (token == "(") - (token == ")");
        if (depth < 0) break;
        if (depth == 0 && token == "," && !(macro.is_variadic && arguments.size() == wanted)) {
            arguments.emplace_back();
        } else {
            arguments.back().push_back(token);
        }
    }
    if (wanted == 0 && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
    if (macro.is_variadic && arguments.size() + 1 == wanted) arguments.emplace_back();
    if (arguments.size() == wanted) return std::nullopt;
    return Fault{use, concat("the macro '", use.text, "' takes ", counted(wanted, "argument"),
                             ", not ", arguments.size())};
}

std::optional<Fault> Macros::substitute(const Macro& macro, const Token& use,
                                        const Arguments& arguments, std::vector<Token>& out) {
    const Tokens body = macro.body;
    const auto argument_at = [&](std::size_t i) -> const std::vector<Token>* {
        if (i == body.size()) return nullptr;
        const auto found = std::ranges::find(macro.parameters, body[i].text);
        if (found == macro.parameters.end()) return nullptr;
        return &arguments[static_cast<std::size_t>(found - macro.parameters.begin())];
    };
    std::size_t chain = 0; // where in `out` the operands of a row of ## start
    for (std::size_t i = 0; i < body.size() && out.size() <= most_tokens; ++i) {
        const bool is_pasted = body[i] == "##";
        i += is_pasted;
        if (!is_pasted) chain = out.size();
        Token own = body[i];
        own.position = use.position;
        own.file = use.file;
        Tokens piece(&own, 1);
        if (const auto* operand = own == "#" ? argument_at(i + 1) : nullptr) {
            own = made(own, Token::Kind::string, quoted(*operand));
            spent_ += own.text.size();
            ++i;
        } else if (const auto* argument = argument_at(i)) {
            piece = *argument;
            // As in GCC and DXC, `, ## __VA_ARGS__` drops the comma if there is nothing to follow.
            if (is_pasted && piece.empty() && own == "__VA_ARGS__" && body[i - 2] == ",")
                out.pop_back();
            if (!is_pasted && (i + 1 == body.size() || body[i + 1] != "##")) {
                if (auto fault = expand(piece, out)) return fault;
                continue;
            }
        }
        if (is_pasted && out.size() > chain && !piece.empty()) {
            paste(out, piece[0]);
            piece = piece.subspan(1);
        }
        out.insert(out.end(), piece.begin(), piece.end());
    }
    if (!out.empty()) out[0].follows_space = use.follows_space;
    if (!spend(out.size() + 1)) return Fault{use, overspent()};
    return std::nullopt;
}

std::optional<Fault> Macros::expand(Tokens input, std::vector<Token>& out) {
    Stream stream(input);
    while (stream.peek() != nullptr) {
        Token token = stream.take();
        const bool may_expand = token.kind == Token::Kind::word && !token.is_inert;
        const auto found = may_expand ? macros_.find(token.text) : macros_.end();
        if (found == macros_.end()) {
            if (token == "__LINE__") {
                token = made(token, Token::Kind::number, concat(token.position.line));
            }
            out.push_back(token);
            continue;
        }
        Macro& macro = found->second;
        token.is_inert = macro.is_expanding || ends_in_defined(out);
        if (token.is_inert || (macro.is_function && (!stream.peek() || *stream.peek() != "("))) {
            out.push_back(token);
            continue;
        }
        if (depth_ == deepest_argument) {
            return Fault{token, concat("macros' arguments nest more than ", depth_, " deep")};
        }
        Arguments arguments;
        std::vector<Token> expansion;
        ++depth_;
        std::optional<Fault> fault;
        if (macro.is_function) fault = collect(macro, token, stream, arguments);
        if (!fault) fault = substitute(macro, token, arguments, expansion);
        --depth_;
        if (fault) return fault;
        stream.push(macro, std::move(expansion));
    }
    return std::nullopt;
}

} // namespace galley::shader
