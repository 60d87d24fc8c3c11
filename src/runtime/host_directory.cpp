#include <galley/runtime/vfs.h>

#include <galley/core/text.h>
#include <galley_internal/core/host_file.h>
#include <galley_internal/core/host_folder.h>

#include <algorithm>

namespace galley {
namespace {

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
        GALLEY_TRY(host::make_folders(target.substr(0, target.rfind('/') + 1)));
        // Shortening the old file would pull it from under those who have it open or mapped.
        if (existing == Existing::drop) GALLEY_TRY(remove(path));
        GALLEY_LET(HostFile file, HostFile::open(target, HostFile::Mode::append));
        return std::make_unique<OpenHostFile>(std::move(file));
    }

    [[nodiscard]] Result<void> rename(std::string_view from, std::string_view to) override {
        return host::rename_file(whole(from), whole(to));
    }

    [[nodiscard]] Result<void> remove(std::string_view path) override {
        return host::remove_file(whole(path));
    }

    [[nodiscard]] Result<std::vector<std::string>> list(std::string_view folder) const override {
        GALLEY_LET(std::vector<std::string> names, host::list_files(whole(folder)));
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
