#include <galley_internal/core/host_file.h>

#include "core/system_windows.h"

#include <algorithm>

namespace galley {
namespace {

using namespace windows;

HANDLE native(std::intptr_t handle) {
    return reinterpret_cast<HANDLE>(handle);
}

/// As much of `size` as one call takes.
DWORD portion(std::size_t size) {
    return static_cast<DWORD>(std::min<std::size_t>(size, 1 << 30));
}

} // namespace

Result<HostFile> HostFile::open(std::string path, Mode mode) {
    const bool reads = mode == Mode::read;
    const std::string_view verb = reads ? "read" : "write";
    GALLEY_LET(const std::wstring name, native_path(verb, path));
    // Without that flag, the reads of all threads on one handle would take turns.
    const DWORD how = FILE_ATTRIBUTE_NORMAL | (reads ? FILE_FLAG_OVERLAPPED : 0);
    HANDLE file = CreateFileW(name.c_str(), reads ? GENERIC_READ : GENERIC_WRITE, share_all,
                              nullptr, reads ? OPEN_EXISTING : OPEN_ALWAYS, how, nullptr);
    if (file == INVALID_HANDLE_VALUE) return failure(verb, path);
    if (!reads) SetFilePointerEx(file, {}, nullptr, FILE_END);
    return HostFile(reinterpret_cast<std::intptr_t>(file), std::move(path));
}

HostFile::~HostFile() {
    if (handle_ != closed) CloseHandle(native(handle_));
}

Result<std::uint64_t> HostFile::size() const {
    LARGE_INTEGER length;
    if (!GetFileSizeEx(native(handle_), &length)) return failure("read", path_);
    return static_cast<std::uint64_t>(length.QuadPart);
}

Result<std::size_t> HostFile::read(std::uint64_t offset, std::span<std::uint8_t> into) const {
    // The file's own signal would not tell whose read has ended.
    const Handle ended(CreateEventW(nullptr, TRUE, FALSE, nullptr), CloseHandle);
    if (!ended) return failure("read", path_);
    std::size_t filled = 0;
    while (filled < into.size()) {
        OVERLAPPED place = {};
        place.hEvent = ended.get();
        place.Offset = static_cast<DWORD>(offset + filled);
        place.OffsetHigh = static_cast<DWORD>((offset + filled) >> 32);
        DWORD count = 0;
        const DWORD wanted = portion(into.size() - filled);
        const bool has_begun = ReadFile(native(handle_), &into[filled], wanted, nullptr, &place) ||
                               GetLastError() == ERROR_IO_PENDING;
        if (!(has_begun && GetOverlappedResult(native(handle_), &place, &count, TRUE)) &&
            GetLastError() != ERROR_HANDLE_EOF) {
            return failure("read", path_);
        }
        if (count == 0) break;
        filled += count;
    }
    return filled;
}

Result<SharedBytes> HostFile::map() const {
    GALLEY_LET(const std::uint64_t length, size());
    if (length == 0) return SharedBytes();
    // A view does not hold its file open, and a deleted file's data goes with its last handle.
    HANDLE copy = nullptr;
    if (!DuplicateHandle(GetCurrentProcess(), native(handle_), GetCurrentProcess(), &copy, 0, FALSE,
                         DUPLICATE_SAME_ACCESS)) {
        return failure("map", path_);
    }
    const std::shared_ptr<void> file(copy, CloseHandle);
    const Handle mapping(CreateFileMappingW(copy, nullptr, PAGE_READONLY, 0, 0, nullptr),
                         CloseHandle);
    void* start = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, 0) : nullptr;
    if (start == nullptr) return failure("map", path_);
    return SharedBytes{{static_cast<const std::uint8_t*>(start), static_cast<std::size_t>(length)},
                       std::shared_ptr<void>(start, [file](void* at) { UnmapViewOfFile(at); })};
}

Result<void> HostFile::append(Bytes bytes) {
    while (!bytes.empty()) {
        DWORD count = 0;
        if (!WriteFile(native(handle_), bytes.data(), portion(bytes.size()), &count, nullptr))
            return failure("write", path_);
        bytes = bytes.subspan(count);
    }
    return {};
}

Result<void> HostFile::sync() {
    if (!FlushFileBuffers(native(handle_))) return failure("write", path_);
    return {};
}

} // namespace galley
