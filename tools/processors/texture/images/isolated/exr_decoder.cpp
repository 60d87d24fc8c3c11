// OpenEXR reports errors by exceptions. None leaves this file.

#include "processors/texture/images/isolated/decoders.h"
#include "processors/texture/images/stored_image.h"

#include <ImfChannelList.h>
#include <ImfContextInit.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfVersion.h>

#include <stdexcept>

namespace galley {
namespace {

constexpr const ImageErrors& errors = exr_errors;

/// The library's core says what is wrong, by default to standard error. Its exceptions only say
/// what it was doing.
thread_local std::string core_complaint;

void keep_complaint(exr_const_context_t /*context*/, exr_result_t /*code*/, const char* message) {
    if (core_complaint.empty()) core_complaint = message;
}

class MemoryStream final : public Imf::IStream {
public:
    explicit MemoryStream(Bytes file) : Imf::IStream("the file"), file_(file) {}

    /// Gives fewer bytes at the end, since the library reads headers by the page.
    std::int64_t read(void* out, std::uint64_t size, std::uint64_t offset) override {
        const Bytes rest = file_.subspan(std::min<std::uint64_t>(offset, file_.size()));
        const Bytes part = rest.first(std::min<std::uint64_t>(size, rest.size()));
        std::ranges::copy(part, static_cast<std::uint8_t*>(out));
        return std::ssize(part);
    }
    bool read(char* out, int size) override {
        if (read(out, static_cast<std::uint64_t>(size), at_) != size) {
            throw std::runtime_error("the file ends too early");
        }
        at_ += static_cast<std::uint64_t>(size);
        return at_ < file_.size();
    }
    [[nodiscard]] bool isStatelessRead() const override { return true; }
    std::int64_t size() override { return std::ssize(file_); }
    std::uint64_t tellg() override { return at_; }
    void seekg(std::uint64_t at) override { at_ = at; }

private:
    Bytes file_;
    std::uint64_t at_ = 0;
};

/// The channels that become red, green, blue and alpha. One that the file lacks is 0, or opaque.
struct Choice {
    std::array<std::string, 4> names;
    bool grey = false; ///< the first stands for all three
};

std::string_view layer_of(std::string_view channel) {
    return channel.substr(0, channel.rfind('.') + 1);
}

/// With its dot. That of no name, if it has colour; or else the one that a renderer calls its
/// result; or else the first that has colour.
std::string main_layer(const Imf::ChannelList& channels) {
    const auto rank = [](std::string_view channel) {
        const std::string layer = ascii_lower(layer_of(channel));
        const std::string_view name = channel.substr(layer.size());
        if (name != "R" && name != "G" && name != "B" && name != "Y") return layer.empty() ? 1 : 0;
        if (layer.empty()) return 4;
        return layer.ends_with("combined.") || layer == "rgba." || layer == "beauty." ? 3 : 2;
    };
    std::string_view best = channels.begin().name();
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        if (rank(channel.name()) > rank(best)) best = channel.name();
    }
    return std::string(layer_of(best));
}

Choice choose_channels(const Imf::ChannelList& channels, const std::string& layer) {
    const auto has = [&](const char* name) { return channels.findChannel(layer + name) ? 1 : 0; };
    for (const auto [red, green, blue] : {std::array{"R", "G", "B"}, std::array{"X", "Y", "Z"}}) {
        const bool vector_with_depth = *red == 'X' && has(red) == 0; // Y and Z: luminance and depth
        if (has(red) + has(green) + has(blue) >= 2 && !vector_with_depth) {
            return {{layer + red, layer + green, layer + blue, layer + "A"}};
        }
    }
    std::string grey;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        const bool is_better = grey.empty() || grey == layer + "A" || channel.name() == layer + "Y";
        if (layer_of(channel.name()) == layer && is_better) grey = channel.name();
    }
    return {{grey, "", "", grey == layer + "A" ? "" : layer + "A"}, true};
}

/// Makes the file's row `top` land at `pixels`, and each further one `stride` bytes on.
void aim(Imf::InputFile& input, const Choice& choice, int top, std::uint8_t* pixels,
         std::size_t stride) {
    const Imath::Box2i& window = input.header().dataWindow();
    const Imath::Box2i rows({window.min.x, top}, window.max);
    Imf::FrameBuffer buffer;
    for (std::size_t at = 0; at < 4; ++at) {
        if (choice.names[at].empty()) continue;
        buffer.insert(choice.names[at],
                      Imf::Slice::Make(Imf::FLOAT, pixels + at * sizeof(float), rows,
                                       4 * sizeof(float), stride, 1, 1, at == 3 ? 1 : 0));
    }
    input.setFrameBuffer(buffer);
}

/// A file that is cut short lacks its last row or its first, and so costs no more than a row.
void read_outer_rows(Imf::InputFile& input, const Choice& choice, std::uint32_t width) {
    const Imath::Box2i& window = input.header().dataWindow();
    Image row(width, 1, Depth::f32);
    for (const int y : {window.max.y, window.min.y}) {
        aim(input, choice, y, row.row(0), row.row_size());
        input.readPixels(y);
    }
}

void read_channels(Imf::InputFile& input, const Choice& choice, Image& image) {
    const Imath::Box2i& window = input.header().dataWindow();
    aim(input, choice, window.min.y, image.row(0), image.row_size());
    input.readPixels(window.min.y, window.max.y);
    const std::span<float> values = image.channels<float>();
    for (std::size_t at = 0; choice.grey && at < values.size(); at += 4) {
        values[at + 1] = values[at + 2] = values[at];
        if (choice.names[3].empty()) values[at + 3] = 1;
    }
}

/// Only this interface turns luminance and subsampled chroma into colour.
void read_chroma(Bytes file, const std::string& layer, Image& image) {
    MemoryStream stream(file);
    Imf::RgbaInputFile input(stream, layer.substr(0, layer.rfind('.')), 0);
    const Imath::Box2i window = input.dataWindow();
    std::vector<Imf::Rgba> halves(std::size_t{image.width()} * image.height());
    input.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), window), 1, image.width());
    input.readPixels(window.min.y, window.max.y);
    auto out = image.channels<float>().begin();
    for (const Imf::Rgba& pixel : halves) {
        for (const float value : {pixel.r, pixel.g, pixel.b, pixel.a}) *out++ = value;
    }
}

std::vector<Diagnostic> omissions(const Imf::InputFile& input, const std::string& layer) {
    const Imf::Header& header = input.header();
    std::vector<Diagnostic> warnings;
    std::set<std::string> layers;
    header.channels().layers(layers);
    if (!layer.empty() && layers.size() > 1) {
        warnings.push_back(
            image_warning(concat("of ", layers.size(), " layers, only '",
                                 printable(layer.substr(0, layer.size() - 1)), "' is used")));
    }
    if (Imf::isMultiPart(input.version())) {
        warnings.push_back(image_warning("only the first part of the file is used"));
    }
    if (header.dataWindow() != header.displayWindow()) {
        warnings.push_back(
            image_warning("the data window is used, and the display window differs from it"));
    }
    return warnings;
}

Result<StoredImage> read_picture(Bytes file) {
    GALLEY_LET(const ImageHeader checked, exr_reader.read_header(file));
    MemoryStream stream(file);
    Imf::InputFile input(
        "the file",
        Imf::ContextInitializer().setInputStream(&stream).setErrorHandler(keep_complaint), 0);
    const Imath::V2i size = input.header().dataWindow().size() + Imath::V2i(1);
    if (std::cmp_not_equal(size.x, checked.width) || std::cmp_not_equal(size.y, checked.height)) {
        return errors.damaged("it states two sizes");
    }
    const Imf::ChannelList& channels = input.header().channels();
    if (channels.begin() == channels.end()) return errors.damaged("it has no channel");
    const std::string layer = main_layer(channels);
    const Choice choice = choose_channels(channels, layer);
    read_outer_rows(input, choice, checked.width);

    Image image(checked.width, checked.height, Depth::f32);
    if (choice.grey && channels.findChannel(layer + "RY") != nullptr) {
        read_chroma(file, layer, image);
    } else {
        read_channels(input, choice, image);
    }
    return StoredImage{.image = std::move(image),
                       .alpha = StoredAlpha::premultiplied,
                       .warnings = omissions(input, layer)};
}

} // namespace

Result<DecodedImage> decode_exr(Bytes file, const DecodeOptions& options) {
    core_complaint.clear();
    try {
        GALLEY_LET(StoredImage stored, read_picture(file));
        return finish_image(std::move(stored), options);
    } catch (const std::exception& exception) {
        const std::string cause = core_complaint.empty() ? exception.what() : core_complaint;
        return Error{ErrorCode::invalid,
                     concat("the OpenEXR image is truncated or damaged: ", printable(cause))};
    }
}

} // namespace galley
