#pragma once

#include <galley/runtime/content_source.h>
#include <galley/runtime/vfs.h>
#include <galley_internal/formats/patch_plan.h>

namespace galley {

/// A packed build whose local payloads can be read. Any thread may call.
struct OpenedBuild {
    std::string name; ///< for messages
    PackedBuild build;
    std::shared_ptr<const ContentSource> source;

    /// The pack at the top of `directory`. Its remote bundles need not be there.
    [[nodiscard]] static Result<OpenedBuild> open(std::shared_ptr<const Directory> directory,
                                                  std::string name);

    /// `range` of the payload of the entry at `index`. A missing bundle is damage: `invalid`.
    [[nodiscard]] Result<Payload> read(std::size_t index, ByteRange range) const;
};

} // namespace galley
