"""One small project with a file of every text format that Galley reads."""

from dataclasses import dataclass

from support.samples import picture

HASH, SLASHES, XML, SEMICOLON = "# {}", "// {}", "<!-- {} -->", "; {}"


@dataclass(frozen=True)
class Text:
    """`text` has at least three lines, and may have a comment after any of them."""

    processor: str | None
    comment: str
    text: str


PROJECT = """types = ["toml.types", "json.types", "yaml.types"]
[[rule]]
match = "game:/*.png"
labels = ["menü"]
"""

GLTF = """{"asset": {"version": "2.0"},
"buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
"bufferViews": [{"buffer": 0, "byteLength": 36}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"nodes": [{"mesh": 0, "name": "Tür"}]}
"""

COLLADA = """<?xml version="1.0"?>
<COLLADA version="1.4.1">
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 1 0 0 0 1 0</float_array>
<technique_common><accessor source="#a" count="3" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s">
<node name="Tür"><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene>
</COLLADA>
"""

FBX = """FBXHeaderExtension: {
FBXVersion: 7500
}
Objects: {
Geometry: 1, "Geometry::", "Mesh" {
Vertices: *9 {
a: 0,0,0,1,0,0,0,1,0
}
PolygonVertexIndex: *3 {
a: 0,1,-3
}
}
Model: 2, "Model::Tür", "Mesh" {
Version: 232
}
}
Connections: {
C: "OO",1,2
C: "OO",2,0
}
"""

HLSL = """#pragma galley flags FOG
#include "paint.hlsli"
float4 PSMain() : SV_Target { return tint * GAIN; }
"""

GLSL = """#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(0.5); }
"""

GRAPH = """{"version": 1,
"parameters": {"Größe": 0.5},
"nodes": {"p": {"type": "parameter", "parameter": "Größe"},
"out": {"type": "surface", "inputs": {"roughness": "p"}}}}
"""

FRAME = """version: 1
meshlets: ""
material: toml_mat.mat#instance
passes:
  - pass: Effect
    resources: {target: screen}
    settings:
      shader: hlsl.hlsl
"""

XML_PREFAB = """<?xml version="1.0"?>
<Prefab Version="1.0" Name="Tür">
<GameObject name="Tür"><Component type="Transform" position="0,0.5,0"/></GameObject>
</Prefab>
"""

XML_LEVEL = """<Level Version="1.0" Name="Hafen">
<GameObject prefab="xml_prefab.prefab" tags="grün"/>
</Level>
"""

TEXTS = {
    "galley.toml": Text(None, HASH, PROJECT),
    "wood.png.metadata": Text(None, HASH, 'labels = ["grün"]\n[texture]\nformat = "rgba8"\n'),
    "toml.types": Text(None, HASH, '[Boat.fields]\nname = "string"\nmass = "f32"\n'),
    "json.types": Text(None, SLASHES, '{"Oar": {"fields":\n{"name": "string"}\n}}\n'),
    "yaml.types": Text(None, HASH, "Sail:\n  fields:\n    name: string\n"),
    "Plugins/shout/plugin.toml": Text(
        None, HASH, 'library = "bin/shout"\nextensions = ["say"]\nenabled = false\n'
    ),
    "toml_data.data": Text("data", HASH, 'type = "Boat"\nname = "Möwe"\nmass = 2.5\n'),
    "json_data.data": Text("data", SLASHES, '{"type": "Oar",\n"name": "Möwe"\n}\n'),
    "yaml_data.data": Text("data", HASH, "---\ntype: Sail\nname: Möwe\n"),
    "xml_data.data": Text("data", XML, '<?xml version="1.0"?>\n<Boat name="Möwe">\n</Boat>\n'),
    "xml_prefab.prefab": Text("prefab", XML, XML_PREFAB),
    "plain_prefab.xml": Text("prefab", XML, XML_PREFAB),
    "json_prefab.prefab": Text(
        "prefab", SLASHES, '{"version": 1,\n"objects": [{"name": "Tür"}]\n}\n'
    ),
    "xml_level.level": Text("level", XML, XML_LEVEL),
    "json_level.level": Text("level", SLASHES, '{"version": 1,\n"objects": [{"name": "Tür"}]\n}\n'),
    "packed.texture": Text("texture_document", HASH, '[channels]\nred = "wood.png"\nblue = 0.5\n'),
    "sheet.atlas": Text("atlas", HASH, 'sprites = ["wood.png"]\npadding = 2\ntrim = false\n'),
    "gltf.gltf": Text("model", SLASHES, GLTF),
    "obj.obj": Text(
        "assimp", HASH, "mtllib mtl.mtl\no Tür\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl grün\nf 1 2 3\n"
    ),
    "mtl.mtl": Text(None, HASH, "newmtl grün\nKd 0 0.5 0\nd 0.5\n"),
    "dae.dae": Text("assimp", XML, COLLADA),
    "fbx.fbx": Text("assimp", SEMICOLON, FBX),
    "hlsl.hlsl": Text("shader", SLASHES, HLSL),
    "paint.hlsli": Text(
        None, SLASHES, "#pragma once\n#define GAIN 2\ncbuffer Material { float4 tint; };\n"
    ),
    "glsl.frag.glsl": Text("shader", SLASHES, GLSL),
    "stage.frag": Text("shader_stage", SLASHES, GLSL),
    "stage.comp": Text(
        "shader_stage", SLASHES, "#version 450\nlayout(local_size_x = 8) in;\nvoid main() {}\n"
    ),
    "toml_mat.mat": Text(
        "material", HASH, 'shader = "hlsl.hlsl"\n[parameters]\ntint = "#2080ff"\n'
    ),
    "json_mat.mat": Text(
        "material", SLASHES, '{"shader": "hlsl.hlsl",\n"parameters": {"tint": "#2080ff"}\n}\n'
    ),
    "toml_instance.matinst": Text(
        "material_instance", HASH, 'parent = "toml_mat.mat"\n[state]\ncull = "none"\n'
    ),
    "json_instance.matinst": Text(
        "material_instance", SLASHES, '{"parent": "toml_mat.mat",\n"state": {"cull": "none"}\n}\n'
    ),
    "graph.matgraph": Text("material_graph", SLASHES, GRAPH),
    "frame.frame": Text("frame", HASH, FRAME),
}

IMAGES = {"wood.png": picture()}
