#include <galley/runtime/vfs.h>

#include <galley/core/text.h>
#include <galley_internal/core/host_file.h>

#include <algorithm>
#include <filesystem>

namespace galley {
namespace {

namespace fs = std::filesystem;

fs::path native(std::string_view path) {
    return std::u8string(path.begin(), path.end());
}

Result<void> outcome(std::error_code fault, std::string_view verb, std::string_view path) {
    if (!fault) return {};
    return Error{fault == std::errc::no_such_file_or_directory ? ErrorCode::not_found
                                                               : ErrorCode::io,
                 concat("cannot ", verb, ' ', path, ": ", fault.message())};
}

class OpenHostFile final : public File, public FileWriter {
public:
    explicit OpenHostFile(HostFile file) : file_(std::move(file)) {}

    [[nodiscard]] Result<std::uint64_t> size() const override { return file_.size(); }

    [[nodiscard]] Result<std::size_t> read(std::uint64_t offset,
                                           std::span<std::uint8_t> into) const override {
        return file_.read(offset, into);
    }

    [[nodiscard]] std::optional<SharedBytes> map() const override {
        Result<SharedBytes> mapped = file_.map();
        return mapped ? std::optional(*std::move(mapped)) : std::nullopt;
    }

    [[nodiscard]] Result<void> append(Bytes bytes) override { return file_.append(bytes); }
    [[nodiscard]] Result<void> sync() override { return file_.sync(); }

private:
    HostFile file_;
};

class HostDirectory final : public WritableDirectory {
public:
    explicit HostDirectory(std::string path) : prefix_(path.empty() ? "." : std::move(path)) {
        if (!prefix_.ends_with('/')) prefix_ += '/';
    }

    [[nodiscard]] Result<std::unique_ptr<File>> open(std::string_view path) const override {
        GALLEY_LET(HostFile file, HostFile::open(whole(path)));
        return std::make_unique<OpenHostFile>(std::move(file));
    }

    [[nodiscard]] Result<std::unique_ptr<FileWriter>> write(std::string_view path,
                                                            Existing existing) override {
        const std::string target = whole(path);
        std::error_code fault;
        fs::create_directories(native(target).parent_path(), fault);
        GALLEY_TRY(outcome(fault, "make the folder of", target));
        // Shortening the old file would pull it from under those who have it open or mapped.
        if (existing == Existing::drop) GALLEY_TRY(remove(path));
        GALLEY_LET(HostFile file, HostFile::open(target, HostFile::Mode::append));
        return std::make_unique<OpenHostFile>(std::move(file));
    }

    [[nodiscard]] Result<void> rename(std::string_view from, std::string_view to) override {
        std::error_code fault;
        fs::rename(native(whole(from)), native(whole(to)), fault);
        return outcome(fault, "rename", concat(whole(from), " to ", to));
    }

    [[nodiscard]] Result<void> remove(std::string_view path) override {
        std::error_code fault;
        fs::remove(native(whole(path)), fault);
        return outcome(fault, "remove", whole(path));
    }

    [[nodiscard]] Result<std::vector<std::string>> list(std::string_view folder) const override {
        std::vector<std::string> names;
        std::error_code fault;
        fs::directory_iterator entry(native(whole(folder)), fault);
        if (fault == std::errc::no_such_file_or_directory) return names;
        for (; !fault && entry != fs::directory_iterator(); entry.increment(fault)) {
            std::error_code gone_meanwhile;
            if (!entry->is_regular_file(gone_meanwhile)) continue;
            const std::u8string name = entry->path().filename().u8string();
            names.emplace_back(name.begin(), name.end());
        }
        GALLEY_TRY(outcome(fault, "list", whole(folder)));
        std::sort(names.begin(), names.end());
        return names;
    }

private:
    [[nodiscard]] std::string whole(std::string_view path) const { return concat(prefix_, path); }

    std::string prefix_;
};

} // namespace

std::shared_ptr<WritableDirectory> host_directory(std::string path) {
    return std::make_shared<HostDirectory>(std::move(path));
}

} // namespace galley
