// What a registry keeps of an asset. A `HeldAsset` is the identity that Refs point to. Its content
// is a `Version`: it shows one, and may have a next one on its way. A first load and a reload
// differ only in whether there is one to show meanwhile.
//
// All of this belongs to the registry's thread, except where a comment says otherwise.

#pragma once

#include <galley/runtime/registry.h>

namespace galley {

class HeldAssets;
struct HeldAsset;
struct Version;

/// A version needs an asset. The links to one asset form a list.
struct Link {
    Version* from;
    HeldAsset* to;
    Link* next;
    Link** previous;
};

/// Why a version is not shown.
struct Failure {
    std::string culprit; ///< the address of what it needs; empty if the fault is its own
    Error cause;
    Error shown = {}; ///< with the addresses in it
};

/// One state of an asset's content. What its loader makes lies right after it.
struct alignas(16) Version {
    enum class Stage : std::uint8_t {
        unread,
        asked, ///< for reading
        read,  ///< or it has nothing to read; it waits for what it needs
        failed,
        shown,
    };

    HeldAsset* asset = nullptr; ///< null once it is discarded
    const AnyLoader* loader = nullptr;
    std::shared_ptr<const ContentSource> source;
    ByteRange range;
    std::uint64_t place = 0;    ///< reads go in this order
    std::uint64_t shown_at = 0; ///< a mark, so later ones are greater

    // While it is `asked`, these and `decoded` belong to the thread that has set `claimed`.
    Payload payload;
    std::unique_ptr<Failure> failure;

    // See load_groups.h.
    Version* leader = nullptr;
    Version* next_member = nullptr;
    Version* peer = nullptr;

    Link* first_link = nullptr;
    std::uint32_t link_count = 0;
    std::uint32_t index = 0;   ///< in the catalog of `source`
    std::uint32_t tickets = 0; ///< that point to it, and keep its memory from being reused
    std::uint32_t awaited = 0; ///< of a leader: the reads and links that its group waits for
    std::uint32_t depth = 0;   ///< while groups are formed

    std::atomic<Priority> priority = Priority::normal;
    std::atomic<bool> claimed = false;
    Stage stage = Stage::unread;
    bool is_alias = false; ///< it shows what its one link leads to
    bool is_far = false;
    bool hurried = false;  ///< it makes do with old versions, and waits for no reload
    bool charged = false;  ///< `range.size` counts as used memory
    bool leaving = false;  ///< and will be given back without the game's doing
    bool reranked = false; ///< it has another priority, and is yet to be asked for again
    bool decoded = false;
    bool uploaded = false;

    [[nodiscard]] std::span<Link> links() const { return {first_link, link_count}; }
    [[nodiscard]] void* object() { return this + 1; }
    [[nodiscard]] bool is_pending() const { return stage < Stage::failed; }
    [[nodiscard]] Result<CatalogRecord> record() const { return source->catalog().record(index); }

    /// What its loader is given. `entry` is that of `record`.
    [[nodiscard]] AssetBytes bytes_of(const CatalogEntry& entry) const {
        return {entry.address, payload.bytes(), entry.size, entry.type};
    }

    void fail(Error cause) { failure = std::make_unique<Failure>(Failure{{}, std::move(cause)}); }
};

/// An address as one loader sees it. The address lies right after it.
struct HeldAsset : detail::RefTarget {
    /// In `refs`: its last Ref has gone, and the registry has yet to hear of it.
    static constexpr std::uint32_t released = 1;

    bool is_listed = true; ///< otherwise no look-up finds it, and no change touches it
    bool is_suspect = false;
    bool is_freed = false;
    bool has_failed = false;
    std::uint32_t address_size = 0;
    std::uint32_t key = 0;
    std::uint64_t mark = 0; ///< of the last walk that came by

    HeldAssets* owner = nullptr;
    const AnyLoader* loader = nullptr;
    Version* current = nullptr;
    Version* next = nullptr; ///< pending or failed
    Link* dependants = nullptr;
    HeldAsset* next_released = nullptr; ///< set by the thread that sets `released`

    [[nodiscard]] std::string_view address() const {
        return {reinterpret_cast<const char*>(this + 1), address_size};
    }

    /// The next version, unless that has failed.
    [[nodiscard]] Version* pending() const { return next && next->is_pending() ? next : nullptr; }

    /// The version that has its bytes: `current`, unless that is an alias. It must be ready.
    [[nodiscard]] Version& content() const {
        Version* version = current;
        while (version->is_alias) version = version->first_link->to->current;
        return *version;
    }
};

} // namespace galley
