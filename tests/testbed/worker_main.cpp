#include "cook/workers/worker_main.h"
#include "processors/texture/images/isolated/decoders.h"
#include "testbed/testbed.h"

int main(int argc, char** argv) {
    galley::provide_decoders(galley::isolated_decoders);
    return galley::run_worker(galley::testbed::toolset_from_environment(), argc, argv);
}
