#include "core/system_windows.h"

#include <galley/core/text.h>

#include <array>

namespace galley::windows {

std::wstring to_utf16(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    const int count = MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size);
    wide.resize(static_cast<std::size_t>(count));
    return wide;
}

std::string to_utf8(std::wstring_view text) {
    std::string narrow(3 * text.size(), '\0');
    const int count =
        WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), narrow.data(),
                            static_cast<int>(narrow.size()), nullptr, nullptr);
    narrow.resize(static_cast<std::size_t>(count));
    return narrow;
}

Result<std::wstring> native_path(std::string_view verb, std::string_view path) {
    // The arguments of `main` and the results of `getenv` are the usual source of such a path.
    if (!is_utf8(path)) {
        return Error{ErrorCode::invalid,
                     concat("cannot ", verb, ' ', path, ": the path is not UTF-8")};
    }
    const std::wstring given = to_utf16(path);
    std::wstring full;
    // If the buffer is too small the call gives the size that it needs, and otherwise the length.
    auto length = static_cast<DWORD>(given.size() + MAX_PATH);
    do {
        full.resize(length);
        length = GetFullPathNameW(given.c_str(), length, full.data(), nullptr);
        if (length == 0) return failure(verb, path);
    } while (length > full.size());
    full.resize(length);

    if (full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
    if (full.starts_with(LR"(\\)")) return LR"(\\?\UNC\)" + full.substr(2);
    return LR"(\\?\)" + full;
}

std::string reason(DWORD fault) {
    constexpr DWORD on_one_line =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    std::array<wchar_t, 512> words = {};
    const DWORD length = FormatMessageW(on_one_line, nullptr, fault, 0, words.data(),
                                        static_cast<DWORD>(words.size()), nullptr);
    std::string text = to_utf8({words.data(), length});
    text.resize(text.find_last_not_of(". \r\n") + 1);
    return text.empty() ? concat("system error ", fault) : text;
}

bool is_absence(DWORD fault) {
    // No file can have a name that Windows forbids.
    return fault == ERROR_FILE_NOT_FOUND || fault == ERROR_PATH_NOT_FOUND ||
           fault == ERROR_INVALID_NAME;
}

Error failure(std::string_view verb, std::string_view path, DWORD fault) {
    return {is_absence(fault) ? ErrorCode::not_found : ErrorCode::io,
            concat("cannot ", verb, ' ', path, ": ", reason(fault))};
}

} // namespace galley::windows
