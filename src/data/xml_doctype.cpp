#include "data/xml_doctype.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley::xml {
namespace {

/// A name with space before it.
Result<std::string_view> next_name(Cursor& in) {
    GALLEY_TRY(in.expect_space());
    return in.name("a name");
}

/// Passes space and `word`, if both come next.
bool skip_next(Cursor& in, std::string_view word) {
    Cursor ahead = in;
    if (!ahead.skip_space() || !ahead.skip(word)) return false;
    in = ahead;
    return true;
}

/// Only a notation may have a public identifier without a location.
Result<void> external_id(Cursor& in, bool needs_location) {
    if (in.skip("PUBLIC")) {
        GALLEY_TRY(in.expect_space());
        GALLEY_LET(const std::string_view id, in.literal());
        for (std::string_view rest = id; !rest.empty(); rest.remove_prefix(1)) {
            constexpr std::string_view signs = " \r\n'()+,/=?;!*#@$%";
            if (is_in(Class::name, rest[0]) || signs.find(rest[0]) != signs.npos) continue;
            return in.mistake(rest,
                              "a public identifier cannot contain " + describe_character(rest));
        }
        Cursor ahead = in;
        ahead.skip_space();
        if (!needs_location && !ahead.at_quote()) return {};
    } else if (!in.skip("SYSTEM")) {
        return in.expected("'SYSTEM' or 'PUBLIC'");
    }
    GALLEY_TRY(in.expect_space());
    GALLEY_TRY(in.literal());
    return {};
}

/// Passes any number of `| word`, and then `)`. Says whether there were any.
Result<bool> alternatives(Cursor& in, std::size_t (*word_size)(std::string_view)) {
    for (bool any = false;; any = true) {
        in.skip_space();
        if (in.skip(")")) return any;
        if (!in.skip("|")) return in.expected("'|' or ')'");
        in.skip_space();
        if (in.take(word_size(in.rest())).empty()) return in.expected("a name");
    }
}

void skip_repetition(Cursor& in) {
    if (in.peek() == '?' || in.peek() == '*' || in.peek() == '+') in.take(1);
}

/// Starts inside the first bracket of something like `(a, (b | c)*)`.
Result<void> child_groups(Cursor& in) {
    std::string separators = " "; // of each open group; a space until it is known
    while (true) {
        for (in.skip_space(); in.skip("("); in.skip_space()) separators += ' ';
        GALLEY_TRY(in.name("a name or '('"));
        skip_repetition(in);
        for (in.skip_space(); in.skip(")"); in.skip_space()) {
            skip_repetition(in);
            separators.pop_back();
            if (separators.empty()) return {};
        }
        char& separator = separators.back();
        if (separator == ' ') separator = in.peek() == '|' ? '|' : ',';
        GALLEY_TRY(in.expect({&separator, 1}));
    }
}

Result<void> element_declaration(Cursor& in) {
    GALLEY_TRY(next_name(in));
    GALLEY_TRY(in.expect_space());
    if (in.skip("EMPTY") || in.skip("ANY")) return {};
    if (!in.skip("(")) return in.expected("'EMPTY', 'ANY' or '('");
    in.skip_space();
    if (!in.skip("#PCDATA")) return child_groups(in);
    GALLEY_LET(const bool has_names, alternatives(in, name_size));
    if (!in.skip("*") && has_names) return in.expected("'*'");
    return {};
}

/// A type other than CDATA.
Result<void> token_type(Cursor& in) {
    for (const char* type :
         {"IDREFS", "IDREF", "ID", "ENTITY", "ENTITIES", "NMTOKENS", "NMTOKEN"}) {
        if (in.skip(type)) return {};
    }
    const bool is_notation = in.skip("NOTATION");
    if (is_notation) GALLEY_TRY(in.expect_space());
    if (!in.skip("(")) return in.expected("an attribute's type");
    in.skip_space();
    const auto word_size = is_notation ? name_size : token_size;
    if (in.take(word_size(in.rest())).empty()) return in.expected("a name");
    GALLEY_TRY(alternatives(in, word_size));
    return {};
}

Result<AttributeRule> attribute_rule(Cursor& in) {
    GALLEY_TRY(in.expect_space());
    const bool drops_spaces = !in.skip("CDATA");
    if (drops_spaces) GALLEY_TRY(token_type(in));
    GALLEY_TRY(in.expect_space());
    if (in.skip("#REQUIRED") || in.skip("#IMPLIED")) return AttributeRule{false, drops_spaces};
    if (in.skip("#FIXED")) GALLEY_TRY(in.expect_space());
    if (!in.at_quote()) return in.expected("'#REQUIRED', '#IMPLIED' or a value");
    const char quote = in.take(1)[0];
    std::string value;
    GALLEY_TRY(in.rest_of_value(in.rest(), quote, value));
    return AttributeRule{true, drops_spaces};
}

Result<void> attribute_list(Cursor& in, ElementRules& all_rules) {
    GALLEY_LET(const std::string_view element, next_name(in));
    AttributeRules& rules = all_rules[element];
    while (in.skip_space() && in.peek() != '>') {
        GALLEY_LET(const std::string_view name, in.name("an attribute's name or '>'"));
        GALLEY_LET(const AttributeRule rule, attribute_rule(in));
        // The first declaration of an attribute is the one that counts.
        if (rules.by_name.emplace(name, rule).second && rule.has_default) ++rules.defaults;
    }
    return {};
}

/// Other entities may be named in it, since it is never expanded.
Result<void> entity_value(Cursor& in) {
    GALLEY_LET(const std::string_view value, in.literal());
    Cursor inside = in;
    std::string unused;
    for (std::size_t at = 0; (at = value.find_first_of("%&", at)) != value.npos; ++at) {
        inside.move_to(in.offset_of(value) + at);
        if (value[at] == '%') {
            return in.mistake(inside.rest(), "an entity's value cannot contain '%'; write '&#37;'");
        }
        const std::size_t size = name_size(value.substr(at + 1));
        if (size == 0 || inside.peek(size + 1) != ';') GALLEY_TRY(inside.reference(unused));
    }
    return {};
}

Result<void> entity_declaration(Cursor& in) {
    const bool is_parameter = skip_next(in, "%");
    GALLEY_TRY(next_name(in));
    GALLEY_TRY(in.expect_space());
    if (in.at_quote()) return entity_value(in);
    GALLEY_TRY(external_id(in, true));
    if (!is_parameter && skip_next(in, "NDATA")) GALLEY_TRY(next_name(in));
    return {};
}

Result<void> notation_declaration(Cursor& in) {
    GALLEY_TRY(next_name(in));
    GALLEY_TRY(in.expect_space());
    return external_id(in, false);
}

Result<void> declaration(Cursor& in, ElementRules& rules) {
    if (in.skip("<!ELEMENT")) return element_declaration(in);
    if (in.skip("<!ATTLIST")) return attribute_list(in, rules);
    if (in.skip("<!ENTITY")) return entity_declaration(in);
    if (in.skip("<!NOTATION")) return notation_declaration(in);
    const std::string_view start = in.rest();
    if (!in.skip("%")) return in.expected("a declaration or ']' in the DOCTYPE");
    GALLEY_TRY(in.name("an entity's name"));
    GALLEY_TRY(in.expect(";"));
    return in.mistake(start,
                      concat("the custom entity '", in.since(start),
                             "' is not supported; remove it from the DOCTYPE"),
                      ErrorCode::unsupported);
}

Result<void> internal_subset(Cursor& in, ElementRules& rules) {
    for (in.skip_space(); !in.skip("]"); in.skip_space()) {
        if (in.at("<!--")) {
            GALLEY_TRY(in.comment());
        } else if (in.at("<?")) {
            GALLEY_TRY(in.instruction());
        } else {
            GALLEY_TRY(declaration(in, rules));
            in.skip_space();
            GALLEY_TRY(in.expect(">"));
        }
    }
    return {};
}

} // namespace

Result<std::string_view> read_doctype(Cursor& in, ElementRules& rules) {
    GALLEY_TRY(in.expect("<!DOCTYPE"));
    GALLEY_TRY(in.expect_space());
    const std::string_view start = in.rest();
    GALLEY_TRY(in.name("the name of the root element"));
    if (in.skip_space() && in.peek() != '[' && in.peek() != '>') GALLEY_TRY(external_id(in, true));
    in.skip_space();
    if (in.skip("[")) GALLEY_TRY(internal_subset(in, rules));
    in.skip_space();
    const std::string_view text = in.since(start);
    GALLEY_TRY(in.expect(">"));
    return text;
}

} // namespace galley::xml
