// The runtime reads files through a virtual file system alone, so that a game names a path of its
// host once, in `main`, and a platform without one supplies its own `Directory`.

#pragma once

#include <galley/core/result.h>
#include <galley/core/shared_bytes.h>

namespace galley {

/// A file that is open for reading. It keeps its content if it is replaced or removed meanwhile.
/// Several threads may call at once.
class File {
public:
    virtual ~File() = default;

    /// In bytes.
    [[nodiscard]] virtual Result<std::uint64_t> size() const = 0;

    /// Fills `into` from `offset` on and returns its size, or less where the file ends.
    [[nodiscard]] virtual Result<std::size_t> read(std::uint64_t offset,
                                                   std::span<std::uint8_t> into) const = 0;

    /// The whole file where it lies, at a multiple of 16; nothing if it can only be read.
    [[nodiscard]] virtual std::optional<SharedBytes> map() const { return std::nullopt; }

    /// A copy of the whole file.
    [[nodiscard]] Result<Buffer> read_all() const;

    /// The whole file: mapped if it can be, and otherwise read.
    [[nodiscard]] Result<SharedBytes> map_or_read() const;
};

/// A tree of files that can be mounted. Its paths are UTF-8 with `/`, and never lead out of it.
/// Several threads may call at once.
class Directory {
public:
    virtual ~Directory() = default;

    /// The error names the file; its code is `not_found` if nothing is there.
    [[nodiscard]] virtual Result<std::unique_ptr<File>> open(std::string_view path) const = 0;
};

/// A file that is open for writing at its end. For one thread at a time.
class FileWriter {
public:
    virtual ~FileWriter() = default;

    /// Whoever opens the file afterwards sees the bytes.
    [[nodiscard]] virtual Result<void> append(Bytes bytes) = 0;

    /// Returns when all that was written would outlast a loss of power.
    [[nodiscard]] virtual Result<void> sync() = 0;
};

/// What becomes of the content of a file that is opened for writing.
enum class Existing : std::uint8_t { keep, drop };

/// A directory that patches and downloads can be put into.
class WritableDirectory : public Directory {
public:
    /// Makes the file, and the folders on the way to it, if they are not there.
    [[nodiscard]] virtual Result<std::unique_ptr<FileWriter>> write(std::string_view path,
                                                                    Existing existing) = 0;

    /// Puts the file `from` in the place of `to` in one step. The folder of `to` must be there.
    [[nodiscard]] virtual Result<void> rename(std::string_view from, std::string_view to) = 0;

    /// Succeeds if there is no such file, too.
    [[nodiscard]] virtual Result<void> remove(std::string_view path) = 0;

    /// The names of the files right in `folder`, which is empty for the top, sorted. None if there
    /// is no such folder.
    [[nodiscard]] virtual Result<std::vector<std::string>> list(std::string_view folder) const = 0;

    /// Makes `bytes` the file at `path`: a reader sees all of the old or all of the new. They are
    /// first written beside it, under its name with `.partial` added.
    [[nodiscard]] Result<void> replace(std::string_view path, Bytes bytes);
};

/// A folder of the operating system, which need not exist yet. `path` is UTF-8.
[[nodiscard]] std::shared_ptr<WritableDirectory> host_directory(std::string path);

/// An empty directory that lives in memory.
[[nodiscard]] std::shared_ptr<WritableDirectory> memory_directory();

/// The files of `upper`, and those of `lower` that it lacks. Neither is null.
[[nodiscard]] std::shared_ptr<Directory> overlay_directory(std::shared_ptr<const Directory> upper,
                                                           std::shared_ptr<const Directory> lower);

/// Directories, each under a path such as `/content`. A path with `..`, `\` or `:` is refused.
/// Several threads may read at once.
class Vfs {
public:
    /// Puts `directory`, which is not null, at `point` and in place of any that was there. Where
    /// points nest, the longest wins. No other call may be under way.
    void mount(std::string_view point, std::shared_ptr<const Directory> directory);

    /// The file at `path`, as in `/content/galley.catalog`.
    [[nodiscard]] Result<std::unique_ptr<File>> open(std::string_view path) const;

    /// A copy of that file.
    [[nodiscard]] Result<Buffer> read(std::string_view path) const;

    /// What lies below `path` with the mounts as they are now. It may outlive this object.
    [[nodiscard]] std::shared_ptr<const Directory> below(std::string_view path) const;

private:
    struct Mount {
        std::string point; ///< without a slash at either end
        std::shared_ptr<const Directory> directory;
    };

    std::vector<Mount> mounts_; ///< the longest point first
};

} // namespace galley
