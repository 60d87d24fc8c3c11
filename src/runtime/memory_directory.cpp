#include <galley/runtime/vfs.h>

#include <galley/core/text.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace galley {
namespace {

/// A file's content. Readers share it, and a writer copies it first if one has taken it.
class Content {
public:
    [[nodiscard]] std::shared_ptr<const Buffer> take() {
        const std::lock_guard lock(mutex_);
        is_shared_ = true;
        return bytes_;
    }

    void append(Bytes more) {
        const std::lock_guard lock(mutex_);
        if (std::exchange(is_shared_, false)) bytes_ = std::make_shared<Buffer>(*bytes_);
        bytes_->insert(bytes_->end(), more.begin(), more.end());
    }

private:
    std::mutex mutex_;
    std::shared_ptr<Buffer> bytes_ = std::make_shared<Buffer>();
    bool is_shared_ = false;
};

class MemoryFile final : public File {
public:
    explicit MemoryFile(std::shared_ptr<const Buffer> bytes) : bytes_(std::move(bytes)) {}

    [[nodiscard]] Result<std::uint64_t> size() const override { return bytes_->size(); }

    [[nodiscard]] Result<std::size_t> read(std::uint64_t offset,
                                           std::span<std::uint8_t> into) const override {
        if (offset >= bytes_->size()) return std::size_t{0};
        const Bytes rest = Bytes(*bytes_).subspan(static_cast<std::size_t>(offset));
        const std::size_t count = std::min(rest.size(), into.size());
        std::copy_n(rest.begin(), count, into.begin());
        return count;
    }

    [[nodiscard]] std::optional<SharedBytes> map() const override {
        return SharedBytes{*bytes_, bytes_};
    }

private:
    std::shared_ptr<const Buffer> bytes_;
};

class MemoryWriter final : public FileWriter {
public:
    explicit MemoryWriter(std::shared_ptr<Content> content) : content_(std::move(content)) {}

    [[nodiscard]] Result<void> append(Bytes bytes) override {
        content_->append(bytes);
        return {};
    }

    [[nodiscard]] Result<void> sync() override { return {}; }

private:
    std::shared_ptr<Content> content_;
};

Error absent(std::string_view verb, std::string_view path) {
    return {ErrorCode::not_found, concat("cannot ", verb, ' ', path, ": no such file in memory")};
}

class MemoryDirectory final : public WritableDirectory {
public:
    [[nodiscard]] Result<std::unique_ptr<File>> open(std::string_view path) const override {
        const std::lock_guard lock(mutex_);
        const auto found = files_.find(path);
        if (found == files_.end()) return absent("read", path);
        return std::make_unique<MemoryFile>(found->second->take());
    }

    [[nodiscard]] Result<std::unique_ptr<FileWriter>> write(std::string_view path,
                                                            Existing existing) override {
        const std::lock_guard lock(mutex_);
        std::shared_ptr<Content>& content = files_[std::string(path)];
        if (!content || existing == Existing::drop) content = std::make_shared<Content>();
        return std::make_unique<MemoryWriter>(content);
    }

    [[nodiscard]] Result<void> rename(std::string_view from, std::string_view to) override {
        const std::lock_guard lock(mutex_);
        const auto found = files_.find(from);
        if (found == files_.end()) return absent("rename", from);
        files_[std::string(to)] = std::move(files_.extract(found).mapped());
        return {};
    }

    [[nodiscard]] Result<void> remove(std::string_view path) override {
        const std::lock_guard lock(mutex_);
        files_.erase(std::string(path));
        return {};
    }

    [[nodiscard]] Result<std::vector<std::string>> list(std::string_view folder) const override {
        const std::string prefix = folder.empty() ? "" : concat(folder, '/');
        std::vector<std::string> names;
        const std::lock_guard lock(mutex_);
        for (auto file = files_.lower_bound(prefix);
             file != files_.end() && file->first.starts_with(prefix); ++file) {
            if (file->first.find('/', prefix.size()) == std::string::npos)
                names.push_back(file->first.substr(prefix.size()));
        }
        return names;
    }

private:
    mutable std::mutex mutex_;
    std::map<std::string, std::shared_ptr<Content>, std::less<>> files_;
};

} // namespace

std::shared_ptr<WritableDirectory> memory_directory() {
    return std::make_shared<MemoryDirectory>();
}

} // namespace galley
