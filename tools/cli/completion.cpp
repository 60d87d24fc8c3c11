#include "cli/parser.h"
#include "cli/printing.h"

namespace galley {
namespace {

class CompletionCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command(
            "completion", "Print a script that makes a shell complete these commands",
            "  galley completion bash > ~/.local/share/bash-completion/completions/galley\n"
            "  galley completion zsh > ~/.zfunc/_galley\n"
            "  galley completion fish > ~/.config/fish/completions/galley.fish");
        syntax.choice("SHELL", shell_, {"bash", "zsh", "fish"}, "bash, zsh or fish");
    }

    [[nodiscard]] bool needs_project() const override { return false; }

    Result<ExitStatus> run(Invocation& invocation) override {
        const auto write = shell_ == "bash"  ? bash_completion
                           : shell_ == "zsh" ? zsh_completion
                                             : fish_completion;
        const std::string script = write(grammar_of(all_commands()));
        if (invocation.json) {
            print_json(DataNode::object({{"shell", shell_}, {"script", script}}));
            return ExitStatus::done;
        }
        for (std::size_t start = 0; start < script.size();) {
            const std::size_t end = std::min(script.find('\n', start), script.size());
            print_line(std::string_view(script).substr(start, end - start));
            start = end + 1;
        }
        return ExitStatus::done;
    }

private:
    std::string shell_;
};

} // namespace

std::unique_ptr<Command> completion_command() {
    return std::make_unique<CompletionCommand>();
}

} // namespace galley
