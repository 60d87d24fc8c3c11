// OpenGL 3.3 and GLFW. Linux's libGL exports every function; elsewhere, an engine has a loader.

#pragma once

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>

#include <cstddef>

/// OpenGL takes an offset into a buffer as a pointer.
inline const void* as_pointer(std::size_t offset) {
    return reinterpret_cast<const void*>(offset); // NOLINT(performance-no-int-to-ptr)
}
