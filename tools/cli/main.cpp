#include "cli/command_line.h"
#include "os/large_blocks_new.h"
#include "processors/builtin/builtin.h"

int main(int argc, char** argv) {
    return galley::run_command_line({galley::builtin_handlers(), galley::builtin_types(),
                                     galley::installed_content_folder(),
                                     galley::builtin_server_settings()},
                                    argc, argv);
}
