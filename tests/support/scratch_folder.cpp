#include "support/scratch_folder.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <filesystem>
#include <fstream>
#include <random>

namespace galley {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() {
    const fs::path parent = fs::canonical(fs::temp_directory_path());
    std::random_device random;
    do {
        root_ = (parent / concat("galley-test-", random())).generic_string();
    } while (!fs::create_directory(root_));
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

std::string ScratchFolder::path(std::string_view relative) const {
    return relative.empty() ? root_ : concat(root_, '/', relative);
}

void ScratchFolder::write(std::string_view relative, Bytes bytes) const {
    write(relative, text_of(bytes));
}

void ScratchFolder::write(std::string_view relative, std::string_view text) const {
    const fs::path file = path(relative);
    fs::create_directories(file.parent_path());
    if (!(std::ofstream(file, std::ios::binary) << text << std::flush)) {
        throw std::runtime_error(concat("cannot write ", file.string()));
    }
}

void ScratchFolder::move(std::string_view from, std::string_view to) const {
    fs::create_directories(fs::path(path(to)).parent_path());
    fs::rename(path(from), path(to));
}

void ScratchFolder::remove(std::string_view relative) const {
    fs::remove_all(path(relative));
}

std::string ScratchFolder::read(std::string_view relative) const {
    const Result<Buffer> bytes = read_file(path(relative));
    if (!bytes) throw std::runtime_error(bytes.error().message);
    return std::string(text_of(*bytes));
}

bool ScratchFolder::exists(std::string_view relative) const {
    return fs::exists(path(relative));
}

std::map<std::string, std::string> ScratchFolder::tree(std::string_view relative) const {
    std::map<std::string, std::string> files;
    if (!exists(relative)) return files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path(relative))) {
        if (!entry.is_regular_file()) continue;
        const std::string name = entry.path().generic_string();
        files[name.substr(path(relative).size() + 1)] = read(name.substr(root_.size() + 1));
    }
    return files;
}

} // namespace galley
