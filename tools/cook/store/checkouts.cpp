#include "cook/store/checkouts.h"

#include "os/folder.h"
#include "os/path.h"

#include <galley/core/hash.h>
#include <galley_internal/core/file.h>

namespace galley {
namespace {

std::string notes_folder(const std::string& cache_folder) {
    return join_path(cache_folder, "checkouts");
}

std::string note_file(const std::string& cache_folder, Bytes note) {
    return join_path(notes_folder(cache_folder), sha256(note).hex().substr(0, 32));
}

} // namespace

void note_checkout(const std::string& cache_folder, const std::string& state_folder) {
    // A cache inside a checkout belongs to whichever copy of that checkout it is in.
    const std::string path = path_below(state_folder, cache_folder)
                                 ? relative_path(cache_folder, state_folder)
                                 : state_folder;
    const std::string file = note_file(cache_folder, bytes_of(path));
    if (const Result<Buffer> old = read_file(file); old && text_of(*old) == path) return;
    if (create_folders(notes_folder(cache_folder))) (void)replace_file(file, bytes_of(path));
}

std::vector<std::string> living_checkouts(const std::string& cache_folder) {
    std::vector<std::string> folders;
    for (const std::string& file : paths_in(notes_folder(cache_folder))) {
        const Result<Buffer> note = read_file(file);
        if (!note || note_file(cache_folder, *note) != file) continue; // damaged, or not ours
        std::string folder = normal_path(join_path(cache_folder, text_of(*note)));
        if (const Result<FileStatus> status = file_status(folder)) {
            folders.push_back(std::move(folder));
        } else if (status.error().code == ErrorCode::not_found) {
            (void)remove_file(file);
        }
    }
    return folders;
}

} // namespace galley
