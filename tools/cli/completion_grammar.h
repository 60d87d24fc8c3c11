#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace galley {

/// What may be typed after `galley`, as the commands have declared it.
struct Grammar {
    struct Value {
        enum class Kind : std::uint8_t { text, word, file, folder };

        std::string name; ///< as in the help
        Kind kind = Kind::text;
        std::vector<std::string> words = {}; ///< for `word`; they need no quotes
    };

    struct Option {
        std::vector<std::string> names; ///< with their dashes
        std::string help;
        std::optional<Value> value; ///< none for a flag
    };

    struct Command {
        std::string name;
        std::string summary;
        std::vector<Option> options = {};
        std::vector<Value> arguments = {};
        bool repeats_last = false; ///< of the arguments
    };

    Command program; ///< has the options that may come before a command
    std::vector<Command> commands = {};
};

/// Scripts that make a shell complete all that. They never run the program.
[[nodiscard]] std::string bash_completion(const Grammar& grammar);
[[nodiscard]] std::string zsh_completion(const Grammar& grammar);
[[nodiscard]] std::string fish_completion(const Grammar& grammar);

} // namespace galley
