#include <galley/core/type_code.h>

namespace galley {

std::string_view name_of(EdgeKind kind) {
    switch (kind) {
    case EdgeKind::hard: return "hard";
    case EdgeKind::soft: return "soft";
    case EdgeKind::client_only: return "client_only";
    }
    return {};
}

} // namespace galley
