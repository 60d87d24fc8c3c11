#include "processors/material_graph/material_graph_processor.h"

#include "processors/data/written_paths.h"
#include "processors/material/material_document.h"
#include "processors/shader/shader_settings.h"

#include <galley/formats/material.h>
#include <galley/formats/shader.h>

namespace galley {

extern const std::string_view material_graph_code_hash;

Handler material_graph_handler() {
    return {.name = "material_graph",
            .code_hash = material_graph_code_hash,
            .libraries = shader_libraries(),
            .extensions = {"matgraph"},
            .settings = {shader_section()},
            .types = {MaterialView::type(), MaterialInstanceView::type(), ShaderView::type(),
                      raw_type()},
            .isolated = true,
            .shares_equal_outputs = true,
            .list_paths = list_material_paths, // a graph names its textures as a `.mat` does
            .spell_path = spell_reference};
}

} // namespace galley
