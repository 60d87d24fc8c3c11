#include <galley/core/file.h>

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

/// Zero, or the system's code for the failure.
DWORD read_all(HANDLE file, Buffer& bytes) {
    LARGE_INTEGER size;
    if (!GetFileSizeEx(file, &size)) return GetLastError();
    bytes.resize(static_cast<std::size_t>(size.QuadPart));
    std::size_t filled = 0;
    while (filled < bytes.size()) {
        const auto wanted =
            static_cast<DWORD>(std::min<std::size_t>(bytes.size() - filled, 1 << 30));
        DWORD count = 0;
        if (!ReadFile(file, bytes.data() + filled, wanted, &count, nullptr)) return GetLastError();
        if (count == 0) break;
        filled += count;
    }
    bytes.resize(filled);
    return 0;
}

} // namespace

Result<Buffer> read_file(const std::string& path) {
    // Sharing deletion lets a cook replace the file while we read the old one.
    HANDLE file =
        CreateFileW(widen(path).c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr,
                    OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
    Buffer bytes;
    const DWORD failure = file == INVALID_HANDLE_VALUE ? GetLastError() : read_all(file, bytes);
    if (file != INVALID_HANDLE_VALUE) CloseHandle(file);
    if (failure == 0) return bytes;
    const bool absent = failure == ERROR_FILE_NOT_FOUND || failure == ERROR_PATH_NOT_FOUND;
    const std::string reason = std::system_category().message(static_cast<int>(failure));
    return Error{absent ? ErrorCode::not_found : ErrorCode::io,
                 concat("cannot read ", path, ": ", reason)};
}

} // namespace galley
