#pragma once

#include "processors/shader/shader_tokens.h"

#include <deque>
#include <unordered_map>

namespace galley::shader {

/// An error at a token, whose file the caller can name.
struct Fault {
    Token token;
    std::string message;
};

/// The macros that are defined at one point of a text, and their expansion by the rules of C.
class Macros {
public:
    /// What the preprocessing of one variant may read and make. Macros or includes that double
    /// each other reach it within a second, and no real shader does.
    static constexpr std::size_t most_tokens = 5'000'000;

    /// Keeps the text of the tokens that it makes in `made`.
    explicit Macros(std::deque<std::string>& made) : made_(made) {}

    /// `line` is what follows `#define`, is not empty, and must outlive this.
    [[nodiscard]] std::optional<Fault> define(Tokens line);

    /// Whether `define` would give a macro another meaning than it has.
    [[nodiscard]] bool would_change(Tokens line) const;

    /// It need not be defined.
    void undefine(std::string_view name) { macros_.erase(name); }

    /// For `#ifdef`.
    [[nodiscard]] bool has(std::string_view name) const { return macros_.contains(name); }

    /// Appends the expansion of `input` to `out`. What comes from a macro's body has the place of
    /// the macro's use; arguments keep theirs.
    [[nodiscard]] std::optional<Fault> expand(Tokens input, std::vector<Token>& out);

    /// Counts `count` tokens against `most_tokens`, and says whether that still holds.
    [[nodiscard]] bool spend(std::size_t count) { return (spent_ += count) <= most_tokens; }

    /// The message for when it does not.
    [[nodiscard]] static std::string overspent();

private:
    struct Macro {
        Tokens line;
        Tokens body = {};
        std::vector<std::string_view> parameters = {};
        bool is_function = false;
        bool is_variadic = false;
        bool is_expanding = false;
    };
    class Stream;
    using Arguments = std::vector<std::vector<Token>>;

    std::optional<Fault> collect(const Macro& macro, const Token& use, Stream& stream,
                                 Arguments& arguments);
    std::optional<Fault> substitute(const Macro& macro, const Token& use,
                                    const Arguments& arguments, std::vector<Token>& out);
    Token made(const Token& place, Token::Kind kind, std::string text);
    void paste(std::vector<Token>& out, const Token& right);

    std::deque<std::string>& made_;
    std::unordered_map<std::string_view, Macro> macros_;
    std::size_t spent_ = 0;
    unsigned depth_ = 0;
};

} // namespace galley::shader
