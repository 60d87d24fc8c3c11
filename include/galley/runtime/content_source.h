// Where a registry gets its assets: a loose tree, a pack, or a cook server. A game needs this
// header only to add a source of its own.

#pragma once

#include <galley/core/byte_range.h>
#include <galley/core/shared_bytes.h>
#include <galley/formats/catalog.h>
#include <galley/runtime/hooks.h>

namespace galley {

/// Bytes that a source has read. A move keeps them where they are.
class Payload {
public:
    /// No bytes.
    Payload() = default;

    /// Bytes that the source has mapped. They are valid while it lives.
    explicit Payload(Bytes mapped) : bytes_(mapped) {}

    /// `size` bytes for the source to fill. `allocator` must outlive them.
    [[nodiscard]] static Result<Payload> allocate(Allocator& allocator, std::uint64_t size);

    Payload(Payload&& other) noexcept { swap(other); }
    Payload& operator=(Payload other) noexcept {
        swap(other);
        return *this;
    }
    ~Payload() {
        if (allocator_ != nullptr) allocator_->deallocate(block_.data(), block_.size());
    }

    /// What was read.
    [[nodiscard]] Bytes bytes() const { return bytes_; }

    /// All that was allocated; empty for mapped bytes.
    [[nodiscard]] std::span<std::uint8_t> block() const { return block_; }

    /// Makes `bytes()` a part of what it was, for a source that had to read more than was asked
    /// for.
    void narrow(std::size_t offset, std::size_t size) { bytes_ = bytes_.subspan(offset, size); }

private:
    void swap(Payload& other) noexcept {
        std::swap(bytes_, other.bytes_);
        std::swap(block_, other.block_);
        std::swap(allocator_, other.allocator_);
    }

    Bytes bytes_;
    std::span<std::uint8_t> block_;
    Allocator* allocator_ = nullptr;
};

/// A catalog that never changes, and the payloads that it lists. Any thread may call.
class ContentSource {
public:
    virtual ~ContentSource() = default;

    /// Valid while the source lives.
    [[nodiscard]] virtual const CatalogReader& catalog() const = 0;

    /// The bytes that `entry`, of this catalog, stands for, or an error: never others. `range` lies
    /// within the payload. If its offset is a multiple of 16, so is the bytes' place in memory.
    [[nodiscard]] virtual Result<Payload> read(const CatalogEntry& entry, ByteRange range,
                                               Allocator& allocator) const = 0;

    /// Whether `read` would now have to download first. The registry then keeps it from holding up
    /// other loads.
    [[nodiscard]] virtual bool is_far(const CatalogEntry& /*entry*/) const { return false; }

    /// Makes each `read` that is waiting for a network return `cancelled` soon.
    virtual void interrupt() const {}
};

/// What a cook had to say about an asset.
struct AssetDiagnostic {
    std::string address; ///< empty if it is about none in particular
    Diagnostic diagnostic;

    friend bool operator==(const AssetDiagnostic&, const AssetDiagnostic&) = default;
};

/// What one cook has changed. A registry swaps all of it at once.
struct ContentChange {
    /// The entries that are new or different, or null if there are none. An edge or a `stored_as`
    /// may lead to an entry that is unchanged, and so not in here.
    std::shared_ptr<const ContentSource> source;

    /// Whether `source` has every entry instead, and replaces all that came before it.
    bool is_whole = false;

    /// Addresses that were deleted, or have failed to cook.
    std::vector<std::string> removed;

    std::vector<AssetDiagnostic> diagnostics;
};

/// Tells a registry of changes to its content. Called only on the thread that uses the registry,
/// and never blocks.
class ChangeFeed {
public:
    virtual ~ChangeFeed() = default;

    /// Comes first, with the source that the registry was opened on.
    virtual void start(std::shared_ptr<const ContentSource> base) = 0;

    /// The oldest change that has not been taken. Allocates nothing if there is none.
    [[nodiscard]] virtual std::optional<ContentChange> take() = 0;

    /// The game has asked for `address`, or for something that needs it. It need not exist.
    virtual void note_request(std::string_view address) = 0;
};

} // namespace galley
