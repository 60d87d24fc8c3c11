#include "cli/completion_grammar.h"

#include <galley/core/text.h>

#include <span>

namespace galley {
namespace {

using Kind = Grammar::Value::Kind;

std::string joined(std::span<const std::string> words) {
    std::string text;
    for (const std::string& word : words) text += concat(text.empty() ? "" : " ", word);
    return text;
}

/// `text` with a backslash before each of `special`.
std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char character : text) {
        if (special.find(character) != special.npos) result += '\\';
        result += character;
    }
    return result;
}

bool is_repeated(const Grammar::Command& command, std::size_t argument) {
    return command.repeats_last && argument + 1 == command.arguments.size();
}

// bash ------------------------------------------------------------------------------------------

constexpr std::string_view bash_start = R"(# Completion for bash: source <(galley completion bash)

# Sets `takes` to what may follow "COMMAND OPTION", or stand at "COMMAND POSITION".
_galley_takes() {
    case $1 in
)";

// Bash makes three words of `--target=mobile`.
constexpr std::string_view bash_end = R"(    *) takes= ;;
    esac
}

_galley() {
    local word=$2 command= position=0 takes= i
    for ((i = 1; i < COMP_CWORD; ++i)); do
        if [[ ${COMP_WORDS[i]} == [=:] || ${COMP_WORDS[i - 1]} == : ]]; then
            continue
        elif [[ $takes ]]; then
            takes=
        elif [[ ${COMP_WORDS[i]} == -?* ]]; then
            _galley_takes "$command ${COMP_WORDS[i]}"
        elif [[ $command ]]; then
            position=$((position + 1))
        else
            command=${COMP_WORDS[i]}
        fi
    done
    if [[ ! $takes ]]; then
        [[ $word == -* ]] && position=-
        _galley_takes "$command $position"
    fi
    COMPREPLY=()
    case $takes in
    file) compopt -o default ;;
    folder) compopt -o dirnames ;;
    word*) COMPREPLY=($(compgen -W "${takes#word}" -- "$word")) ;;
    esac
}

complete -F _galley galley
)";

std::string bash_case(std::string_view pattern, const Grammar::Value& value) {
    const std::string takes = value.kind == Kind::word     ? concat("word ", joined(value.words))
                              : value.kind == Kind::file   ? "file"
                              : value.kind == Kind::folder ? "folder"
                                                           : "text";
    return concat("    ", pattern, ") takes='", takes, "' ;;\n");
}

std::string bash_cases(std::string_view name, const Grammar::Command& command) {
    const auto pattern = [&](const auto& rest) { return concat('\'', name, ' ', rest, '\''); };
    std::string text;
    Grammar::Value any_option = {"", Kind::word};
    for (const Grammar::Option& option : command.options) {
        for (const std::string& spelling : option.names) {
            any_option.words.push_back(spelling);
            if (option.value) text += bash_case(pattern(spelling), *option.value);
        }
    }
    text += bash_case(pattern('-'), any_option);
    for (std::size_t i = 0; i < command.arguments.size(); ++i) {
        text += bash_case(is_repeated(command, i) ? pattern("") + "[0-9]*" : pattern(i),
                          command.arguments[i]);
    }
    return text;
}

// zsh -------------------------------------------------------------------------------------------

constexpr std::string_view zsh_start = R"(#compdef galley
# Completion for zsh: source <(galley completion zsh), or save it as _galley in $fpath

_galley() {
    local curcontext=$curcontext state state_descr line
    local -A opt_args
)";

constexpr std::string_view zsh_end = R"(    esac
}

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    _galley "$@"
else
    compdef _galley galley
fi
)";

/// As a further line of a call.
std::string zsh_word(std::string_view text) {
    return concat(" \\\n            \"", escaped(text, "\"\\$`"), '"');
}

std::string zsh_action(const Grammar::Value& value) {
    return concat(':', escaped(value.name, ":"), ':',
                  value.kind == Kind::word     ? concat('(', joined(value.words), ')')
                  : value.kind == Kind::file   ? "_files"
                  : value.kind == Kind::folder ? "_files -/"
                                               : " ");
}

/// Any option may be given again, so each has a star.
std::string zsh_specifications(const Grammar::Command& command) {
    std::string text;
    for (const Grammar::Option& option : command.options) {
        for (const std::string& name : option.names) {
            const char* const joint = !option.value ? "" : name.starts_with("--") ? "=" : "+";
            text += zsh_word(concat('*', name, joint, '[', escaped(option.help, "[]\\"), ']',
                                    option.value ? zsh_action(*option.value) : ""));
        }
    }
    for (std::size_t i = 0; i < command.arguments.size(); ++i)
        text += zsh_word((is_repeated(command, i) ? "*" : "") + zsh_action(command.arguments[i]));
    return text;
}

// fish ------------------------------------------------------------------------------------------

constexpr std::string_view fish_start = R"(# Completion for fish: galley completion fish | source

# Whether the command is the first argument, and as many words follow it as a second one matches.
function __galley_is_at
    set -l words (commandline -opc)
    set -l plain
    set -l is_value
    for word in $words[2..]
        if set -q is_value[1]
            set is_value
        else if contains -- $word $__galley_options_with_value
            set is_value yes
        else if not string match -q -- '-*' $word
            set -a plain $word
        end
    end
    test "$plain[1]" = $argv[1]; or return
    not set -q argv[2]; or string match -q -- $argv[2] (count $plain[2..])
end

complete -c galley -f
)";

std::string fish_word(std::string_view text) {
    return concat('\'', escaped(text, "'\\"), '\'');
}

std::string fish_offer(const Grammar::Value& value) {
    return value.kind == Kind::word     ? concat(" -f -a ", fish_word(joined(value.words)))
           : value.kind == Kind::file   ? " -F"
           : value.kind == Kind::folder ? " -f -a '(__fish_complete_directories)'"
                                        : " -f";
}

std::string fish_lines(std::string_view name, const Grammar::Command& command) {
    const std::string start = concat("complete -c galley -n \"__galley_is_at '", name, '\'');
    std::string text;
    for (const Grammar::Option& option : command.options) {
        text += start + '"';
        for (const std::string& spelling : option.names) {
            text += spelling.starts_with("--") ? concat(" -l ", spelling.substr(2))
                                               : concat(" -s ", spelling.substr(1));
        }
        if (option.value) text += " -r" + fish_offer(*option.value);
        text += concat(" -d ", fish_word(option.help), '\n');
        if (option.value)
            text += concat("set -ga __galley_options_with_value ", joined(option.names), '\n');
    }
    for (std::size_t i = 0; i < command.arguments.size(); ++i) {
        text += concat(start, is_repeated(command, i) ? " '*'" : concat(' ', i), '"',
                       fish_offer(command.arguments[i]), '\n');
    }
    return text;
}

} // namespace

std::string bash_completion(const Grammar& grammar) {
    std::string text = concat(bash_start, bash_cases("", grammar.program));
    Grammar::Value any_command = {"", Kind::word};
    for (const Grammar::Command& command : grammar.commands) {
        any_command.words.push_back(command.name);
        text += bash_cases(command.name, command);
    }
    return concat(text, bash_case("' 0'", any_command), bash_end);
}

std::string zsh_completion(const Grammar& grammar) {
    std::string names;
    std::string cases;
    for (const Grammar::Command& command : grammar.commands) {
        names += zsh_word(concat(command.name, ':', command.summary));
        cases += concat("    ", command.name,
                        ")\n        _arguments -s -S :", zsh_specifications(command), " ;;\n");
    }
    return concat(zsh_start, "    _arguments -C :", zsh_specifications(grammar.program),
                  zsh_word(":COMMAND:->command"), zsh_word("*::ARGUMENT:->argument"),
                  " && return\n    if [[ $state == command ]]; then\n        local -a names=(",
                  names, ")\n        _describe command names\n        return\n    fi\n",
                  "    case $line[1] in\n", cases, zsh_end);
}

std::string fish_completion(const Grammar& grammar) {
    std::string text = concat(fish_start, fish_lines("", grammar.program));
    for (const Grammar::Command& command : grammar.commands) {
        text += concat("\ncomplete -c galley -n \"__galley_is_at ''\" -a ", command.name, " -d ",
                       fish_word(command.summary), '\n', fish_lines(command.name, command));
    }
    return text;
}

} // namespace galley
