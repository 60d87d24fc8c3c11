// The runtime reads files through a virtual file system alone, so that a game names a path of its
// host once, in `main`, and a platform without one supplies its own `Directory`.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

#include <memory>

namespace galley {

/// A tree of files that can be mounted.
class Directory {
public:
    virtual ~Directory() = default;

    /// The whole file. `path` is UTF-8 with `/`, and never leads out of the tree. The error names
    /// the file; its code is `not_found` if nothing is there. Several threads may call at once.
    [[nodiscard]] virtual Result<Buffer> read(std::string_view path) const = 0;
};

/// A folder of the operating system, which need not exist yet. `path` is UTF-8.
[[nodiscard]] std::unique_ptr<Directory> host_directory(std::string path);

/// Directories, each under a path such as `/content`.
class Vfs {
public:
    /// Puts `directory`, which is not null, at `point` and in place of any that was there. Where
    /// points nest, the longest wins. No read may be under way.
    void mount(std::string_view point, std::unique_ptr<Directory> directory);

    /// The whole file at `path`, as in `/content/galley.catalog`. A path with `..`, `\` or `:` is
    /// refused. Several threads may call at once.
    [[nodiscard]] Result<Buffer> read(std::string_view path) const;

private:
    struct Mount {
        std::string point; ///< without a slash at either end
        std::unique_ptr<Directory> directory;
    };

    std::vector<Mount> mounts_; ///< the longest point first
};

} // namespace galley
