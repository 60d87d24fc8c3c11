#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// Cooks `.texture` files into `T2D` assets, by the settings of the section "texture".
[[nodiscard]] Handler texture_document_handler();

} // namespace galley
