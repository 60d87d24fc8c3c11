// libjpeg paints over damage with grey and calls it a warning. Here every warning that is about the
// pixels is an error. Its integer transform and upsampling give the same bytes on every CPU.

#include <galley/core/text.h>

#include "processors/texture/images/jpeg_file.h"

#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>

// Its codes come out wrong if it is included first.
#include <jerror.h>

namespace galley {
namespace {

/// Real files have about ten. Each one costs a pass over the image, however few bytes it takes.
constexpr int most_scans = 256;

/// A turned image is written this many rows at a time, so that each cache line is filled at once.
constexpr std::uint32_t batch_rows = 16;

Error truncated() {
    return {ErrorCode::invalid, "the JPEG image is truncated"};
}

/// libjpeg's state. It reports an error by a call that must not return, which `attempt` catches.
class Decompressor {
public:
    Decompressor() {
        state.err = jpeg_std_error(&errors_);
        state.client_data = this;
        errors_.error_exit = give_up;
        errors_.emit_message = [](j_common_ptr common, int level) {
            if (level < 0 && !owner_of(common).warning_is_harmless()) give_up(common);
        };
        progress_.progress_monitor = [](j_common_ptr common) {
            if (owner_of(common).state.input_scan_number > most_scans) give_up(common);
        };
    }
    Decompressor(const Decompressor&) = delete;
    Decompressor& operator=(const Decompressor&) = delete;
    ~Decompressor() { jpeg_destroy_decompress(&state); }

    /// Runs `calls`, which may own nothing that has a destructor.
    template <class Calls>
    Result<void> attempt(Calls calls) {
        if (setjmp(way_out_) != 0) return failure();
        calls();
        return {};
    }

    /// Reads up to the first scan.
    Result<void> open(Bytes file) {
        file_ = file;
        GALLEY_TRY(attempt([&] {
            jpeg_create_decompress(&state);
            state.progress = &progress_;
            jpeg_mem_src(&state, file.data(), static_cast<unsigned long>(file.size()));
            jpeg_read_header(&state, TRUE);
        }));
        // A file that is cut short shows by its missing end, before it has cost any memory.
        const Bytes scans = file.last(state.src->bytes_in_buffer);
        if (text_of(scans).rfind("\xFF\xD9") == std::string_view::npos) return truncated();
        return {};
    }

    jpeg_decompress_struct state = {};

private:
    static Decompressor& owner_of(j_common_ptr common) {
        return *static_cast<Decompressor*>(common->client_data);
    }

    [[noreturn]] static void give_up(j_common_ptr common) {
        std::longjmp(owner_of(common).way_out_, 1);
    }

    [[nodiscard]] bool warning_is_harmless() const {
        switch (errors_.msg_code) {
        case JWRN_JFIF_MAJOR:
        case JWRN_NOT_SEQUENTIAL: return true;
        case JWRN_EXTRANEOUS_DATA: return state.input_scan_number == 0 || skipped_only_zeros();
        default: return false;
        }
    }

    /// Cameras pad a scan with zeros. Other bytes are left over when damage has put the decoder out
    /// of step.
    [[nodiscard]] bool skipped_only_zeros() const {
        const auto count = static_cast<std::size_t>(errors_.msg_parm.i[0]);
        const std::string_view text = text_of(file_);
        const char marker[] = {'\xFF', static_cast<char>(errors_.msg_parm.i[1])};
        const std::size_t end = text.find(marker, text.size() - state.src->bytes_in_buffer, 2);
        return end != text.npos && count <= end && text.find_first_not_of('\0', end - count) == end;
    }

    Error failure() {
        if (state.input_scan_number > most_scans) {
            return {ErrorCode::invalid, concat("the JPEG image has over ", most_scans, " scans")};
        }
        if (errors_.msg_code == JWRN_JPEG_EOF) return truncated();
        char message[JMSG_LENGTH_MAX];
        errors_.format_message(reinterpret_cast<j_common_ptr>(&state), message);
        return {ErrorCode::invalid, concat("the JPEG image does not decode: ", message)};
    }

    Bytes file_;
    jpeg_error_mgr errors_ = {};
    jpeg_progress_mgr progress_ = {};
    std::jmp_buf way_out_ = {};
};

/// Without a profile, each ink takes away its share of the light. Adobe stores what is left.
void cmyk_to_rgba(std::span<std::uint8_t> pixels, bool inverted) {
    const unsigned flip = inverted ? 0 : 255;
    for (std::size_t at = 0; at < pixels.size(); at += 4) {
        const unsigned white = pixels[at + 3] ^ flip;
        for (std::uint8_t& channel : pixels.subspan(at, 3)) {
            channel = static_cast<std::uint8_t>(((channel ^ flip) * white + 127) / 255);
        }
        pixels[at + 3] = 255;
    }
}

/// Where stored pixels go in the upright image, in bytes.
struct Placement {
    std::ptrdiff_t origin;
    std::ptrdiff_t next_column;
    std::ptrdiff_t next_row;
};

bool transposes(std::uint16_t orientation) {
    return orientation >= 5;
}

Placement placement_in(const Image& image, std::uint16_t orientation) {
    const bool from_right = orientation % 4 >= 2;
    const bool from_bottom = (orientation - 1) % 4 >= 2;
    const auto row_size = static_cast<std::ptrdiff_t>(image.row_size());
    const std::ptrdiff_t origin =
        (from_right ? row_size - 4 : 0) + (from_bottom ? row_size * (image.height() - 1) : 0);
    const std::ptrdiff_t across = from_right ? -4 : 4;
    const std::ptrdiff_t down = from_bottom ? -row_size : row_size;
    return transposes(orientation) ? Placement{origin, down, across}
                                   : Placement{origin, across, down};
}

void read_rows(jpeg_decompress_struct& state, std::uint8_t* out, std::uint32_t count) {
    const std::size_t row_size = std::size_t{state.output_width} * 4;
    for (std::uint32_t y = 0; y < count; ++y) {
        std::uint8_t* row = out + y * row_size;
        jpeg_read_scanlines(&state, &row, 1);
        if (state.out_color_space == JCS_CMYK) {
            cmyk_to_rgba({row, row_size}, state.saw_Adobe_marker != 0);
        }
    }
}

void read_turned(jpeg_decompress_struct& state, Placement to, std::uint8_t* batch, Image& image) {
    const std::ptrdiff_t width = state.output_width;
    for (std::uint32_t first = 0; first < state.output_height; first += batch_rows) {
        const std::uint32_t count = std::min(batch_rows, state.output_height - first);
        read_rows(state, batch, count);
        for (std::ptrdiff_t x = 0; x < width; ++x) {
            for (std::ptrdiff_t y = 0; y < count; ++y) {
                const std::ptrdiff_t at =
                    to.origin + x * to.next_column + (first + y) * to.next_row;
                std::memcpy(image.row(0) + at, batch + 4 * (y * width + x), 4);
            }
        }
    }
}

Result<ImageHeader> read_header(Bytes head) {
    GALLEY_LET(const JpegHeader header, read_jpeg_header(head));
    return header.image;
}

Result<DecodedImage> decode(Bytes file, const DecodeOptions& /*options*/) {
    GALLEY_LET(const JpegHeader header, read_jpeg_header(file));
    Decompressor decompressor;
    jpeg_decompress_struct& state = decompressor.state;
    GALLEY_TRY(decompressor.open(file));
    const std::uint32_t width = header.image.width;
    const std::uint32_t height = header.image.height;
    if (state.image_width != width || state.image_height != height) {
        return Error{ErrorCode::invalid, "the JPEG image is damaged: it states two sizes"};
    }
    state.dct_method = JDCT_ISLOW;
    if (state.out_color_space != JCS_CMYK) state.out_color_space = JCS_EXT_RGBA;
    GALLEY_TRY(decompressor.attempt([&] { jpeg_start_decompress(&state); }));

    const bool upright = header.orientation == 1;
    Image image = transposes(header.orientation) ? Image(height, width, Depth::u8)
                                                 : Image(width, height, Depth::u8);
    Buffer batch(upright ? 0 : std::size_t{width} * 4 * batch_rows);
    GALLEY_TRY(decompressor.attempt([&] {
        if (upright) {
            read_rows(state, image.row(0), height);
        } else {
            read_turned(state, placement_in(image, header.orientation), batch.data(), image);
        }
        jpeg_finish_decompress(&state);
    }));
    return DecodedImage{std::move(image)};
}

} // namespace

const ImageReader jpeg_reader = {read_header, decode};

std::string jpeg_library() {
    return concat("libjpeg-turbo ", LIBJPEG_TURBO_VERSION_NUMBER);
}

} // namespace galley
