#pragma once

#include "processors/model_export/model_export.h"

#include <galley/core/text.h>

namespace galley {

/// A cooked asset with the bytes that its view points into.
template <class View>
struct Opened {
    Buffer payload;
    View view;
};

/// The asset at `address`, which an error names.
template <class View>
[[nodiscard]] Result<Opened<View>> open_at(PayloadAt payload_at, std::string_view address) {
    const auto unusable = [&](const Error& error) {
        return Error{error.code, concat("the export needs ", address, ": ", error.message)};
    };
    Result<Buffer> payload = payload_at(address);
    if (!payload) return unusable(payload.error());
    const Result<View> view = View::open(*payload);
    if (!view) return unusable(view.error());
    return Opened<View>{std::move(*payload), *view};
}

} // namespace galley
