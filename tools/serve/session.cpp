#include "serve/session.h"

#include <galley/core/text.h>
#include <galley_internal/core/uri.h>
#include <galley_internal/formats/catalog_view.h>
#include <galley_internal/formats/cooked_file.h>

namespace galley::serve {
namespace {

using protocol::Kind;
using protocol::Message;
using protocol::pack;
using protocol::unpack;

constexpr std::size_t piece_size = 256 << 10;
constexpr std::size_t most_previews = 1024;

/// Whatever the cause, so that it tells nothing of this machine.
Error not_here() {
    return {ErrorCode::not_found, "it has no such payload: the asset may have been cooked again"};
}

Result<std::unique_ptr<File>> open_payload(const Directory& tree, const protocol::Read& read) {
    GALLEY_TRY(AssetUri::parse(read.stored_as));
    GALLEY_LET(std::unique_ptr<File> file, tree.open(cooked_path(read.stored_as)));
    std::array<std::uint8_t, payload_offset> start = {};
    GALLEY_LET(const std::size_t count, file->read(0, start));
    GALLEY_LET(const CookedFile cooked, CookedFile::open(Bytes(start).first(count)));
    GALLEY_LET(const std::uint64_t size, file->size());
    if (cooked.header.hash != read.hash ||
        !fits(read.range.offset, read.range.size, size - payload_offset)) {
        return not_here();
    }
    return file;
}

/// A refusal leaves the connection open. An error that a member returns ends it.
class Session {
public:
    Session(protocol::Link& client, bool is_local, const Services& services)
        : client_(client), is_local_(is_local), services_(services),
          broadcast_(*services.broadcast) {}

    ~Session() {
        for (const auto& [name, assets] : previews_) broadcast_.withdraw(name, assets);
    }

    [[nodiscard]] Result<void> run() {
        const auto limit = is_local_ ? protocol::largest_message : protocol::largest_request;
        for (;;) {
            GALLEY_LET(Message message, client_.receive(limit));
            GALLEY_TRY(answer(std::move(message)));
        }
    }

private:
    Result<void> answer(Message message) {
        if (message.kind >= Kind::follow && !is_local_)
            return Error{ErrorCode::unsupported, "over the network it gives out only content"};
        switch (message.kind) {
        case Kind::read: return read(message);
        case Kind::want: return take_wishes(message);
        case Kind::subscribe: return subscribe(message);
        case Kind::follow: return stream(Audience::editor, {});
        case Kind::cook: return cook(message);
        case Kind::preview: return preview(std::move(message));
        case Kind::end_preview: return end_preview(message);
        default: return protocol::malformed();
        }
    }

    Result<void> read(const Message& message) {
        GALLEY_LET(const protocol::Read read, unpack<protocol::Read>(message.fields));
        const auto [offset, size] = read.range;
        const auto transient = is_local_ ? broadcast_.transient_payload(read.hash) : std::nullopt;
        if (transient && fits(offset, size, transient->bytes.size()))
            return client_.send(Kind::data, {}, transient->bytes.subspan(offset, size));

        const Result<std::unique_ptr<File>> file = open_payload(*services_.tree, read);
        if (!file) return client_.refuse(not_here());
        Buffer piece;
        std::uint64_t sent = 0;
        do {
            piece.resize(std::min<std::uint64_t>(piece_size, size - sent));
            const Result<std::size_t> count = (*file)->read(payload_offset + offset + sent, piece);
            if (!count || *count != piece.size()) return client_.refuse(not_here());
            GALLEY_TRY(client_.send(Kind::data, {}, piece));
            sent += piece.size();
        } while (sent < size);
        return {};
    }

    Result<void> take_wishes(const Message& message) {
        if (message.kind != Kind::want) return protocol::malformed();
        GALLEY_LET(const auto addresses, unpack<std::vector<std::string>>(message.fields));
        for (const std::string& address : addresses) {
            if (broadcast_.add_wish(address)) services_.on_wish(address);
        }
        return {};
    }

    Result<void> subscribe(const Message& message) {
        GALLEY_LET(const auto holding, unpack<protocol::Holding>(message.fields));
        return stream(is_local_ ? Audience::game : Audience::device, holding);
    }

    Result<void> stream(Audience audience, const protocol::Holding& holding) {
        GALLEY_LET(const Bell bell, Bell::make());
        Broadcast::Subscription subscription(broadcast_, audience, holding, bell);
        services_.on_visit(audience, true);
        const Result<void> end = relay(subscription, bell);
        services_.on_visit(audience, false);
        return end;
    }

    Result<void> relay(Broadcast::Subscription& subscription, const Bell& bell) {
        for (;;) {
            GALLEY_LET(std::vector<Notice> notices, subscription.take());
            for (const Notice& notice : std::exchange(notices, {}))
                GALLEY_TRY(client_.send(notice.kind, notice.fields.bytes, notice.payload.bytes));
            if (!SocketWait{.bell = &bell}.wait_for(client_.socket()).can_receive) continue;
            GALLEY_LET(const Message message, client_.receive(protocol::largest_request));
            GALLEY_TRY(take_wishes(message));
        }
    }

    void tell(const CookProgress& progress) {
        (void)client_.send(Kind::progress, pack(progress)); // if this fails, so will the answer
    }

    Result<void> cook(const Message& message) {
        GALLEY_LET(const CookOrder order, unpack<CookOrder>(message.fields));
        const Result<CookAnswer> answer =
            services_.cook(order, std::bind_front(&Session::tell, this));
        if (!answer) return client_.refuse(answer.error());
        return client_.send(Kind::answer, pack(*answer));
    }

    Result<void> preview(Message message) {
        GALLEY_LET(const PreviewOrder order, unpack<PreviewOrder>(message.fields));
        if (previews_.size() == most_previews && !previews_.contains(order.name)) {
            return client_.refuse(
                {ErrorCode::limit, concat("a client may keep ", most_previews, " previews")});
        }
        PreviewRequest request = {order.name, order.source, {}, order.settings};
        if (order.has_content) request.content = std::move(message.payload);
        Result<Preview> cooked = services_.preview(request, std::bind_front(&Session::tell, this));
        if (!cooked) return client_.refuse(cooked.error());

        const auto assets = std::make_shared<TransientAssets>(
            TransientAssets{share(std::move(cooked->catalog)), {}, cooked->diagnostics});
        GALLEY_LET(const CatalogView catalog, CatalogView::open(assets->catalog.bytes));
        for (auto& [address, payload] : cooked->payloads) {
            if (const std::optional<std::size_t> index = catalog.find(address))
                assets->payloads[catalog.entry(*index).hash] = share(std::move(payload));
        }
        broadcast_.show(order.name, assets);
        previews_[order.name] = assets;
        return client_.send(Kind::answer, pack(PreviewAnswer{cooked->address, cooked->diagnostics}),
                            assets->catalog.bytes);
    }

    Result<void> end_preview(const Message& message) {
        GALLEY_LET(const std::string name, unpack<std::string>(message.fields));
        if (const auto own = previews_.extract(name)) broadcast_.withdraw(name, own.mapped());
        return client_.send(Kind::answer, {});
    }

    protocol::Link& client_;
    const bool is_local_;
    const Services& services_;
    Broadcast& broadcast_;
    std::map<std::string, std::weak_ptr<const TransientAssets>> previews_;
};

} // namespace

void hold_session(protocol::Link& client, bool is_local, const Services& services) {
    const Result<void> end = Session(client, is_local, services).run();
    client.set_patience(std::chrono::milliseconds(0)); // a last word, if there is room for it
    if (!end && end.error().code != ErrorCode::io) (void)client.refuse(end.error());
}

} // namespace galley::serve
