#include "processors/model/draco/process_gltf.h"

#include "processors/model/model_processor.h"

namespace galley {

Result<void> process_gltf_with_draco(Context& context) {
    return model_handler().process(context);
}

} // namespace galley
