#include <galley_internal/core/file.h>

#include <galley_internal/core/host_file.h>

namespace galley {

Result<Buffer> read_file(const std::string& path) {
    GALLEY_LET(const HostFile file, HostFile::open(path));
    GALLEY_LET(const std::uint64_t size, file.size());
    Buffer bytes(static_cast<std::size_t>(size));
    GALLEY_LET(const std::size_t count, file.read(0, bytes));
    bytes.resize(count);
    return bytes;
}

} // namespace galley
