#pragma once

#include "os/descriptor.h"
#include "os/disk.h"

#include <memory>

namespace galley {

/// A file that is read from start to end.
class InputFile {
public:
    [[nodiscard]] static Result<InputFile> open(std::string path);

    /// As it is now.
    [[nodiscard]] Result<FileStamp> stamp() const;

    /// Fills `into`, and says how far: less only at the file's end.
    [[nodiscard]] Result<std::size_t> read(std::span<std::uint8_t> into);

private:
    InputFile(Descriptor handle, std::string path)
        : handle_(std::move(handle)), path_(std::move(path)) {}

    Descriptor handle_;
    std::string path_;
};

/// A file that only grows. What `append` has taken survives the death of the process.
class AppendFile {
public:
    /// Creates the file if it is missing.
    [[nodiscard]] static Result<AppendFile> open(std::string path);

    Result<void> append(Bytes bytes);

private:
    AppendFile(Descriptor handle, std::string path)
        : handle_(std::move(handle)), path_(std::move(path)) {}

    Descriptor handle_;
    std::string path_;
};

/// A file's bytes without a copy. For our own files only: nobody may shorten it meanwhile.
class MappedFile {
public:
    MappedFile() = default;
    [[nodiscard]] static Result<MappedFile> open(const std::string& path);

    [[nodiscard]] Bytes bytes() const { return {start_.get(), size_}; }

private:
    std::shared_ptr<const std::uint8_t> start_;
    std::size_t size_ = 0;
};

/// Holds a lock that other processes see, until it is destroyed or the process dies.
class FileLock {
public:
    /// Creates the file if it is missing, and does not lock it yet.
    [[nodiscard]] static Result<FileLock> open(std::string path);

    /// False if another holds it.
    [[nodiscard]] Result<bool> try_lock();

    /// Waits until it is free.
    Result<void> lock();

    /// Leaves text in the file, for those who wait to read.
    void describe_holder(std::string_view text);

private:
    FileLock(Descriptor handle, std::string path)
        : handle_(std::move(handle)), path_(std::move(path)) {}

    Descriptor handle_;
    std::string path_;
};

} // namespace galley
