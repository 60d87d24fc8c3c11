#include "cook/workers/worker_main.h"
#include "processors/builtin/builtin.h"
#include "processors/hosted/hosted.h"

int main(int argc, char** argv) {
    galley::Toolset toolset = {galley::builtin_handlers(), galley::builtin_types()};
    galley::host_isolated_code(toolset.handlers);
    return galley::run_worker(toolset, argc, argv);
}
