#include "cli/command_line.h"
#include "processors/builtin/builtin.h"

int main(int argc, char** argv) {
    return galley::run_command_line(
        {galley::builtin_handlers(), galley::builtin_types(), galley::installed_content_folder()},
        argc, argv);
}
