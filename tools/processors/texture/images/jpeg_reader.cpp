// libjpeg paints over damage with grey and calls it a warning. Here every warning that is about the
// pixels is an error. Its integer transform and upsampling give the same bytes on every CPU.

#include "processors/texture/images/jpeg_file.h"
#include "processors/texture/images/samples.h"

#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>

// Its codes come out wrong if it is included first.
#include <jerror.h>

namespace galley {
namespace {

/// Real files have about ten. Each one costs a pass over the image, however few bytes it takes.
constexpr int most_scans = 256;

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

void read_rows(jpeg_decompress_struct& state, Image& image) {
    const SampleLayout inks = {state.saw_Adobe_marker ? ColorModel::cmyk_paper : ColorModel::cmyk,
                               4};
    for (std::uint32_t y = 0; y < image.height(); ++y) {
        std::uint8_t* row = image.row(y);
        jpeg_read_scanlines(&state, &row, 1);
        if (state.out_color_space == JCS_CMYK) inks.to_rgba(row, image.width(), row);
    }
}

Result<ImageHeader> read_header(Bytes head) {
    GALLEY_LET(const JpegHeader header, read_jpeg_header(head));
    return header.image;
}

Result<DecodedImage> decode(Bytes file, const DecodeOptions& options) {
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

    Image image(width, height, Depth::u8);
    GALLEY_TRY(decompressor.attempt([&] {
        read_rows(state, image);
        jpeg_finish_decompress(&state);
    }));
    return finish_image({std::move(image), header.orientation}, options);
}

} // namespace

const ImageReader jpeg_reader = {read_header, decode};

std::string jpeg_library() {
    return concat("libjpeg-turbo ", LIBJPEG_TURBO_VERSION_NUMBER);
}

} // namespace galley
