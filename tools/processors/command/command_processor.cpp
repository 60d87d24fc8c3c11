#include "processors/command/command_processor.h"

#include "cook/interface/known_processors.h"

#include <algorithm>

namespace galley {

extern const std::string_view command_code_hash;

namespace {

struct CommandSettings {
    std::string program;
    std::vector<std::string> arguments;
    std::vector<std::string> scripts;
    std::vector<std::string> environment;
    std::string output = "output";
};

void describe(StructType<CommandSettings>& type) {
    type.name("CommandSettings")
        .field("program", &CommandSettings::program,
               "A name in PATH, or with a slash a path from the project's folder.")
        .field("arguments", &CommandSettings::arguments,
               "With {input}, {output} and {depfile} for those files. No shell reads them.")
        .field("scripts", &CommandSettings::scripts,
               "Other files that decide what it does, from the project's folder.")
        .field("environment", &CommandSettings::environment,
               "The names of the variables that it gets. It gets no others.")
        .field("output", &CommandSettings::output,
               "The name of the file that {output} is, for a program that goes by extensions.");
}

bool is_variable_name(std::string_view name) {
    return !name.empty() && name.find_first_of("=/$") == name.npos;
}

Result<void> process(Context& context) {
    auto [program, arguments, scripts, variables, output] =
        context.settings<CommandSettings>(command_processor_name);
    if (program.empty()) return Error{.message = "no command.program is set for this file"};
    if (output.empty() || output.find_first_of("/\\") != output.npos)
        return Error{.message = "command.output is a file's name, without folder"};
    if (!std::ranges::all_of(variables, is_variable_name))
        return Error{.message = "command.environment lists the names of variables, not values"};
    GALLEY_LET(Buffer payload,
               context.run_command({std::move(program), std::move(arguments), std::move(scripts),
                                    std::move(variables), std::move(output)}));
    context.emit("", raw_type().code, std::move(payload));
    return {};
}

} // namespace

Handler command_handler() {
    return {.name = command_processor_name,
            .code_hash = command_code_hash,
            .settings = {{command_processor_name, &type_of<CommandSettings>()}},
            .types = {raw_type()},
            .keeps_extension = true,
            .takes_empty_source = true,
            .process = process};
}

} // namespace galley
