#include "data/xml_scanner.h"

namespace galley::xml {

std::size_t scan(Tree& /*tree*/, Window& /*window*/, std::size_t offset,
                 std::uint32_t /*max_nesting*/) {
    return offset;
}

} // namespace galley::xml
