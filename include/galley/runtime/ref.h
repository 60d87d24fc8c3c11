#pragma once

#include <galley/core/result.h>

#include <atomic>
#include <memory>

namespace galley {

namespace detail {

enum class LoadState : std::uint8_t { loading, ready, failed };

/// What a `Ref` sees of an asset. The other members are set before `state` says so.
struct LoadOutcome {
    std::atomic<LoadState> state = LoadState::loading;
    const void* asset = nullptr;
    Error error;
};

} // namespace detail

/// A counted reference to an asset, from `Registry::load`. While one lives, the asset stays in
/// memory with all that it needs. Any thread may copy, read and drop one, and it may outlive its
/// registry. It is loading, then ready or failed; a default or moved-from one is none of these.
template <class T>
class Ref {
public:
    /// Refers to nothing.
    Ref() = default;

    /// Whether a later `Registry::update` will make it ready or failed.
    [[nodiscard]] bool loading() const { return is(detail::LoadState::loading); }

    /// Whether the asset and all that it needs can be used.
    [[nodiscard]] bool ready() const { return is(detail::LoadState::ready); }

    /// Whether the asset, or one that it needs, could not be loaded.
    [[nodiscard]] bool failed() const { return is(detail::LoadState::failed); }

    /// Names the address and the cause. Needs `failed()`.
    [[nodiscard]] const Error& error() const {
        assert(failed());
        return outcome_->error;
    }

    /// The asset. Needs `ready()`. Keep the `Ref` and not what it gives: that is valid only until
    /// the next `Registry::update`, and while the `Ref` lives.
    const T& operator*() const {
        assert(ready());
        return *static_cast<const T*>(outcome_->asset);
    }

    /// See `operator*`.
    const T* operator->() const { return &**this; }

    /// Whether both share one asset.
    friend bool operator==(const Ref&, const Ref&) = default;

private:
    friend class Registry;

    explicit Ref(std::shared_ptr<const detail::LoadOutcome> outcome)
        : outcome_(std::move(outcome)) {}

    [[nodiscard]] bool is(detail::LoadState state) const {
        return outcome_ && outcome_->state.load(std::memory_order_acquire) == state;
    }

    std::shared_ptr<const detail::LoadOutcome> outcome_;
};

} // namespace galley
