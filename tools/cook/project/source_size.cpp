#include "cook/project/source_size.h"

#include <galley/core/text.h>

namespace galley {

Error source_too_large(std::string_view subject, const Limits& limits) {
    return {ErrorCode::limit, concat(subject, " is larger than ", size_text(limits.source_size),
                                     " (limits.source_size)")};
}

} // namespace galley
