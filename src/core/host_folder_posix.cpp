#include <galley_internal/core/host_folder.h>

#include <galley/core/text.h>

#include <filesystem>

namespace galley::host {
namespace {

namespace fs = std::filesystem;

Result<void> outcome(std::error_code fault, std::string_view verb, std::string_view path) {
    if (!fault) return {};
    return Error{fault == std::errc::no_such_file_or_directory ? ErrorCode::not_found
                                                               : ErrorCode::io,
                 concat("cannot ", verb, ' ', path, ": ", fault.message())};
}

} // namespace

Result<void> make_folders(const std::string& path) {
    std::error_code fault;
    fs::create_directories(path, fault);
    return outcome(fault, "make the folder", path);
}

Result<void> rename_file(const std::string& from, const std::string& to) {
    std::error_code fault;
    fs::rename(from, to, fault);
    return outcome(fault, "rename", concat(from, " to ", to));
}

Result<void> remove_file(const std::string& path) {
    std::error_code fault;
    fs::remove(path, fault);
    return outcome(fault, "remove", path);
}

Result<std::vector<std::string>> list_files(const std::string& folder) {
    std::vector<std::string> names;
    std::error_code fault;
    fs::directory_iterator entry(folder, fault);
    if (fault == std::errc::no_such_file_or_directory) return names;
    for (; !fault && entry != fs::directory_iterator(); entry.increment(fault)) {
        std::error_code gone_meanwhile;
        if (entry->is_regular_file(gone_meanwhile)) names.push_back(entry->path().filename());
    }
    GALLEY_TRY(outcome(fault, "list", folder));
    return names;
}

} // namespace galley::host
