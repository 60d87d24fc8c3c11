#include "processors/shader/compiler/variants.h"

#include <galley/core/text.h>
#include <galley_internal/data/suggestion.h>

#include <algorithm>

namespace galley::shader {
namespace {

/// How many dead ends the search for variants may meet, for each variant that it may find.
constexpr std::uint64_t patience = 1024;

std::uint32_t value_count(const ShaderOption& option) {
    return option.values.empty() ? 2 : static_cast<std::uint32_t>(option.values.size());
}

std::uint32_t width_of(const ShaderOption& option) {
    return static_cast<std::uint32_t>(std::bit_width(value_count(option) - 1));
}

std::uint64_t value_in(ShaderVariant variant, const ShaderOption& option) {
    return (variant.bits >> option.shift) & ((std::uint64_t{1} << width_of(option)) - 1);
}

/// The words of a pragma after its verb, or those of one item of a setting.
struct Statement {
    std::string_view verb;
    Tokens words;
    Token start;
    std::string setting = {}; ///< how a message begins, if it is no pragma
};

/// `FOG`, `!FOG`, `QUALITY=LOW` or `QUALITY!=LOW`.
struct Term {
    std::size_t option = 0;
    std::uint64_t value = 0;
    bool is_equal = true;
};

using Exclusion = std::vector<Term>;

class Expansion {
public:
    Expansion(const SourceFiles& files, std::vector<Diagnostic>& diagnostics)
        : files_(files), diagnostics_(diagnostics) {}

    std::optional<VariantSet> run(std::span<const Statement> statements, std::uint32_t limit) {
        for (const Statement& statement : statements) {
            if (!declare(statement)) return std::nullopt;
        }
        std::ranges::sort(set_.options, {}, &ShaderOption::name);
        std::uint32_t shift = 0;
        for (ShaderOption& option : set_.options) {
            option.shift = std::exchange(shift, shift + width_of(option));
        }
        exclusions_.resize(set_.options.size());
        for (const Statement& statement : statements) {
            if (statement.verb == "exclude" && !exclude(statement)) return std::nullopt;
        }
        limit_ = limit;
        if (shift > 64) {
            fail(*last_, concat("the flags and enumerations need ", shift, " bits, of 64"));
        } else if (!search(0, {})) {
            refuse_count();
        } else if (set_.variants.empty()) {
            fail(*last_, "every variant is excluded");
        } else {
            std::ranges::sort(set_.variants);
            return std::move(set_);
        }
        return std::nullopt;
    }

private:
    bool fail(const Statement& statement, const Token& token, const std::string& message) {
        diagnostics_.push_back(statement.setting.empty()
                                   ? files_.at(token, message)
                                   : Diagnostic{.message = statement.setting + message});
        return false;
    }

    bool fail(const Statement& statement, const std::string& message) {
        return fail(statement, statement.start, message);
    }

    bool declare(const Statement& statement) {
        const Tokens words = statement.words;
        if (statement.verb != "flags" && statement.verb != "enum" && statement.verb != "exclude") {
            return fail(statement, "#pragma galley is followed by flags, enum or exclude");
        }
        if (words.empty()) return fail(statement, "there is no name");
        if (statement.verb == "exclude") return true;
        last_ = &statement;
        if (statement.verb == "flags") {
            const auto add_flag = [&](const Token& word) { return add(statement, word, {}); };
            return std::ranges::all_of(words, add_flag);
        }
        if (words.size() < 3) return fail(statement, "an enumeration needs two values or more");
        std::vector<std::string> values;
        for (const Token& word : words.subspan(1)) {
            if (!is_identifier(concat('_', word.text))) return refuse_name(statement, word);
            const auto is_it = [&](const std::string& old) { return are_alike(old, word.text); };
            if (std::ranges::any_of(values, is_it)) {
                return fail(statement, word, concat("the value '", word.text, "' comes twice"));
            }
            values.emplace_back(word.text);
        }
        return add(statement, words[0], std::move(values));
    }

    /// Addresses may not differ only in case.
    static bool are_alike(std::string_view a, std::string_view b) {
        return ascii_lower(a) == ascii_lower(b);
    }

    bool refuse_name(const Statement& statement, const Token& word) {
        return fail(statement, word,
                    concat("'", word.text, "' is no name; names have only spaces between them"));
    }

    bool add(const Statement& statement, const Token& name, std::vector<std::string> values) {
        if (name.kind != Token::Kind::word) return refuse_name(statement, name);
        const ShaderOption option = {std::string(name.text), std::move(values)};
        for (const ShaderOption& old : set_.options) {
            if (old == option) return true;
            if (!are_alike(old.name, option.name)) continue;
            return fail(statement, name, concat("'", old.name, "' is already declared otherwise"));
        }
        set_.options.push_back(option);
        return true;
    }

    /// Where `word` is among `names`.
    std::optional<std::size_t> look_up(const Statement& statement, const Token& word,
                                       std::span<const std::string_view> names,
                                       std::string_view what) {
        const auto found = std::ranges::find(names, word.text);
        if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
        fail(statement, word,
             concat("'", word.text, "' is no ", what, suggestion(word.text, names)));
        return std::nullopt;
    }

    std::optional<Term> take_term(const Statement& statement, Tokens& words) {
        const auto take = [&] { return std::exchange(words, words.subspan(1)).front(); };
        const bool is_negated = words.size() > 1 && words[0] == "!";
        if (is_negated) take();
        const Token name = take();
        std::vector<std::string_view> names;
        names.reserve(set_.options.size());
        for (const ShaderOption& option : set_.options) names.push_back(option.name);
        const auto option = look_up(statement, name, names, "flag or enumeration");
        if (!option) return std::nullopt;
        const std::vector<std::string>& values = set_.options[*option].values;
        if (values.empty()) return Term{*option, 1, !is_negated};
        if (words.size() < 2 || (words[0] != "=" && words[0] != "!=")) {
            fail(statement, name,
                 concat("an enumeration needs a value: ", name.text, '=', values[0]));
            return std::nullopt;
        }
        const bool is_equal = take() == "=";
        names.assign(values.begin(), values.end());
        const auto value = look_up(statement, take(), names, concat("value of ", name.text));
        if (!value) return std::nullopt;
        return Term{*option, *value, is_equal != is_negated};
    }

    bool exclude(const Statement& statement) {
        Exclusion terms;
        for (Tokens words = statement.words; !words.empty();) {
            const std::optional<Term> term = take_term(statement, words);
            if (!term) return false;
            terms.push_back(*term);
        }
        exclusions_[std::ranges::max(terms, {}, &Term::option).option].push_back(terms);
        return true;
    }

    /// Tries each value of the option `next`. False if there are too many variants to go on.
    bool search(std::size_t next, ShaderVariant so_far) {
        if (next == set_.options.size()) {
            set_.variants.push_back(so_far);
            return set_.variants.size() <= std::max(limit_, 1U);
        }
        for (std::uint64_t value = 0; value < value_count(set_.options[next]); ++value) {
            const ShaderVariant variant = so_far | ShaderVariant{value << set_.options[next].shift};
            const auto holds = [&](const Term& term) {
                return (value_in(variant, set_.options[term.option]) == term.value) ==
                       term.is_equal;
            };
            const auto applies = [&](const Exclusion& all) {
                return std::ranges::all_of(all, holds);
            };
            const bool is_excluded = std::ranges::any_of(exclusions_[next], applies);
            if (is_excluded ? ++dead_ends_ > patience * limit_ : !search(next + 1, variant)) {
                return false;
            }
        }
        return true;
    }

    void refuse_count() {
        double combinations = 1;
        for (const ShaderOption& option : set_.options) combinations *= value_count(option);
        fail(*last_, concat("too many variants: more than ", limit_, " (limits.shader_variants)"));
        diagnostics_.back().notes = {concat("before exclusions, its flags and enumerations have ",
                                            combinations, " combinations")};
        diagnostics_.back().help =
            "leave combinations out with #pragma galley exclude, make an "
            "enumeration of flags that exclude each other, or raise the limit";
    }

    const SourceFiles& files_;
    std::vector<Diagnostic>& diagnostics_;
    VariantSet set_;
    std::vector<std::vector<Exclusion>> exclusions_; ///< by the last option that they name
    const Statement* last_ = nullptr;                ///< that declares an option
    std::uint32_t limit_ = 0;
    std::uint64_t dead_ends_ = 0;
};

} // namespace

std::string VariantSet::suffix(ShaderVariant variant) const {
    std::string text;
    for (const ShaderOption& option : options) {
        const std::uint64_t value = value_in(variant, option);
        if (value == 0) continue;
        text += concat('+', option.name);
        if (!option.values.empty()) text += concat('=', option.values[value]);
    }
    return text;
}

std::string VariantSet::defines(ShaderVariant variant) const {
    std::string text;
    for (const ShaderOption& option : options) {
        const std::uint64_t value = value_in(variant, option);
        if (value != 0 || !option.values.empty()) text += concat(option.name, ' ', value, '\n');
        for (std::size_t i = 0; i < option.values.size(); ++i) {
            text += concat(option.name, '_', option.values[i], ' ', i, '\n');
        }
    }
    return text;
}

std::optional<VariantSet> expand_variants(const ShaderSettings& settings,
                                          std::span<const Tokens> declarations,
                                          const SourceFiles& files, std::uint32_t limit,
                                          std::vector<Diagnostic>& diagnostics) {
    std::vector<Statement> statements;
    std::vector<TokenizedText> items;
    const auto add = [&](std::string_view verb, std::string_view key,
                         const std::vector<std::string>& setting) {
        for (const std::string& item : setting) {
            items.push_back(tokenize(item));
            statements.push_back(
                {verb, items.back().tokens, {}, concat("shader.", key, " has \"", item, "\": ")});
        }
    };
    add("flags", "flags", settings.flags);
    add("enum", "enums", settings.enums);
    add("exclude", "exclude", settings.exclude);
    for (const Tokens line : declarations) {
        const Tokens words = line.subspan(std::min<std::size_t>(line.size(), 2));
        statements.push_back({line.size() > 1 ? line[1].text : "", words, line[0]});
    }
    return Expansion(files, diagnostics).run(statements, limit);
}

} // namespace galley::shader
