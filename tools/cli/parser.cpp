// The only file that sees CLI11, which is slow to compile and reports by exceptions.

#include "cli/parser.h"

#include "cook/project/values.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/data/nearest.h>

#include <CLI/CLI.hpp>

#include <charconv>
#include <map>
#include <utility>

namespace galley {
namespace {

/// Decimal only: CLI11 would read "010" as 8.
std::uint32_t whole_number(const char* names, const std::string& text) {
    std::uint32_t number = 0;
    const char* const end = text.data() + text.size();
    const auto [rest, error] = std::from_chars(text.data(), end, number);
    if (error != std::errc() || rest != end)
        throw CLI::ValidationError(concat(names, " takes a whole number, not '", text, '\''));
    return number;
}

void add_common_options(CLI::App& app, Invocation& invocation) {
    app.add_option("-C", invocation.folder, "Look for the project from DIR upward")
        ->type_name("DIR");
    app.add_option_function<std::string>(
           "--module", [&](const std::string& path) { invocation.modules.push_back(path); },
           "Load the game's types and processors from this library; may be repeated")
        ->type_name("LIBRARY")
        ->trigger_on_parse();
    app.add_flag_callback(
           "--json", [&] { invocation.json = true; }, "Print the result as one JSON document")
        ->trigger_on_parse();
}

class Cli11Syntax final : public Syntax {
public:
    Cli11Syntax(CLI::App& program, Invocation& invocation)
        : program_(program), invocation_(invocation) {}

    void command(const char* name, const char* summary, const char* examples) override {
        app_ = program_.add_subcommand(name, summary);
        app_->footer(concat("Examples:\n", examples));
        add_common_options(*app_, invocation_);
    }
    void flag(const char* names, bool& value, const char* help) override {
        app_->add_flag(names, value, help);
    }
    void option(const char* names, const char* placeholder, std::optional<std::string>& value,
                const char* help) override {
        add(names, placeholder, help, [&value](const std::string& text) { value = text; });
    }
    void option(const char* names, const char* placeholder, std::optional<std::uint32_t>& value,
                const char* help) override {
        add(names, placeholder, help,
            [&value, names](const std::string& text) { value = whole_number(names, text); });
    }
    void argument(const char* name, std::string& value, const char* help) override {
        app_->add_option(name, value, help)->type_name("")->required();
    }
    void arguments(const char* name, std::vector<std::string>& values, const char* help) override {
        // As a list option, "[a,b].png" would be taken apart.
        add(name, "", help, [](const std::string&) {})
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
            ->expected(0, CLI::detail::expected_max_vector_size)
            ->each([&values](const std::string& text) { values.push_back(text); });
    }
    void choice(const char* name, std::string& value, const std::vector<std::string>& words,
                const char* help) override {
        const auto take = [&value, name, words](const std::string& text) {
            const std::vector<std::string_view> known(words.begin(), words.end());
            if (std::ranges::count(known, text) == 0)
                throw CLI::ValidationError(
                    unknown_word(ascii_lower(name), text, known, {}).message);
            value = text;
        };
        words_[add(name, "", help, take)->required()] = words;
    }
    void takes_flavor() override {
        const CLI::Option* target = app_->add_option("--target", invocation_.flavor.target,
                                                     "desktop (the default), mobile, or yours")
                                        ->type_name("NAME");
        const CLI::Option* variant_option =
            add("--variant", "NAME", "client (the default) or server",
                [&variant = invocation_.flavor.variant](const std::string& text) {
                    const Result<BuildVariant> named = variant_named(text, {});
                    if (!named) throw CLI::ValidationError(named.error().message);
                    variant = *named;
                });
        words_[target] = {"desktop", "mobile"};
        words_[variant_option] = {"client", "server"};
    }
    void takes_jobs() override {
        add("-j,--jobs", "N", "Use N cores; all by default",
            [&workers = invocation_.workers](const std::string& text) {
                workers = whole_number("-j", text);
                if (workers == 0 || workers > max_workers)
                    throw CLI::ValidationError(concat("-j takes 1 to ", max_workers));
            });
    }

    /// What `app`, which is the program or one of its commands, takes.
    [[nodiscard]] Grammar::Command describe(const CLI::App& app) const {
        Grammar::Command command = {app.get_name(), app.get_description()};
        for (const CLI::Option* option : app.get_options()) {
            if (option->get_positional()) {
                command.arguments.push_back(value_of(*option));
                command.repeats_last = option->get_expected_max() > 1;
                continue;
            }
            Grammar::Option& described = command.options.emplace_back();
            for (const std::string& name : option->get_snames())
                described.names.push_back('-' + name);
            for (const std::string& name : option->get_lnames())
                described.names.push_back("--" + name);
            described.help = option->get_description();
            if (option->get_items_expected_max() != 0) described.value = value_of(*option);
        }
        return command;
    }

private:
    [[nodiscard]] Grammar::Value value_of(const CLI::Option& option) const {
        using enum Grammar::Value::Kind;
        const std::string name =
            option.get_positional() ? option.get_name() : option.get_type_name();
        if (const auto known = words_.find(&option); known != words_.end())
            return {name, word, known->second};
        if (name == "DIR" || name == "FOLDER") return {name, folder};
        return {name, option.get_positional() || name == "FILE" || name == "LIBRARY" ? file : text};
    }

    CLI::Option* add(const char* names, const char* placeholder, const char* help,
                     const std::function<void(const std::string&)>& take) {
        return app_->add_option_function(names, take, help)->type_name(placeholder);
    }

    CLI::App& program_;
    Invocation& invocation_;
    CLI::App* app_ = nullptr;
    std::map<const CLI::Option*, std::vector<std::string>> words_;
};

void declare_program(CLI::App& program, Invocation& invocation) {
    program.name("galley");
    program.description("Galley cooks a game's source art into data that the game loads as it is.");
    program.footer("Examples:\n  galley init && galley cook\n  galley cook --help");
    program.set_version_flag("--version", concat("galley ", galley_version()));
    program.require_subcommand(1);
    program.get_formatter()->enable_footer_formatting(false);
    program.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    add_common_options(program, invocation);
}

/// What is wrong with a call of `command` that has words left over.
std::optional<std::string> explain_extra_word(const CLI::App& program, const CLI::App& command) {
    const std::vector<std::string> words = program.remaining(true);
    if (words.empty()) return std::nullopt;
    if (!words[0].starts_with('-')) return concat('\'', words[0], "' is one argument too many");

    const std::string word = words[0].substr(0, words[0].find('='));
    if (command.get_option_no_throw(word) != nullptr)
        return concat(word, " must come after '", command.get_name(), '\'');
    std::vector<std::string_view> names;
    for (const CLI::Option* option : command.get_options())
        names.insert(names.end(), option->get_lnames().begin(), option->get_lnames().end());
    const auto near = nearest(word.substr(word.starts_with("--") ? 2 : 1), names);
    return concat("there is no option '", word, '\'',
                  near ? concat(" (did you mean '--", *near, "'?)") : "");
}

/// The words as CLI11 takes them, the last first. `help COMMAND` stands for `COMMAND --help`.
std::vector<std::string> words_to_parse(std::span<char*> arguments) {
    std::vector<std::string> words(arguments.rbegin(), arguments.rend());
    if (!words.empty() && words.back() == "help") {
        words.pop_back();
        words.insert(words.begin(), "--help");
    }
    return words;
}

Error no_such_command(const CLI::App& program) {
    std::vector<std::string_view> names;
    for (const CLI::App* command : program.get_subcommands({}))
        names.push_back(command->get_name());
    const std::vector<std::string> words = program.remaining();
    if (words.empty() || words[0].starts_with('-'))
        return {ErrorCode::invalid, "name a command; 'galley --help' lists them"};
    const std::optional<std::string_view> near = nearest(words[0], names);
    return {ErrorCode::invalid,
            concat("there is no command '", words[0], "'; ",
                   near ? concat("did you mean '", *near, "'?") : "'galley --help' lists them")};
}

} // namespace

Result<Command*> parse_arguments(int argc, char** argv,
                                 std::span<const std::unique_ptr<Command>> commands,
                                 Invocation& invocation) {
    CLI::App program;
    declare_program(program, invocation);
    Cli11Syntax syntax(program, invocation);
    for (const auto& command : commands) command->declare(syntax);
    try {
        program.parse(words_to_parse({argv + 1, argv + argc}));
    } catch (const CLI::Success& request) {
        program.exit(request);
        return nullptr;
    } catch (const CLI::ParseError& error) {
        const std::vector<CLI::App*> chosen = program.get_subcommands();
        if (chosen.empty()) return no_such_command(program);
        const std::string fault = explain_extra_word(program, *chosen[0]).value_or(error.what());
        return Error{ErrorCode::invalid,
                     concat(fault, "; see 'galley ", chosen[0]->get_name(), " --help'")};
    }
    const std::vector<const CLI::App*> apps = std::as_const(program).get_subcommands({});
    const auto chosen = std::ranges::find(apps, program.get_subcommands()[0]) - apps.begin();
    return commands[static_cast<std::size_t>(chosen)].get();
}

Grammar grammar_of(std::span<const std::unique_ptr<Command>> commands) {
    Invocation unused;
    CLI::App program;
    declare_program(program, unused);
    Cli11Syntax syntax(program, unused);
    for (const auto& command : commands) command->declare(syntax);

    Grammar grammar = {syntax.describe(program)};
    Grammar::Value any_command = {"COMMAND", Grammar::Value::Kind::word};
    for (const CLI::App* command : std::as_const(program).get_subcommands({})) {
        grammar.commands.push_back(syntax.describe(*command));
        any_command.words.push_back(command->get_name());
    }
    grammar.commands.push_back({"help", "Show the options of a command", {}, {any_command}});
    return grammar;
}

} // namespace galley
