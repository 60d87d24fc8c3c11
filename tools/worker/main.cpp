#include "cook/workers/worker_main.h"
#include "processors/builtin/builtin.h"
#include "processors/texture/images/isolated/decoders.h"

int main(int argc, char** argv) {
    galley::provide_decoders(galley::isolated_decoders);
    return galley::run_worker({galley::builtin_handlers(), galley::builtin_types()}, argc, argv);
}
