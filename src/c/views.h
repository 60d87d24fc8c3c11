// The shape that all accessors share: check the handle and the place for the result, then ask the
// C++ view.

#pragma once

#include "c/arguments.h"

#include <functional>

namespace galley {
class SceneView;
}

namespace galley::c {

/// Sets `view` to what `asset` shows, or tells why it shows no `View`. That is a type of assets.h,
/// or `SceneView` for both levels and prefabs.
template <class View>
[[nodiscard]] GalleyStatus find_view(const GalleyAsset* asset, const View*& view);
template <>
GalleyStatus find_view(const GalleyAsset* asset, const SceneView*& view);

/// Puts `make(view)` into `out`.
template <class View, class Out, class Make>
GalleyStatus ask(const GalleyAsset* asset, Out* out, std::uint32_t size, Make make) {
    if (!clear(out, size)) return GALLEY_ERROR_ARGUMENT;
    const View* view = nullptr;
    GALLEY_C_TRY(find_view(asset, view));
    return put<Out>(make(*view), out, size);
}

/// The same where `make` gives an optional, and `if_none` stands for nothing.
template <class View, class Out, class Make>
GalleyStatus ask_or(GalleyStatus if_none, const GalleyAsset* asset, Out* out, std::uint32_t size,
                    Make make) {
    if (!clear(out, size)) return GALLEY_ERROR_ARGUMENT;
    const View* view = nullptr;
    GALLEY_C_TRY(find_view(asset, view));
    const std::optional<Out> found = make(*view);
    return found ? put(*found, out, size) : if_none;
}

/// The same where `make` needs `index` to be below `count(view)`.
template <class View, class Count, class Out, class Make>
GalleyStatus ask_at(const GalleyAsset* asset, std::uint32_t index, Count count, Out* out,
                    std::uint32_t size, Make make) {
    return ask_or<View>(GALLEY_ERROR_OUT_OF_RANGE, asset, out, size, [&](const View& view) {
        return index < std::invoke(count, view) ? std::optional<Out>(make(view)) : std::nullopt;
    });
}

/// Puts `convert` of what `find(view, name)` gives into `out`.
template <class View, class Find, class Out, class Convert>
GalleyStatus ask_named(const GalleyAsset* asset, GalleyText name, Find find, Out* out,
                       std::uint32_t size, Convert convert) {
    const std::optional<std::string_view> text = from_c(name);
    const GalleyStatus if_none = text ? GALLEY_ERROR_NOT_FOUND : GALLEY_ERROR_ARGUMENT;
    return ask_or<View>(if_none, asset, out, size, [&](const View& view) {
        const auto found = text ? std::invoke(find, view, *text) : std::nullopt;
        return found ? std::optional<Out>(convert(*found)) : std::nullopt;
    });
}

/// As `ask`, where `make` takes the head of a `View` too.
template <class View, class Head, class Out, class Make>
GalleyStatus ask_either(const GalleyAsset* asset, Out* out, std::uint32_t size, Make make) {
    const GalleyStatus as_whole = ask<View>(asset, out, size, make);
    return as_whole == GALLEY_ERROR_WRONG_TYPE ? ask<Head>(asset, out, size, make) : as_whole;
}

} // namespace galley::c
