// Windows replaces no file that is open, mapped or read-only, and a deleted one keeps its name
// until the last handle is closed. But it renames any of them, so such a file is first set aside
// under another name. The calls for "POSIX semantics" would spare that step, but FAT, exFAT and
// many network shares lack them.

#include <galley_internal/core/host_folder.h>

#include "core/system_windows.h"

#include <galley/core/text.h>

namespace galley::host {
namespace {

using namespace windows;

constexpr std::wstring_view aside_suffix = L".galley-removed";

DWORD fault_of(BOOL succeeded) {
    return succeeded ? ERROR_SUCCESS : GetLastError();
}

bool is_folder(const std::wstring& path) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

bool is_hindrance(DWORD fault) {
    return fault == ERROR_ACCESS_DENIED || fault == ERROR_SHARING_VIOLATION;
}

/// Tries for half a second, since virus scanners and indexers hold each new file for a moment.
DWORD move(const std::wstring& from, const std::wstring& to) {
    constexpr DWORD how = MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH;
    for (DWORD pause_ms = 1;; pause_ms *= 2) {
        const DWORD fault = fault_of(MoveFileExW(from.c_str(), to.c_str(), how));
        if (!is_hindrance(fault) || pause_ms > 256) return fault;
        Sleep(pause_ms);
    }
}

/// A name in the folder of `path` that nobody else will choose.
std::wstring place_beside(const std::wstring& path) {
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    std::wstring place = path.substr(0, path.rfind(L'\\') + 1);
    place += to_utf16(concat(GetCurrentThreadId(), '-', now.QuadPart));
    return place += aside_suffix;
}

/// The file goes when its last handle is closed, however that process ends. Unlike `DeleteFile`,
/// this takes a mapped one too.
void discard(const std::wstring& path) {
    SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_NORMAL);
    HANDLE file = CreateFileW(path.c_str(), DELETE, share_all, nullptr, OPEN_EXISTING,
                              FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT, nullptr);
    if (file != INVALID_HANDLE_VALUE) CloseHandle(file);
}

DWORD replace(const std::wstring& from, const std::wstring& to) {
    const DWORD hindrance = move(from, to);
    if (!is_hindrance(hindrance) || is_folder(to)) return hindrance;
    const std::wstring aside = place_beside(to);
    if (move(to, aside) != ERROR_SUCCESS) return hindrance;
    const DWORD fault = move(from, to);
    if (fault == ERROR_SUCCESS) {
        discard(aside);
    } else {
        move(aside, to);
    }
    return fault;
}

DWORD make_folder(const std::wstring& path) {
    if (is_folder(path)) return ERROR_SUCCESS;
    DWORD fault = fault_of(CreateDirectoryW(path.c_str(), nullptr));
    const std::size_t slash = path.rfind(L'\\', path.size() - 2);
    const bool has_parent = slash > std::wstring_view(LR"(\\?\)").size();
    if (fault == ERROR_PATH_NOT_FOUND && has_parent) {
        fault = make_folder(path.substr(0, slash + 1));
        if (fault == ERROR_SUCCESS) fault = fault_of(CreateDirectoryW(path.c_str(), nullptr));
    }
    return is_folder(path) ? ERROR_SUCCESS : fault; // another thread may have been quicker
}

} // namespace

Result<void> make_folders(const std::string& path) {
    constexpr std::string_view verb = "make the folder";
    GALLEY_LET(const std::wstring folder, native_path(verb, path));
    if (const DWORD fault = make_folder(folder)) return failure(verb, path, fault);
    return {};
}

Result<void> rename_file(const std::string& from, const std::string& to) {
    GALLEY_LET(const std::wstring source, native_path("rename", from));
    GALLEY_LET(const std::wstring target, native_path("replace", to));
    if (const DWORD fault = replace(source, target))
        return failure("rename", concat(from, " to ", to), fault);
    return {};
}

Result<void> remove_file(const std::string& path) {
    GALLEY_LET(const std::wstring file, native_path("remove", path));
    const std::wstring aside = place_beside(file);
    const DWORD fault =
        is_folder(file) ? fault_of(RemoveDirectoryW(file.c_str())) : move(file, aside);
    if (is_absence(fault)) return {};
    if (fault != ERROR_SUCCESS) return failure("remove", path, fault);
    discard(aside);
    return {};
}

Result<std::vector<std::string>> list_files(const std::string& folder) {
    GALLEY_LET(std::wstring start, native_path("list", folder));
    if (!start.ends_with(L'\\')) start += L'\\';
    std::vector<std::string> names;
    WIN32_FIND_DATAW found;
    HANDLE first = FindFirstFileW((start + L'*').c_str(), &found);
    if (first == INVALID_HANDLE_VALUE) {
        if (is_absence(GetLastError())) return names;
        return failure("list", folder);
    }
    const Handle search(first, FindClose);
    do {
        const std::wstring_view name = found.cFileName;
        if ((found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) continue;
        if (name.ends_with(aside_suffix)) {
            discard(start + found.cFileName); // a crash has left it, and nobody else sees it
        } else {
            names.push_back(to_utf8(name));
        }
    } while (FindNextFileW(search.get(), &found));
    if (GetLastError() != ERROR_NO_MORE_FILES) return failure("list", folder);
    return names;
}

} // namespace galley::host
