#include "c/arguments.h"

#include <galley/core/text.h>

namespace galley::c {

static_assert(u32(ErrorCode::invalid) + 1 == GALLEY_ERROR_INVALID &&
              u32(ErrorCode::cancelled) + 1 == GALLEY_ERROR_CANCELLED);

std::optional<std::string_view> from_c(GalleyText text) {
    if (text.size == 0) return "";
    if (text.data == nullptr) return std::nullopt;
    return std::string_view(text.data, static_cast<std::size_t>(text.size));
}

TypeCode code_of(GalleyType type) {
    TypeCode code = any_type;
    if (type != GALLEY_TYPE_ANY) std::memcpy(code.letters.data(), &type, code.letters.size());
    return code;
}

GalleyText to_c(std::string_view text) {
    return {text.empty() ? "" : text.data(), text.size()};
}

GalleyBytes to_c(Bytes bytes) {
    return {bytes.data(), bytes.size()};
}

GalleyType to_c(TypeCode code) {
    GalleyType type = GALLEY_TYPE_ANY;
    if (code != any_type) std::memcpy(&type, code.letters.data(), code.letters.size());
    return type;
}

GalleyStatus to_c(ErrorCode code) {
    return u32(code) + 1;
}

GalleyStatus report(GalleyError* error, GalleyStatus status, std::string_view message) {
    if (error == nullptr) return status;
    std::size_t size = std::min(message.size(), sizeof error->message - 1);
    const auto is_inside_character = [&] { return (message[size] & 0xC0) == 0x80; };
    while (size > 0 && size < message.size() && is_inside_character()) --size;
    *std::copy_n(message.begin(), size, error->message) = '\0';
    return status;
}

GalleyStatus report(GalleyError* error, GalleyStatus status) {
    return report(error, status, status == GALLEY_OK ? "" : galley_status_name(status));
}

GalleyStatus report(GalleyError* error, const Error& cause) {
    return report(error, to_c(cause.code), cause.message);
}

Error error_from(GalleyStatus status, const GalleyError& error, std::string_view subject) {
    std::string_view message(error.message, sizeof error.message);
    message = message.substr(0, message.find('\0'));
    if (message.empty()) message = galley_status_name(status);
    // A failure that was called pending would look like a load that never ends.
    const bool is_kept = status <= GALLEY_ERROR_CANCELLED && status != GALLEY_ERROR_PENDING;
    return {is_kept ? static_cast<ErrorCode>(status - 1) : ErrorCode::invalid,
            concat(subject, subject.empty() ? "" : ": ", message)};
}

} // namespace galley::c

uint32_t galley_version() {
    return GALLEY_C_VERSION;
}

GalleyFeatures galley_features() {
    return GALLEY_C_FEATURES;
}

const char* galley_status_name(GalleyStatus status) {
    switch (status) {
    case GALLEY_OK: return "success";
    case GALLEY_ERROR_INVALID: return "malformed data";
    case GALLEY_ERROR_NOT_FOUND: return "not found";
    case GALLEY_ERROR_WRONG_TYPE: return "the asset is of another type";
    case GALLEY_ERROR_UNSUPPORTED: return "not supported by this build";
    case GALLEY_ERROR_LIMIT: return "past a limit";
    case GALLEY_ERROR_IO: return "input or output failed";
    case GALLEY_ERROR_PENDING: return "the asset is still loading";
    case GALLEY_ERROR_CANCELLED: return "cancelled";
    case GALLEY_ERROR_ARGUMENT: return "a null pointer, a wrong size or an unknown enumerator";
    case GALLEY_ERROR_OUT_OF_RANGE: return "an index is past the end, or an array is too short";
    case GALLEY_ERROR_UPLOADED: return "a loader has let the asset's bytes go";
    case GALLEY_ERROR_REENTERED: return "a callback has called the registry that called it";
    default: return "an unknown status";
    }
}

GalleyText galley_text(const char* string) {
    return galley::c::to_c(std::string_view(string != nullptr ? string : ""));
}
