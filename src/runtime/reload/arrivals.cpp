#include "runtime/reload/arrivals.h"

#include "runtime/loose_source.h"

#include <galley_internal/formats/catalog_view.h>

namespace galley::reload {
namespace {

/// A catalog whose payloads the server gives out.
class ServedSource final : public ContentSource {
public:
    ServedSource(std::shared_ptr<Connections> server, OpenCatalog catalog)
        : server_(std::move(server)), catalog_(std::move(catalog)) {}

    [[nodiscard]] const CatalogReader& catalog() const override { return catalog_.reader; }

    [[nodiscard]] Result<Payload> read(const CatalogEntry& entry, ByteRange range,
                                       Allocator& allocator) const override {
        GALLEY_LET(Payload payload, Payload::allocate(allocator, range.size));
        GALLEY_TRY(
            server_->fetch({std::string(entry.stored_as), entry.hash, range}, payload.block()));
        if (range.size == entry.size && sha256(payload.bytes()) != entry.hash)
            return server_->route().blame({ErrorCode::invalid, "the payload arrived damaged"});
        return payload;
    }

    [[nodiscard]] bool is_far(const CatalogEntry& /*entry*/) const override { return true; }

    void interrupt() const override { server_->interrupt(); }

private:
    std::shared_ptr<Connections> server_;
    OpenCatalog catalog_;
};

} // namespace

Result<ContentChange> receive_change(protocol::Link& server, const Origins& origins) {
    GALLEY_LET(protocol::Message message, server.expect(protocol::Kind::change));
    GALLEY_LET(protocol::Change told, protocol::unpack<protocol::Change>(message.fields));
    ContentChange change = {.is_whole = told.is_whole,
                            .removed = std::move(told.removed),
                            .diagnostics = std::move(told.diagnostics)};
    if (message.payload.empty() && !told.is_whole) return change;

    SharedBytes file = share(std::move(message.payload));
    GALLEY_LET(const CatalogView checked, CatalogView::open(file.bytes));
    OpenCatalog catalog = {std::move(file), checked.reader()};
    if (origins.tree && !told.is_preview) {
        // What a change brings is hashed, but a whole catalog must not slow every later load.
        change.source =
            std::make_shared<LooseSource>(origins.tree, std::move(catalog), !told.is_whole);
    } else {
        change.source = std::make_shared<ServedSource>(origins.server, std::move(catalog));
    }
    return change;
}

} // namespace galley::reload
