// What all our calls into Windows share. Only its wide functions are called: the others take text
// in the user's code page, and ours is UTF-8.

#pragma once

#include <galley/core/result.h>

#include <memory>
#include <string>

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

namespace galley::windows {

/// A handle that closes itself.
using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

/// Lets others read, write, rename and delete a file while we have it open.
inline constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// What is not Unicode becomes U+FFFD.
[[nodiscard]] std::wstring to_utf16(std::string_view text);
[[nodiscard]] std::string to_utf8(std::wstring_view text);

/// `path` in full and behind `\\?\`, which lifts the limit of 260 characters whatever the game's
/// manifest and the machine's settings say. `verb` is for the error.
[[nodiscard]] Result<std::wstring> native_path(std::string_view verb, std::string_view path);

/// The system's words for `fault`, without a full stop.
[[nodiscard]] std::string reason(DWORD fault);

/// Whether `fault` says that there is no such file.
[[nodiscard]] bool is_absence(DWORD fault);

/// "cannot VERB PATH: reason".
[[nodiscard]] Error failure(std::string_view verb, std::string_view path,
                            DWORD fault = GetLastError());

} // namespace galley::windows
