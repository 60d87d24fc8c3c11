#include "cli/command_line.h"
#include "testbed/testbed.h"

int main(int argc, char** argv) {
    return galley::run_command_line(galley::testbed::toolset_from_environment(), argc, argv);
}
