#pragma once

#include <string>
#include <string_view>

namespace galley {

/// The path of a file or folder in the corpus of real files, which lies outside the repository.
[[nodiscard]] std::string corpus_path(std::string_view relative);

[[nodiscard]] bool has_corpus();

} // namespace galley

#define SKIP_WITHOUT_CORPUS()                                                                      \
    if (!::galley::has_corpus()) GTEST_SKIP() << "no corpus at " << ::galley::corpus_path("")
