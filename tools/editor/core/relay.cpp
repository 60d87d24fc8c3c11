#include "editor/core/relay.h"

#include <galley/runtime/content.h>
#include <galley/runtime/reload.h>
#include <galley_internal/formats/catalog_writer.h>

namespace galley::editor {
namespace {

Result<std::shared_ptr<const ContentSource>> open_in(std::shared_ptr<const Directory> directory) {
    Vfs vfs;
    vfs.mount("/content", std::move(directory));
    return open_content(vfs, "/content");
}

Result<std::shared_ptr<const ContentSource>> no_content() {
    const std::shared_ptr<WritableDirectory> directory = memory_directory();
    GALLEY_LET(const Buffer catalog, CatalogWriter().finish_file());
    GALLEY_TRY(directory->replace(catalog_file_name, catalog));
    return open_in(directory);
}

/// The registry reads what is far on threads of its own, which wake nobody. The server is near.
class NearSource final : public ContentSource {
public:
    explicit NearSource(std::shared_ptr<const ContentSource> source) : source_(std::move(source)) {}

    [[nodiscard]] const CatalogReader& catalog() const override { return source_->catalog(); }
    [[nodiscard]] Result<Payload> read(const CatalogEntry& entry, ByteRange range,
                                       Allocator& allocator) const override {
        return source_->read(entry, range, allocator);
    }
    void interrupt() const override { source_->interrupt(); }

private:
    std::shared_ptr<const ContentSource> source_;
};

} // namespace

Result<std::shared_ptr<const ContentSource>> open_tree(const std::string& folder) {
    return open_in(host_directory(folder));
}

class Relay::Feed final : public ChangeFeed {
public:
    explicit Feed(Relay& relay) : relay_(relay) {}

    void start(std::shared_ptr<const ContentSource> base) override {
        relay_.server_->start(std::move(base));
    }
    [[nodiscard]] std::optional<ContentChange> take() override {
        const std::scoped_lock lock(relay_.mutex_);
        if (relay_.arrived_.empty()) return std::nullopt;
        ContentChange change = std::move(relay_.arrived_.front());
        relay_.arrived_.pop_front();
        return change;
    }
    void note_request(std::string_view address) override {
        const std::scoped_lock lock(relay_.mutex_);
        relay_.server_->note_request(address);
    }

private:
    Relay& relay_;
};

Relay::Relay(std::string cooked_folder, std::function<void(const ContentChange&)> on_change,
             std::function<void()> wake)
    : cooked_folder_(std::move(cooked_folder)), on_change_(std::move(on_change)),
      wake_(std::move(wake)), server_(cook_server_changes(cooked_folder_)) {}

Result<Registry> Relay::open_registry() {
    if (!server_) return Error{ErrorCode::unsupported, "the editor needs GALLEY_RELOAD"};
    Result<std::shared_ptr<const ContentSource>> base = open_tree(cooked_folder_);
    if (!base) base = no_content();
    if (!base) return base.error();
    on_change_({.source = *base, .is_whole = true});
    return Registry::open(
        *base, {.executor = this, .lenient = true, .changes = std::make_unique<Feed>(*this)});
}

std::uint64_t Relay::pump() {
    const std::scoped_lock lock(mutex_);
    while (std::optional<ContentChange> change = server_->take()) {
        on_change_(*change);
        if (change->source) change->source = std::make_shared<NearSource>(change->source);
        arrived_.push_back(*std::move(change));
        ++count_;
        wake_();
    }
    return count_;
}

void Relay::run(void (*work)(void*), void* data) {
    loads_.add([this, work, data] {
        work(data);
        wake_();
    });
}

} // namespace galley::editor
