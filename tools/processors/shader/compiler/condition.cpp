#include "processors/shader/compiler/condition.h"

#include <galley/core/text.h>

#include <charconv>

namespace galley::shader {
namespace {

constexpr unsigned deepest_term = 256;

/// 0 for what is no binary operator.
int precedence_of(std::string_view symbol) {
    constexpr std::pair<std::string_view, int> operators[] = {
        {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
        {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
        {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
    for (const auto& [text, precedence] : operators) {
        if (text == symbol) return precedence;
    }
    return 0;
}

/// Overflow wraps. `b` is not 0 in a division.
std::int64_t apply(std::string_view symbol, std::int64_t a, std::int64_t b) {
    const auto left = static_cast<std::uint64_t>(a), right = static_cast<std::uint64_t>(b);
    if (symbol == "||") return a != 0 || b != 0;
    if (symbol == "&&") return a != 0 && b != 0;
    if (symbol == "|") return a | b;
    if (symbol == "^") return a ^ b;
    if (symbol == "&") return a & b;
    if (symbol == "==") return a == b;
    if (symbol == "!=") return a != b;
    if (symbol == "<") return a < b;
    if (symbol == ">") return a > b;
    if (symbol == "<=") return a <= b;
    if (symbol == ">=") return a >= b;
    if (symbol == "<<") return a << (right & 63);
    if (symbol == ">>") return a >> (right & 63);
    if (symbol == "+") return static_cast<std::int64_t>(left + right);
    if (symbol == "-") return static_cast<std::int64_t>(left - right);
    if (symbol == "*") return static_cast<std::int64_t>(left * right);
    if (symbol == "%") return b == -1 ? 0 : a % b;
    return b == -1 ? static_cast<std::int64_t>(0 - left) : a / b;
}

std::optional<std::int64_t> integer_of(std::string_view text) {
    text = text.substr(0, text.find_last_not_of("uUlL") + 1);
    const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
    const int base = is_hex ? 16 : text.starts_with('0') ? 8 : 10;
    const char* const end = text.data() + text.size();
    std::uint64_t value = 0;
    const auto read = std::from_chars(text.data() + (is_hex ? 2 : 0), end, value, base);
    if (read.ec != std::errc() || read.ptr != end) return std::nullopt;
    return static_cast<std::int64_t>(value);
}

/// Reads an expression by precedence climbing. After a fault it sees no more tokens. A term that is
/// not `live` is one whose value does not count, as in `0 && 1 / 0`.
class Evaluator {
public:
    Evaluator(const Token& directive, Tokens tokens, const Macros& macros, Predefined predefined)
        : last_(directive), rest_(tokens), macros_(macros), predefined_(predefined) {}

    std::variant<bool, Fault> whole() {
        const std::int64_t value = choice(true);
        if (!rest_.empty()) fail(concat("'", take().text, "' is out of place in a condition"));
        if (fault_) return *fault_;
        return value != 0;
    }

private:
    const Token& take() {
        last_ = rest_[0];
        rest_ = rest_.subspan(1);
        return last_;
    }

    bool accept(std::string_view text) {
        if (rest_.empty() || rest_[0] != text) return false;
        take();
        return true;
    }

    void expect(std::string_view text) {
        if (!accept(text)) fail(concat("the condition lacks a '", text, "'"));
    }

    std::int64_t fail(std::string message) {
        if (!fault_) fault_ = Fault{last_, std::move(message)};
        rest_ = {};
        return 0;
    }

    std::int64_t choice(bool live) {
        const std::int64_t condition = binary(1, live);
        if (!accept("?")) return condition;
        ++depth_;
        const std::int64_t yes = choice(live && condition != 0);
        expect(":");
        const std::int64_t no = choice(live && condition == 0);
        --depth_;
        return condition != 0 ? yes : no;
    }

    std::int64_t binary(int least_precedence, bool live) {
        std::int64_t left = term(live);
        while (!rest_.empty() && precedence_of(rest_[0].text) >= least_precedence) {
            const std::string_view symbol = take().text;
            const bool is_decided = (symbol == "&&" && left == 0) || (symbol == "||" && left != 0);
            const std::int64_t right = binary(precedence_of(symbol) + 1, live && !is_decided);
            if (right != 0 || (symbol != "/" && symbol != "%")) {
                left = apply(symbol, left, right);
            } else if (live) {
                return fail("the condition divides by zero");
            }
        }
        return left;
    }

    std::int64_t term(bool live) {
        if (rest_.empty()) return fail("the condition ends too early");
        if (depth_ == deepest_term) return fail("the condition is nested too deeply");
        ++depth_;
        const std::int64_t value = term_from(Token(take()), live);
        --depth_;
        return value;
    }

    std::int64_t term_from(const Token& token, bool live) {
        if (token == "!") return term(live) == 0;
        if (token == "~") return ~term(live);
        if (token == "-" || token == "+") return apply(token.text, 0, term(live));
        if (token == "(") {
            const std::int64_t value = choice(live);
            expect(")");
            return value;
        }
        if (token == "defined") return is_defined();
        if (token.kind == Token::Kind::word)
            return predefined_(token.text).value_or(token == "true");
        if (const std::optional<std::int64_t> number = integer_of(token.text)) return *number;
        return fail(concat("a condition needs an integer, not '", token.text, "'"));
    }

    std::int64_t is_defined() {
        const bool is_enclosed = accept("(");
        if (rest_.empty() || rest_[0].kind != Token::Kind::word) {
            return fail("'defined' needs a macro's name");
        }
        const std::string_view name = take().text;
        if (is_enclosed) expect(")");
        return macros_.has(name) || predefined_(name);
    }

    Token last_;
    Tokens rest_;
    const Macros& macros_;
    Predefined predefined_;
    std::optional<Fault> fault_;
    unsigned depth_ = 0;
};

} // namespace

std::variant<bool, Fault> holds(Tokens line, Macros& macros, Predefined predefined) {
    std::vector<Token> expanded;
    if (auto fault = macros.expand(line.subspan(1), expanded)) return *std::move(fault);
    return Evaluator(line[0], expanded, macros, predefined).whole();
}

} // namespace galley::shader
