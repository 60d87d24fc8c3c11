#include "cook/workers/worker_main.h"
#include "testbed/testbed.h"

int main(int argc, char** argv) {
    return galley::run_worker(galley::testbed::toolset_from_environment(), argc, argv);
}
