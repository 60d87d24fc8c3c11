#include "cook/workers/worker_main.h"
#include "processors/hosted/hosted.h"
#include "testbed/testbed.h"

int main(int argc, char** argv) {
    const galley::Toolset& toolset = galley::testbed::toolset_from_environment();
    galley::host_isolated_code(galley::testbed::unobserved_handlers());
    return galley::run_worker(toolset, argc, argv);
}
