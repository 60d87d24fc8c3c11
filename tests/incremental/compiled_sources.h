// Writers of the sources whose processors only a worker has, and of those that build on them.

#pragma once

#include "incremental/source_kinds.h"

namespace galley {

[[nodiscard]] std::string write_shader(const Author& author);
[[nodiscard]] std::string write_shader_stage(const Author& author);
[[nodiscard]] std::string write_shader_include(const Author& author);
[[nodiscard]] std::string write_mat(const Author& author);
[[nodiscard]] std::string write_matinst(const Author& author);
[[nodiscard]] std::string write_matgraph(const Author& author);
[[nodiscard]] std::string write_obj(const Author& author);
[[nodiscard]] std::string write_mtl(const Author& author);
[[nodiscard]] std::string write_wav(const Author& author);
[[nodiscard]] std::string write_ttf(const Author& author);

} // namespace galley
