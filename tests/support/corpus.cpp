#include "support/corpus.h"

#include <galley/core/text.h>

#include <filesystem>

namespace galley {

std::string corpus_path(std::string_view relative) {
    return concat(GALLEY_CORPUS, '/', relative);
}

bool has_corpus() {
    return std::filesystem::is_directory(GALLEY_CORPUS);
}

} // namespace galley
