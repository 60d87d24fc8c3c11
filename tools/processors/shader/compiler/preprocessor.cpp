#include "processors/shader/compiler/preprocessor.h"

#include "processors/shader/compiler/condition.h"

#include <galley/core/text.h>
#include <galley_internal/core/text_file.h>
#include <galley_internal/data/suggestion.h>

#include <algorithm>

namespace galley::shader {
namespace {

/// The nesting that the stack has room for, whatever the setting.
constexpr std::uint32_t deepest_include = 1024;

constexpr std::string_view directives[] = {"if",      "ifdef",  "ifndef", "elif",    "else",
                                           "endif",   "define", "undef",  "include", "error",
                                           "warning", "pragma", "line",   "version", "extension"};

/// An `#if` whose `#endif` is yet to come.
struct Conditional {
    Token start;
    bool is_reached = false; ///< it lies in no branch that is skipped
    bool is_active = false;
    bool is_settled = false; ///< no later branch can be active
    bool has_else = false;
};

/// An `#include` that is being carried out.
struct OpenInclude {
    Token place;
    std::uint32_t file = 0;
};

/// The first error that leaves the rest in doubt stops it.
class Preprocessor {
public:
    Preprocessor(SourceFiles& files, const PreprocessOptions& options, Preprocessed& result)
        : files_(files), options_(options), result_(result), macros_(result.made) {}

    void run() {
        for (Tokens rest = options_.defines; !rest.empty();) {
            const Tokens line = first_line(rest);
            rest = rest.subspan(line.size());
            check(macros_.define(line));
        }
        scan(0);
        flush();
    }

private:
    bool is_stopped() const { return result_.is_broken || result_.gave_up; }

    void fail(Diagnostic diagnostic) {
        if (is_stopped()) return;
        result_.diagnostics.push_back(std::move(diagnostic));
        result_.is_broken = true;
    }

    void fail(const Token& token, std::string message) {
        fail(files_.at(token, std::move(message)));
    }

    void check(const std::optional<Fault>& fault) {
        if (fault) fail(fault->token, fault->message);
    }

    void warn(const Token& token, std::string message) {
        result_.diagnostics.push_back(files_.at(token, std::move(message), Severity::warning));
    }

    /// Expands the text so far. An `#if` does not need that, so one may stand among arguments.
    void flush() {
        if (!is_stopped()) check(macros_.expand(unexpanded_, result_.tokens));
        unexpanded_.clear();
    }

    void scan(std::uint32_t file) {
        const SourceFile& source = files_[file];
        std::vector<Conditional> open;
        for (Tokens rest = source.content.tokens; !rest.empty() && !is_stopped();) {
            const Tokens line = first_line(rest);
            rest = rest.subspan(line.size());
            const bool is_active = open.empty() || open.back().is_active;
            if (!macros_.spend(line.size())) {
                fail(line[0], Macros::overspent());
            } else if (line[0] != "#") {
                if (is_active) take_text(line);
            } else if (line.size() > 1 && !branch(line.subspan(1), open) && is_active) {
                carry_out(line);
            }
        }
        if (const std::optional<Position> start = source.content.open_comment) {
            fail({Severity::error, source.path, *start, "this comment has no end"});
        }
        if (!open.empty()) fail(open.back().start, "this conditional has no #endif");
    }

    void take_text(Tokens line) {
        if (line.size() > 3 && line[0] == "<<" && line[1] == "<<") {
            const SourceFile& source = files_[line[0].file];
            const Result<void> merged = check_no_conflict_marker(source.text);
            if (!merged) return fail(to_diagnostic(merged.error(), source.path));
        }
        unexpanded_.insert(unexpanded_.end(), line.begin(), line.end());
    }

    std::optional<std::int64_t> predefined(std::string_view name) const {
        if (version_.empty()) return std::nullopt;
        return predefined_in_glsl(name, version_, options_.stage, options_.environment);
    }

    bool test(Tokens line) {
        const auto ask = [&](std::string_view name) { return predefined(name); };
        if (line[0] == "if" || line[0] == "elif") {
            const std::variant<bool, Fault> answer = holds(line, macros_, ask);
            if (const Fault* fault = std::get_if<Fault>(&answer)) check(*fault);
            return !is_stopped() && std::get<bool>(answer);
        }
        if (!has_name(line)) return false;
        if (line.size() > 2) {
            warn(line[2], concat('#', line[0].text, " tests only '", line[1].text,
                                 "'; for more, use #if with defined()"));
        }
        return (macros_.has(line[1].text) || ask(line[1].text)) != line[0].text.ends_with("ndef");
    }

    bool has_name(Tokens line) {
        if (line.size() > 1 && line[1].kind == Token::Kind::word) return true;
        fail(line[0], concat('#', line[0].text, " needs a macro's name"));
        return false;
    }

    /// False if `line` is no part of a conditional.
    bool branch(Tokens line, std::vector<Conditional>& open) {
        const Token& name = line[0];
        if (name == "if" || name == "ifdef" || name == "ifndef") {
            const bool is_reached = open.empty() || open.back().is_active;
            const bool is_active = is_reached && test(line);
            open.push_back({name, is_reached, is_active, is_active || !is_reached});
        } else if (name == "elseif" || name == "elsif") {
            // C would pass over it in a group that is skipped.
            if (open.empty() || open.back().is_reached)
                fail(name, concat("'#", name.text, "' is no directive; write #elif"));
        } else if (name != "elif" && name != "elifdef" && name != "elifndef" && name != "else" &&
                   name != "endif") {
            return false;
        } else if (open.empty()) {
            fail(name, concat("this #", name.text, " has no #if"));
        } else if (name == "endif") {
            open.pop_back();
        } else if (Conditional& top = open.back(); top.has_else) {
            fail(name, concat("this #", name.text, " follows an #else"));
        } else {
            top.has_else = name == "else";
            if (top.has_else && top.is_reached && line.size() > 1 &&
                line[1].text.starts_with("if")) {
                warn(line[1], "a condition after #else is ignored; write #elif");
            }
            top.is_active = !top.is_settled && (top.has_else || test(line));
            top.is_settled = top.is_settled || top.is_active;
        }
        return true;
    }

    void carry_out(Tokens whole) {
        flush();
        const Tokens line = whole.subspan(1), operands = whole.subspan(2);
        const Token& name = line[0];
        if (name == "define") {
            if (has_name(line)) define(operands);
        } else if (name == "undef") {
            if (has_name(line)) macros_.undefine(operands[0].text);
        } else if (name == "include") {
            include(line);
        } else if (name == "error" || name == "warning") {
            const Severity severity = name == "error" ? Severity::error : Severity::warning;
            result_.diagnostics.push_back(files_.at(whole[0], spelled(whole), severity));
        } else if (name == "pragma") {
            if (!operands.empty()) pragma(whole);
        } else if (name == "version" || name == "extension") {
            pass_on(whole);
            if (name == "version") version_ = result_.tokens.back().text;
        } else if (name != "line") { // messages are to name the real file
            fail(name,
                 concat("'#", name.text, "' is no directive", suggestion(name.text, directives)));
        }
    }

    void define(Tokens line) {
        if (macros_.would_change(line)) {
            warn(line[0], concat("the macro '", line[0].text, "' is redefined"));
        }
        check(macros_.define(line));
    }

    void pass_on(Tokens whole) {
        std::string& text = result_.made.emplace_back("#");
        for (const Token& token : whole.subspan(1)) text += concat(token.text, ' ');
        result_.tokens.push_back({text, whole[0].position, whole[0].file, Token::Kind::directive});
    }

    void pragma(Tokens whole) {
        const Tokens words = whole.subspan(2);
        if (words[0] == "once") {
            once_.emplace(files_[words[0].file].text, words[0].file);
        } else if (words[0] == "galley") {
            result_.declarations.push_back(words);
        } else if (words[0] == "shader_stage" && words.size() == 4) {
            result_.stage_word = words[2];
        } else {
            pass_on(whole);
        }
    }

    const Inclusion* resolve(Tokens line) {
        std::vector<Token> expanded;
        std::optional<std::string> name = included_name(line.subspan(1));
        if (!name) {
            check(macros_.expand(line.subspan(1), expanded));
            name = included_name(expanded);
        }
        if (!name || name->empty()) {
            fail(line[0], "#include needs a name in quotes or in < and >");
            return nullptr;
        }
        const std::uint32_t from = line[0].file;
        if (options_.may_read) return &files_.include(from, *name);
        const Inclusion* known = files_.known(from, *name);
        result_.gave_up = known == nullptr;
        return known;
    }

    void include(Tokens line) {
        const Inclusion* inclusion = resolve(line);
        if (inclusion == nullptr) return;
        const Token& place = line[1];
        if (std::optional<Diagnostic> problem = inclusion->problem) {
            if (problem->file.empty()) {
                problem->file = files_[place.file].path;
                problem->position = place.position;
            }
            if (!inclusion->file) return fail(*std::move(problem));
            result_.diagnostics.push_back(*std::move(problem));
        }
        const std::uint32_t file = *inclusion->file;
        for (auto [like, end] = once_.equal_range(files_[file].text); like != end; ++like) {
            if (files_.are_same(file, like->second)) return;
        }
        includes_.push_back({place, file});
        if (includes_.size() > std::min(options_.include_nesting, deepest_include)) {
            return fail(too_deep());
        }
        scan(file);
        includes_.pop_back();
    }

    /// A file may include itself for a while, by design, so a cycle is known only by its not
    /// ending. The one that goes on is the last.
    Diagnostic too_deep() const {
        const auto name = [&](const OpenInclude& open) { return files_[open.file].path; };
        const auto is_last = [&](const OpenInclude& open) {
            return files_.are_same(open.file, includes_.back().file);
        };
        const auto before = std::find_if(includes_.rbegin() + 1, includes_.rend(), is_last);
        if (before == includes_.rend()) {
            return files_.at(includes_.back().place,
                             concat("includes are nested more than ", includes_.size() - 1,
                                    " deep (limits.include_nesting)"));
        }
        // It is told from the file that was met first, so that the limit has no say in the message.
        std::vector<OpenInclude> cycle(before.base(), includes_.end());
        std::ranges::rotate(cycle, std::ranges::min_element(cycle, {}, &OpenInclude::file));
        std::string chain;
        for (const OpenInclude& open : cycle) chain += concat(name(open), " -> ");
        Diagnostic diagnostic =
            files_.at(cycle[0].place, concat("include cycle: ", chain, name(cycle[0])));
        diagnostic.help = concat("put #pragma once at the top of ", name(cycle[0]));
        return diagnostic;
    }

    SourceFiles& files_;
    const PreprocessOptions& options_;
    Preprocessed& result_;
    Macros macros_;
    std::vector<Token> unexpanded_;
    std::multimap<std::string_view, std::uint32_t> once_; ///< by their text
    std::vector<OpenInclude> includes_;
    std::string_view version_; ///< GLSL's `#version` line
};

} // namespace

Preprocessed preprocess(SourceFiles& files, const PreprocessOptions& options) {
    Preprocessed result;
    Preprocessor(files, options, result).run();
    return result;
}

} // namespace galley::shader
