#include <galley_internal/core/host_file.h>

#include <galley/core/text.h>

#include <algorithm>
#include <system_error>

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

namespace galley {
namespace {

std::wstring widen(const std::string& text) {
    const int size = static_cast<int>(text.size());
    std::wstring wide(text.size(), L'\0');
    wide.resize(static_cast<std::size_t>(
        MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
    return wide;
}

/// For the call that has just failed.
Error failure(std::string_view verb, std::string_view path) {
    const DWORD code = GetLastError();
    const bool absent = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND;
    return {absent ? ErrorCode::not_found : ErrorCode::io,
            concat("cannot ", verb, ' ', path, ": ",
                   std::system_category().message(static_cast<int>(code)))};
}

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
    // Sharing deletion lets a cook replace the file while we read the old one.
    HANDLE file = CreateFileW(widen(path).c_str(), reads ? GENERIC_READ : GENERIC_WRITE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              reads ? OPEN_EXISTING : OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE) return failure(reads ? "read" : "write", path);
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
    std::size_t filled = 0;
    while (filled < into.size()) {
        OVERLAPPED place = {};
        place.Offset = static_cast<DWORD>(offset + filled);
        place.OffsetHigh = static_cast<DWORD>((offset + filled) >> 32);
        DWORD count = 0;
        const DWORD wanted = portion(into.size() - filled);
        if (!ReadFile(native(handle_), &into[filled], wanted, &count, &place) &&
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
    const std::unique_ptr<void, decltype(&CloseHandle)> mapping(
        CreateFileMappingW(native(handle_), nullptr, PAGE_READONLY, 0, 0, nullptr), CloseHandle);
    void* start = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, 0) : nullptr;
    if (start == nullptr) return failure("map", path_);
    return SharedBytes{{static_cast<const std::uint8_t*>(start), static_cast<std::size_t>(length)},
                       std::shared_ptr<void>(start, UnmapViewOfFile)};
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
