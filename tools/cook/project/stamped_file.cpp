#include "cook/project/stamped_file.h"

#include "cook/project/source_reading.h"
#include "os/system.h"

#include <thread>

namespace galley {

FileStamp stamp_of(const std::string& path) {
    const Result<FileStatus> status = file_status(path);
    return status && status->kind == FileKind::file ? status->stamp : FileStamp();
}

StampedFile StampedFile::settled(std::string path) {
    constexpr int most_pauses = 250; // a file from the future never settles
    for (int pauses = 0;; ++pauses) {
        const FileStamp stamp = stamp_of(path);
        if (is_settled(stamp, wall_clock()) || pauses == most_pauses)
            return {std::move(path), stamp};
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

} // namespace galley
