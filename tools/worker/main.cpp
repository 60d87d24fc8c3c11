#include "cook/workers/worker_main.h"
#include "processors/builtin/builtin.h"

int main(int argc, char** argv) {
    return galley::run_worker({galley::builtin_handlers()}, argc, argv);
}
