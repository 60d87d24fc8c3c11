// Open files of the operating system. Paths are UTF-8 on every system. Every error names its path,
// and is `not_found` if nothing is there.

#pragma once

#include <galley/core/result.h>
#include <galley/core/shared_bytes.h>

namespace galley {

/// An open file. Others may rename, replace and delete it meanwhile.
class HostFile {
public:
    /// What a file is opened for. To append, it is made if it is not there.
    enum class Mode : std::uint8_t { read, append };

    [[nodiscard]] static Result<HostFile> open(std::string path, Mode mode = Mode::read);

    HostFile(HostFile&& other) noexcept
        : handle_(std::exchange(other.handle_, closed)), path_(std::move(other.path_)) {}
    ~HostFile();

    /// In bytes, as it is now.
    [[nodiscard]] Result<std::uint64_t> size() const;

    /// Fills `into` from `offset` on and returns its size, or less where the file ends. Several
    /// threads may call at once.
    [[nodiscard]] Result<std::size_t> read(std::uint64_t offset,
                                           std::span<std::uint8_t> into) const;

    /// The whole file as memory that is read when it is touched, and that outlives this object.
    /// Nobody may shorten the file meanwhile: the system would end the process.
    [[nodiscard]] Result<SharedBytes> map() const;

    /// Writes after what is there.
    [[nodiscard]] Result<void> append(Bytes bytes);

    /// Returns when all that was written would outlast a loss of power.
    [[nodiscard]] Result<void> sync();

private:
    static constexpr std::intptr_t closed = -1;

    HostFile(std::intptr_t handle, std::string path) : handle_(handle), path_(std::move(path)) {}

    std::intptr_t handle_;
    std::string path_;
};

} // namespace galley
