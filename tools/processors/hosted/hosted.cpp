#include "processors/hosted/hosted.h"

#include "processors/audio/isolated/process_audio.h"
#include "processors/font/isolated/process_font.h"
#include "processors/material_graph/isolated/process_graph.h"
#include "processors/model/assimp/process_assimp.h"
#include "processors/model/draco/process_gltf.h"
#include "processors/shader/compiler/process_shader.h"
#include "processors/texture/images/isolated/decoders.h"

namespace galley {

void host_isolated_code(std::span<Handler> handlers) {
    constexpr std::pair<std::string_view, decltype(Handler::process)> processors[] = {
        {"model", process_gltf_with_draco},
        {"assimp", process_with_assimp},
        {"shader", process_shader},
        {"shader_stage", process_shader},
        {"material_graph", process_material_graph},
        {"audio", process_audio},
        {"font", process_font},
    };
    provide_decoders(isolated_decoders);
    for (Handler& handler : handlers) {
        for (const auto& [name, process] : processors) {
            if (handler.name == name) handler.process = process;
        }
    }
}

} // namespace galley
