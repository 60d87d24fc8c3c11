#include "processors/shader/compiler/hlsl_text.h"

#include <galley/core/text.h>

#include <algorithm>
#include <charconv>
#include <map>

namespace galley::shader {
namespace {

constexpr std::uint32_t last_binding = 65'000;

/// The binding for `t3`; nothing for `c3` or `space1`.
std::optional<std::uint64_t> binding_of(std::string_view name, const RegisterShifts& shift) {
    const std::size_t kind = std::string_view("btsuBTSU").find(name[0]);
    std::uint32_t number = 0;
    const auto read = std::from_chars(name.data() + 1, name.data() + name.size(), number);
    if (kind == name.npos || read.ec != std::errc() || read.ptr != name.data() + name.size()) {
        return std::nullopt;
    }
    return std::uint64_t{number} + std::array{shift.b, shift.t, shift.s, shift.u}[kind % 4];
}

/// Whether a name that follows `token` is being declared.
bool is_type(const Token& token) {
    return token.kind == Token::Kind::word && token != "return" && token != "else";
}

class Rewriter {
public:
    Rewriter(Tokens tokens, const RegisterShifts& shift) : tokens_(tokens), shift_(shift) {}

    std::optional<Fault> write(std::string& text) {
        int depth = 0;
        for (std::size_t i = 0; i < tokens_.size() && !fault_; ++i) {
            depth += (at(i) == "(") - (at(i) == ")");
            if (depth == 0 && at(i) == "[" && at(i + 1) == "]" &&
                (at(i + 2) == ";" || at(i + 2) == ":" || at(i + 2) == ",")) {
                changes_[i] = concat('[', hlsl_open_size);
            }
            if (tokens_[i].kind == Token::Kind::number) mend_swizzled_number(i);
            if (tokens_[i].kind == Token::Kind::word && at(i + 1) == "(") mend_call(i);
            if (at(i) == "push_constant" && at(i - 1) == "::") mend_push_constants(i);
        }
        auto change = changes_.begin();
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            const bool is_changed = change != changes_.end() && change->first == i;
            text += is_changed ? std::string_view((change++)->second) : tokens_[i].text;
            text += '\n';
        }
        return fault_;
    }

private:
    /// Empty before the first token and after the last.
    std::string_view at(std::size_t i) const { return i < tokens_.size() ? tokens_[i].text : ""; }

    /// The parentheses or braces after `name`, and the commas between them.
    std::vector<std::size_t> separators(std::size_t name) const {
        std::vector<std::size_t> all = {name + 1};
        for (std::size_t i = name + 2, depth = 1; depth > 0 && i < tokens_.size(); ++i) {
            if (at(i) == "(" || at(i) == "{") ++depth;
            if (at(i) == ")" || at(i) == "}") --depth;
            if (depth == 0 || (depth == 1 && at(i) == ",")) all.push_back(i);
        }
        return all;
    }

    /// Puts `texts` in place of `name` and of its separators, if there are as many.
    void rewrite(std::size_t name, std::initializer_list<std::string_view> texts) {
        const std::vector<std::size_t> places = separators(name);
        if (places.size() + 1 != texts.size()) return;
        changes_[name] = texts.begin()[0];
        for (std::size_t i = 0; i < places.size(); ++i) changes_[places[i]] = texts.begin()[i + 1];
    }

    /// Puts texts around what lies between two separators.
    void enclose(std::size_t left, std::size_t right, std::string_view before,
                 std::string_view after) {
        changes_.try_emplace(left, at(left)).first->second += before;
        changes_.try_emplace(right, at(right)).first->second.insert(0, after);
    }

    void erase(std::size_t first, std::size_t last) {
        for (std::size_t i = first; i <= last; ++i) changes_[i] = {};
    }

    /// Whether the text declares a function `name`, which is then not the intrinsic.
    bool is_declared(std::string_view name) {
        const auto [answer, is_new] = declared_.try_emplace(name);
        const auto declares = [&](const Token& type, const Token& word) {
            return word == name && is_type(type);
        };
        if (is_new) answer->second = std::ranges::adjacent_find(tokens_, declares) != tokens_.end();
        return answer->second;
    }

    /// `0.xxx`, whose dot glslang takes for part of the number.
    void mend_swizzled_number(std::size_t i) {
        const std::size_t dot = at(i).find_first_not_of("0123456789");
        if (dot == std::string_view::npos || at(i)[dot] != '.' || at(i).size() == dot + 1) return;
        if (at(i).find_first_not_of("xr", dot + 1) != std::string_view::npos) return;
        changes_[i] = concat('(', at(i).substr(0, dot), ')', at(i).substr(dot));
    }

    /// `[[vk::push_constant]] Type name;`, which glslang would make a member of `$Global`.
    void mend_push_constants(std::size_t attribute) {
        if (at(attribute + 1) != "]" || at(attribute + 2) != "]") return;
        std::size_t type = attribute + 3;
        while (at(type) == "const" || at(type) == "uniform") changes_[type++] = {};
        if (at(type) == "struct" && at(type + 2) == "{") { // it is defined on the spot
            const std::size_t close = separators(type + 1).back();
            erase(attribute - 4, attribute + 2);
            changes_[close] = concat("}; [[vk::push_constant]] ConstantBuffer<", at(type + 1), '>');
        } else if (at(type) != "cbuffer" && (at(type + 2) == ";" || at(type + 2) == ":")) {
            changes_[type] = concat("ConstantBuffer<", at(type), '>');
        }
    }

    void mend_call(std::size_t i) {
        const std::string_view name = at(i);
        if (name == "register") {
            shift_register(i);
        } else if (at(i - 1) == "::" && at(i - 2) == "vk") {
            mend_vulkan_attribute(i);
        } else if (at(i - 1) == "[" &&
                   (name == "shader" || name == "RootSignature" || name == "maxtessfactor")) {
            // They say nothing that SPIR-V could hold, and glslang would warn of each.
            const std::size_t close = separators(i).back();
            if (at(close + 1) == "]" && !is_declared(name)) erase(i - 1, close + 1);
        } else if (name == "layout") {
            bias_layout(i);
        } else if (at(i - 1) == ".") {
            mend_method(i);
        } else {
            mend_intrinsic(i);
        }
    }

    void mend_intrinsic(std::size_t i) {
        const auto is = [&](std::string_view name) { return at(i) == name && !is_declared(name); };
        // Before HLSL 2021, the operators did what these three do.
        if (is("select")) rewrite(i, {"", "((", ")?(", "):(", "))"});
        if (is("and")) rewrite(i, {"", "((", ")&&(", "))"});
        if (is("or")) rewrite(i, {"", "((", ")||(", "))"});
        // glslang gives its exponent, a float, to an instruction that takes an integer.
        if (is("ldexp")) rewrite(i, {"", "((", ")*exp2(", "))"});
    }

    /// Those of a `ByteAddressBuffer`, whose values glslang does not convert.
    void mend_method(std::size_t i) {
        const std::string_view name = at(i);
        if (name == "GetDimensions") return mend_size(i);
        const bool is_store = name == "Store2" || name == "Store3" || name == "Store4";
        if ((!is_store && !name.starts_with("Interlocked")) || is_declared(name)) return;
        const std::vector<std::size_t> places = separators(i);
        const std::size_t values = name.starts_with("InterlockedCompare") ? 2 : 1;
        const std::string cast = concat("(uint", is_store ? name.substr(5) : "", ")(");
        for (std::size_t value = 1; value <= values && value + 1 < places.size(); ++value) {
            enclose(places[value], places[value + 1], cast, ")");
        }
    }

    /// glslang gives the size of a `ByteAddressBuffer` in words, and HLSL in bytes.
    void mend_size(std::size_t method) {
        const std::vector<std::size_t> places = separators(method);
        if (places.size() != 2) return;
        std::size_t object = method - 2;
        for (int depth = 0; depth > 0 || at(object) == "]"; --object) {
            depth += (at(object) == "]") - (at(object) == "[");
        }
        if (!type_of(object).ends_with("ByteAddressBuffer")) return;
        const Tokens size = tokens_.subspan(places[0] + 1, places[1] - places[0] - 1);
        std::string& close = changes_[places[1]] = "),";
        for (const Token& token : size) close += concat(token.text, ' ');
        close += "*=4";
    }

    /// The last token of the type in the nearest declaration of the variable at `use`.
    std::string_view type_of(std::size_t use) const {
        for (std::size_t i = use; i-- > 1 && use < tokens_.size();) {
            if (at(i) != at(use) || at(i + 1) == ".") continue;
            if (at(i - 1) == ">" || is_type(tokens_[i - 1])) return at(i - 1);
        }
        return "";
    }

    void shift_register(std::size_t name) {
        // glslang wants a register before a space, and takes this one for none.
        if (at(name + 2).starts_with("space")) changes_[name + 1] = "(t0,";
        for (std::size_t i = name + 2, end = separators(name).back(); i < end; ++i) {
            const std::optional<std::uint64_t> binding = binding_of(at(i), shift_);
            if (!binding) continue;
            changes_[i] = concat(at(i)[0], *binding + hlsl_binding_bias);
            if (*binding > last_binding) {
                fault_ = {tokens_[i], concat("the binding ", *binding, " is above ", last_binding)};
            }
        }
    }

    void bias_binding(std::size_t left, std::size_t right) {
        enclose(left, right, concat(hlsl_binding_bias, "+("), ")");
    }

    /// glslang takes GLSL's `layout(binding = 3)` in HLSL too.
    void bias_layout(std::size_t name) {
        const std::vector<std::size_t> places = separators(name);
        for (std::size_t i = 0; i + 1 < places.size(); ++i) {
            if (at(places[i] + 1) == "binding" && at(places[i] + 2) == "=") {
                bias_binding(places[i] + 2, places[i + 1]);
            }
        }
    }

    void mend_vulkan_attribute(std::size_t name) {
        const std::vector<std::size_t> places = separators(name);
        const std::size_t close = places.back();
        if (at(name) == "binding" || at(name) == "global_cbuffer_binding") {
            bias_binding(places[0], places[1]);
        } else if (at(name) == "image_format" && tokens_[name + 2].kind == Token::Kind::string) {
            // glslang would ignore it, but has an attribute of its own for each format.
            const std::string_view format = at(name + 2).substr(1, at(name + 2).size() - 2);
            erase(name, close);
            changes_[name - 2] = "spv";
            changes_[name] = concat("format_", format == "r11g11b10f" ? "r11fg11fb10f" : format);
        } else if (at(name) == "offset" && at(name - 3) == "[" && at(name - 4) == "[" &&
                   at(close + 1) == "]") {
            erase(name - 4, name - 1); // glslang would ignore it
            rewrite(name, {"layout", "(offset=", ")"});
            erase(close + 1, close + 2);
        }
    }

    Tokens tokens_;
    const RegisterShifts& shift_;
    std::map<std::size_t, std::string> changes_;
    std::map<std::string_view, bool> declared_;
    std::optional<Fault> fault_;
};

} // namespace

std::optional<Fault> write_hlsl(Tokens tokens, const RegisterShifts& shift, std::string& text) {
    return Rewriter(tokens, shift).write(text);
}

} // namespace galley::shader
