#pragma once

#include <galley/core/result.h>

#include <string_view>

namespace galley {

/// Owns one of the operating system's handles to an open file.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int handle) : handle_(handle) {}
    Descriptor(Descriptor&& other) noexcept : handle_(std::exchange(other.handle_, -1)) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Descriptor();

    explicit operator bool() const { return handle_ >= 0; }
    [[nodiscard]] int get() const { return handle_; }

private:
    int handle_ = -1;
};

/// "cannot `verb` `path`: reason", for the system call that has just failed on this thread.
[[nodiscard]] Error system_error(std::string_view verb, std::string_view path);

} // namespace galley
