// A patch taken apart, so that what its frames hold can be changed behind their checksums.

#pragma once

#include <galley_internal/formats/bundle.h>
#include <galley_internal/formats/patch.h>

namespace galley {

struct UnsealedPatch {
    PatchHeader header;
    std::vector<Buffer> frames = {}; ///< uncompressed; the empty one at the end included

    [[nodiscard]] static Result<UnsealedPatch> open(Bytes file) {
        ByteReader in(file);
        UnsealedPatch patch;
        GALLEY_LET(patch.header, PatchHeader::open(in.raw(PatchHeader::stored_size)));
        BlockDecoder decoder;
        while (!in.rest().empty()) {
            const auto frame = in.value<PatchFrame>();
            if (frame.size > patch_frame_limit) return damaged_patch("a frame is too large");
            const Codec codec = frame.stored_size < frame.size ? Codec::zstd : Codec::none;
            Buffer& bytes = patch.frames.emplace_back(frame.size);
            if (frame.size > 0) GALLEY_TRY(decoder.decode(codec, in.raw(frame.stored_size), bytes));
        }
        return patch;
    }

    /// The file, with plain frames.
    [[nodiscard]] Buffer seal() const {
        Buffer file = header.encode();
        for (const Buffer& frame : frames)
            ByteWriter(file).raw(PatchFrame::encode(frame, frame.size(), file.size()));
        return file;
    }
};

} // namespace galley
