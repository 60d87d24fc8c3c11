// Where vertices end up, in small files whose answers can be worked out on paper.

#include "processors/model/assimp/process_assimp.h"
#include "support/cooked_model.h"

#include <galley/formats/pose.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace galley {
namespace {

/// A triangle with corners at the origin, at x = 1 and at y = 1, in the node 2, in metres.
std::string fbx(std::string_view properties, std::string_view objects = {},
                std::string_view connections = {}, std::string_view settings = {}) {
    return concat(R"(FBXHeaderExtension: {
FBXVersion: 7500
}
GlobalSettings: {
Properties70: {
P: "UnitScaleFactor", "double", "Number", "",100
)",
                  settings, R"(
}
}
Objects: {
Geometry: 1, "Geometry::", "Mesh" {
Vertices: *9 { a: 0,0,0,1,0,0,0,1,0
}
PolygonVertexIndex: *3 { a: 0,1,-3
}
}
Model: 2, "Model::Door", "Mesh" {
Version: 232
Properties70: {
)",
                  properties, "\n}\n}\n", objects, R"(
}
Connections: {
C: "OO",1,2
C: "OO",2,0
)",
                  connections, "\n}\n");
}

std::string vector_property(std::string_view name, std::string_view value) {
    return concat("P: \"", name, "\", \"Vector3D\", \"Vector\", \"\",", value, '\n');
}

std::string node(int id, std::string_view name, std::string_view properties = {}) {
    return concat("Model: ", id, ", \"Model::", name, "\", \"Null\" {\nProperties70: {\n",
                  properties, "}\n}\n");
}

/// The take "Open": the curve 13 goes from 0 to `end` in one second.
std::string take(int end, std::string_view attributes = {}) {
    return concat(R"(AnimationStack: 10, "AnimStack::Open", "" {
}
AnimationLayer: 11, "AnimLayer::Base", "" {
}
AnimationCurveNode: 12, "AnimCurveNode::R", "" {
}
AnimationCurve: 13, "AnimCurve::", "" {
KeyTime: *2 { a: 0,46186158000
}
KeyValueFloat: *2 { a: 0,)",
                  end, "\n}\n", attributes, "}\n");
}

std::string drives(int target, std::string_view property, std::string_view component) {
    return concat("C: \"OO\",11,10\nC: \"OO\",12,11\nC: \"OP\",12,", target, ", \"", property,
                  "\"\nC: \"OP\",13,12, \"d|", component, "\"\n");
}

CookedModel cook(std::string_view text) {
    return CookedModel(bytes_of(text), {}, process_with_assimp);
}

Float3 applied(const Matrix4& m, const Float4& v) {
    const auto row = [&](std::size_t i) {
        return m[i] * v[0] + m[4 + i] * v[1] + m[8 + i] * v[2] + m[12 + i];
    };
    return {row(0), row(1), row(2)};
}

/// Every vertex as a game would place it, `seconds` into the first animation or else at rest.
std::vector<Float3> placed(const CookedModel& cooked, std::optional<double> seconds = {}) {
    const ModelView model = cooked.model();
    std::vector<Transform> pose(model.node_count());
    std::vector<Matrix4> matrices(pose.size()), palette(pose.size());
    set_rest_pose(model, pose);
    if (seconds) {
        const auto clip = cooked.view<AnimationView>(model.animation(0).address);
        sample_nodes(clip, clip.at(*seconds), pose);
    }
    to_model_space(model, pose, matrices);
    std::vector<Float3> points;
    for (std::size_t i = 0; i < pose.size(); ++i) {
        const ModelNode node = model.node(i);
        if (!node.mesh) continue;
        const auto mesh = cooked.view<MeshView>(model.mesh(*node.mesh).address);
        if (node.skeleton) {
            skin_from_nodes(cooked.view<SkeletonView>(model.skeleton(*node.skeleton).address),
                            matrices, palette);
        }
        for (std::uint32_t k = 0; k < mesh.vertex_count(); ++k) {
            const auto value = [&](Semantic of) { return mesh.value(*mesh.find_attribute(of), k); };
            const Matrix4& matrix = // these samples have one joint a vertex
                node.skeleton ? palette[static_cast<std::size_t>(value(Semantic::joints)[0])]
                              : matrices[i];
            points.push_back(applied(matrix, value(Semantic::position)));
        }
    }
    return points;
}

void expect_points(const std::vector<Float3>& found, const std::vector<Float3>& wanted) {
    EXPECT_EQ(found.size(), wanted.size());
    for (const Float3& a : wanted) {
        const auto is_near = [&](const Float3& b) {
            return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) < 0.003F;
        };
        EXPECT_TRUE(std::ranges::any_of(found, is_near))
            << testing::PrintToString(a) << " is not among " << testing::PrintToString(found);
    }
}

TEST(Fbx, ADoorTurnsAboutItsPivotWithoutHelperNodes) {
    const CookedModel door = cook(
        fbx(vector_property("RotationPivot", "1,0,0"), take(90), drives(2, "Lcl Rotation", "Z")));
    EXPECT_EQ(door.model().node_count(), 1U);
    EXPECT_EQ(door.fragments(""), (std::vector<std::string>{"", "animation/Open", "mesh/Door"}));
    const float h = std::sqrt(0.5F);
    expect_points(placed(door, 0.5), {{1 - h, -h, 0}, {1, 0, 0}, {1 - 2 * h, 0, 0}});
    expect_points(placed(door, 1), {{1, -1, 0}, {1, 0, 0}, {0, -1, 0}});
}

TEST(Fbx, AGeometricTransformMovesTheMeshAndNotTheChildren) {
    const CookedModel cooked = cook(fbx(vector_property("GeometricTranslation", "0,0,5"),
                                        node(3, "Knob"), "C: \"OO\",3,2\nC: \"OO\",1,3"));
    EXPECT_EQ(cooked.model().node_count(), 2U);
    expect_points(placed(cooked),
                  {{0, 0, 5}, {1, 0, 5}, {0, 1, 5}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
}

TEST(Fbx, InstancesShareAMeshWhoseNameDoesNotDependOnTheirOrder) {
    const CookedModel cooked = cook(fbx("", node(3, "Arch"), "C: \"OO\",3,0\nC: \"OO\",1,3"));
    EXPECT_EQ(cooked.fragments("mesh/"), std::vector<std::string>{"mesh/Arch"});
    EXPECT_EQ(placed(cooked).size(), 6U);
}

TEST(Fbx, ZUpBecomesYUp) {
    const std::string_view axes = R"(P: "UpAxis", "int", "Integer", "",2
P: "FrontAxis", "int", "Integer", "",1
P: "FrontAxisSign", "int", "Integer", "",-1)";
    expect_points(placed(cook(fbx(vector_property("Lcl Translation", "0,0,2"), "", "", axes))),
                  {{0, 2, 0}, {1, 2, 0}, {0, 2, -1}});
}

TEST(Fbx, AMeshFromBlenderIsUprightAndInMetresOnItsOwn) {
    std::string text = fbx(vector_property("Lcl Translation", "0,300,0") +
                           vector_property("Lcl Rotation", "-90,0,0") +
                           vector_property("Lcl Scaling", "100,100,100"));
    text.replace(text.find("\"\",100\n"), 6, "\"\",1");
    text.insert(text.find("FBXVersion"), "Creator: \"Blender (stable FBX IO)\"\n");
    const CookedModel cooked = cook(text);
    const Bounds alone = cooked.first_mesh().bounds();
    expect_points({alone.min, alone.max}, {{0, 0, -1}, {1, 0, 0}});
    expect_points(placed(cooked), {{0, 3, 0}, {1, 3, 0}, {0, 3, -1}});

    const auto with = [&](const char* settings) {
        return placed(
            CookedModel(bytes_of(text), {.settings = {{"model", settings}}}, process_with_assimp));
    };
    expect_points(with(R"({"meters_per_unit": 0.01, "up": "y"})"), placed(cooked));
    expect_points(with(R"({"meters_per_unit": 0.02, "up": "z"})"),
                  {{0, 0, -6}, {2, 0, -6}, {0, -2, -6}});
}

TEST(Fbx, OnlyTheFirstLevelOfALodGroupIsPlaced) {
    const std::string objects = "Model: 3, \"Model::Rock\", \"LodGroup\" {\n}\n" + node(4, "Near") +
                                node(5, "Level") +
                                node(6, "Far", vector_property("GeometricTranslation", "0,0,5"));
    const CookedModel cooked = cook(fbx("", objects, R"(C: "OO",3,0
C: "OO",4,3
C: "OO",5,3
C: "OO",6,5
C: "OO",1,4
C: "OO",1,6)"));
    EXPECT_EQ(cooked.fragments("mesh/"), (std::vector<std::string>{"mesh/Door", "mesh/Far"}));
    expect_points(placed(cooked),
                  {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
}

/// Binds the third vertex to the node 3, which stood at y = 3.
const std::string skin = R"(Deformer: 4, "Deformer::", "Skin" {
}
Deformer: 5, "SubDeformer::", "Cluster" {
Indexes: *1 { a: 2
}
Weights: *1 { a: 0.5
}
Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,-3,0,1
}
TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,3,0,1
}
}
)";

TEST(Fbx, WhatWouldMoveAndDoesNotIsAWarning) {
    const auto expect_warning = [](const std::string& text, std::string_view words) {
        const std::string warnings = cook(text).warnings;
        EXPECT_EQ(warnings.empty(), words.empty()) << warnings;
        EXPECT_NE(warnings.find(words), warnings.npos) << warnings;
    };
    expect_warning(fbx("", "Constraint: 7, \"Constraint::Look\", \"Aim\" {\n}"), "without (Look)");
    expect_warning(fbx("", "Constraint: 7, \"Constraint::Ann\", \"Character\" {\n}"), "");
    expect_warning(fbx("", take(1), drives(2, "Visibility", "Visibility")), "visibility");
    expect_warning(fbx("", take(0), drives(2, "Visibility", "Visibility")), "");

    const auto skinned = [](int parent_of_bone, int end) {
        return fbx("", node(3, "Bone") + skin + take(end),
                   concat("C: \"OO\",4,1\nC: \"OO\",5,4\nC: \"OO\",3,5\nC: \"OO\",3,",
                          parent_of_bone, '\n', drives(2, "Lcl Translation", "X")));
    };
    expect_warning(skinned(0, 4), "follows its joints and not its own node: animate those (Door)");
    expect_warning(skinned(0, 0), "");
    expect_warning(skinned(2, 4), "");
}

TEST(Fbx, ASkinMovesItsVerticesAndLeavesTheOthers) {
    const CookedModel cooked =
        cook(fbx("", node(3, "Bone", vector_property("Lcl Translation", "0,3,0")) + skin + take(90),
                 "C: \"OO\",3,0\nC: \"OO\",4,1\nC: \"OO\",5,4\nC: \"OO\",3,5\n" +
                     drives(3, "Lcl Rotation", "Z")));
    EXPECT_EQ(cooked.fragments("skeleton/"), std::vector<std::string>{"skeleton/Bone"});
    expect_points(placed(cooked), {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
    expect_points(placed(cooked, 1), {{0, 0, 0}, {1, 0, 0}, {2, 3, 0}});

    const CookedModel moved_since =
        cook(fbx(vector_property("Lcl Translation", "0,0,7"),
                 node(3, "Bone", vector_property("Lcl Translation", "0,3,0")) + skin,
                 "C: \"OO\",3,0\nC: \"OO\",4,1\nC: \"OO\",5,4\nC: \"OO\",3,5\n"));
    expect_points(placed(moved_since), {{0, 0, 7}, {1, 0, 7}, {0, 1, 0}});
}

TEST(Fbx, ACurveKeepsItsShapeAndOtherComponentsTheirValues) {
    const auto x_at = [](std::string_view flags, std::string_view data, double seconds) {
        const std::string attributes =
            concat("KeyAttrFlags: *1 { a: ", flags, "\n}\nKeyAttrDataFloat: *4 { a: ", data,
                   "\n}\nKeyAttrRefCount: *1 { a: 2\n}\n");
        const CookedModel cooked =
            cook(fbx(vector_property("Lcl Translation", "0,0,5"), take(8, attributes),
                     drives(2, "Lcl Translation", "X")));
        const Float3 origin = std::ranges::min(placed(cooked, seconds));
        EXPECT_NEAR(origin[2], 5, 0.003);
        return origin[0];
    };
    EXPECT_NEAR(x_at("4", "0,0,218434821,0", 0.25), 2, 0.003);
    EXPECT_NEAR(x_at("2", "0,0,218434821,0", 0.99), 0, 0.003);
    EXPECT_NEAR(x_at("1032", "0,0,218434821,0", 0.25), 1.25, 0.003); // eases in and out
    EXPECT_NEAR(x_at("1032", "1090519040,0,218434821,0", 0.5), 5,
                0.003); // starts with a slope of 8
}

TEST(Fbx, AJointMayLeaveItsParentsScaleOut) {
    const std::string child = node(3, "Hand",
                                   vector_property("Lcl Translation", "1,0,0") +
                                       "P: \"InheritType\", \"enum\", \"\", \"\",2\n");
    const CookedModel cooked =
        cook(fbx(vector_property("Lcl Scaling", "3,3,3"), child, "C: \"OO\",3,2\nC: \"OO\",1,3"));
    expect_points(placed(cooked),
                  {{0, 0, 0}, {3, 0, 0}, {0, 3, 0}, {3, 0, 0}, {4, 0, 0}, {3, 1, 0}});
}

TEST(Fbx, ACycleIsAnErrorThatNamesIt) {
    const CookedModel cooked = cook(fbx("", node(3, "Knob"), "C: \"OO\",3,2\nC: \"OO\",2,3"));
    ASSERT_FALSE(cooked.result);
    EXPECT_EQ(cooked.result.error().message, "the node 'Door' is part of a cycle: it holds itself");
}

TEST(Fbx, ABlendShapeBecomesAnAnimatedTarget) {
    const std::string shape = R"(Geometry: 4, "Geometry::Bulge", "Shape" {
Indexes: *1 { a: 1
}
Vertices: *3 { a: 0,0,2
}
}
Deformer: 5, "Deformer::", "BlendShape" {
}
Deformer: 6, "SubDeformer::Bulge", "BlendShapeChannel" {
}
)";
    const CookedModel cooked = cook(fbx("", shape + take(100),
                                        "C: \"OO\",5,1\nC: \"OO\",6,5\nC: \"OO\",4,6\n" +
                                            drives(6, "DeformPercent", "DeformPercent")));
    const MorphTarget target = cooked.first_mesh().target(0);
    EXPECT_EQ(target.name, "Bulge");
    EXPECT_NEAR(target.reach.max[2], 2, 0.001);
    const auto clip = cooked.view<AnimationView>("animation/Open");
    EXPECT_NEAR(clip.value(0, clip.at(0.25))[0], 0.25, 0.01);
}

TEST(Fbx, CamerasAndLightsLookWhereTheyDid) {
    const std::string optics = R"(NodeAttribute: 5, "NodeAttribute::", "Camera" {
Properties70: {
P: "ApertureMode", "enum", "", "",1
P: "FieldOfView", "FieldOfView", "", "A",90
P: "AspectWidth", "double", "Number", "",200
P: "AspectHeight", "double", "Number", "",100
}
}
NodeAttribute: 6, "NodeAttribute::", "Light" {
Properties70: {
P: "LightType", "enum", "", "",2
P: "OuterAngle", "Number", "", "A",90
P: "Intensity", "Number", "", "A",300
}
}
)";
    const CookedModel cooked =
        cook(fbx("", node(3, "Eye") + node(4, "Lamp") + optics,
                 "C: \"OO\",3,0\nC: \"OO\",4,3\nC: \"OO\",5,3\nC: \"OO\",6,4"));
    const ModelView model = cooked.model();
    expect_points({applied(model.node(1).to_model, {0, 0, -1}),
                   applied(model.node(1).to_model, {0, 2, 0}),
                   applied(model.node(2).to_model, {0, 0, -1})},
                  {{1, 0, 0}, {0, 2, 0}, {0, -1, 0}});
    EXPECT_NEAR(model.camera(*model.node(1).camera).height, 2 * std::atan(0.5), 1e-5);
    const ModelLight light = model.light(*model.node(2).light);
    EXPECT_NEAR(light.outer_cone, std::numbers::pi / 4, 1e-5);
    EXPECT_EQ(light.intensity, 3);
}

TEST(Fbx, AnIndexOutOfRangeIsAnError) {
    std::string text = fbx("");
    text.replace(text.find("0,1,-3"), 6, "0,7,-3");
    const CookedModel cooked = cook(text);
    ASSERT_FALSE(cooked.result);
    EXPECT_NE(cooked.result.error().message.find("index out of range"), std::string::npos);
}

std::string source(std::string_view id, std::string_view kind, std::string_view values, int count,
                   std::string_view parameters, int stride = 1) {
    return concat("<source id='", id, "'><", kind, " id='", id, "-a' count='", count * stride, "'>",
                  values, "</", kind, "><technique_common><accessor source='#", id, "-a' count='",
                  count, "' stride='", stride, "'>", parameters,
                  "</accessor></technique_common></source>");
}

TEST(Collada, HasItsUnitsNamesSkinAnimationAndCamera) {
    const std::string_view number = "<param name='X' type='float'/>";
    const CookedModel cooked = cook(concat(
        "<COLLADA version='1.4.1'><asset><unit meter='0.5'/><up_axis>Z_UP</up_axis></asset>"
        "<library_cameras><camera id='c'><optics><technique_common><orthographic><xmag>4</xmag>"
        "<ymag>2</ymag><znear>1</znear><zfar>8</zfar></orthographic></technique_common></optics>"
        "</camera></library_cameras><library_geometries><geometry id='ID7'><mesh>",
        source("p", "float_array", "0 0 0 2 0 0 0 0 2", 3,
               concat(number, "<param name='Y' type='float'/><param name='Z' type='float'/>"), 3),
        "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices><triangles count='1'>"
        "<input semantic='VERTEX' source='#v' offset='0'/><p>0 1 "
        "2</p></triangles></mesh></geometry>"
        "</library_geometries><library_controllers><controller id='k'><skin source='#ID7'>",
        source("j", "Name_array", "b", 1, "<param name='JOINT' type='name'/>"),
        source("m", "float_array", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1", 1,
               "<param name='TRANSFORM' type='float4x4'/>", 16),
        source("w", "float_array", "1", 1, number),
        "<joints><input semantic='JOINT' source='#j'/><input semantic='INV_BIND_MATRIX' "
        "source='#m'/>"
        "</joints><vertex_weights count='3'><input semantic='JOINT' source='#j' offset='0'/>"
        "<input semantic='WEIGHT' source='#w' offset='1'/><vcount>1 1 1</vcount><v>0 0 0 0 0 0</v>"
        "</vertex_weights></skin></controller></library_controllers>"
        "<library_animations><animation id='rise'>",
        source("t", "float_array", "0 2", 2, number), source("z", "float_array", "0 8", 2, number),
        "<sampler id='s'><input semantic='INPUT' source='#t'/><input semantic='OUTPUT' "
        "source='#z'/>"
        "</sampler><channel source='#s' target='ID1/at.Z'/></animation></library_animations>"
        "<library_visual_scenes><visual_scene id='all'>"
        "<node id='ID1' sid='b' name='Mast'><translate sid='at'>0 0 0</translate></node>"
        "<node name='Flag'><instance_controller url='#k'/></node>"
        "<node name='Eye'><instance_camera url='#c'/></node></visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#all'/></scene></COLLADA>"));
    EXPECT_EQ(cooked.warnings, "");
    EXPECT_EQ(cooked.fragments(""),
              (std::vector<std::string>{"", "animation/Mast", "mesh/Flag", "skeleton/Mast"}));
    expect_points(placed(cooked, 1), {{0, 2, 0}, {1, 2, 0}, {0, 3, 0}});
    EXPECT_EQ(cooked.model().camera(0),
              (ModelCamera{ModelCamera::Projection::orthographic, 2, 2, 0.5F, 4}));
}

TEST(Collada, SaysThatAssimpCannotReadAMorph) {
    const std::string_view number = "<param name='X' type='float'/>";
    const std::string text = concat(
        "<COLLADA version='1.4.1'><library_geometries><geometry id='g'><mesh>",
        source("p", "float_array", "0 0 0 1 0 0 0 1 0", 3,
               concat(number, "<param name='Y' type='float'/><param name='Z' type='float'/>"), 3),
        "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices><triangles count='1'>"
        "<input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles></mesh>"
        "</geometry></library_geometries><library_controllers><controller id='k'>"
        "<morph source='#g' method='NORMALIZED'>",
        source("t", "IDREF_array", "g", 1, "<param name='IDREF' type='IDREF'/>"),
        source("w", "float_array", "0", 1, number),
        "<targets><input semantic='MORPH_TARGET' source='#t'/>"
        "<input semantic='MORPH_WEIGHT' source='#w'/></targets></morph></controller>"
        "</library_controllers><library_visual_scenes><visual_scene id='all'>"
        "<node><instance_controller url='#k'/></node></visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#all'/></scene></COLLADA>");
    EXPECT_TRUE(fails_with(CookedModel(bytes_of(text), {}, process_with_assimp).result,
                           "cannot read COLLADA's morph targets"));
}

TEST(Obj, ANormalThatPointsNowhereGivesWayToItsFaces) {
    for (const char* normal : {"0 0 0", "nan nan nan", "0 -nan(ind) 0", "-1.#IND00 -1.#IND00 1"}) {
        const CookedModel cooked =
            cook(concat("v 0 0 0\nv 1 0 0\nv 0 1 0\nvn ", normal, "\nf 1//1 2//1 3//1\n"));
        const MeshView mesh = cooked.first_mesh();
        EXPECT_NEAR(mesh.value(*mesh.find_attribute(Semantic::normal), 0)[2], 1, 0.01) << normal;
        EXPECT_EQ(cooked.warnings.empty(), normal == std::string_view("0 0 0"));
    }
}

TEST(Obj, AFaceWithTwoCornersIsALine) {
    const CookedModel cooked = cook("v 0 0 0\nv 1 0 0\nf 1 2\n");
    EXPECT_EQ(cooked.first_mesh().part(0).topology, Topology::lines);
    EXPECT_NE(cooked.warnings.find("two corners"), std::string::npos);
}

TEST(Obj, VPointsDownAndASmoothingGroupSharesNormals) {
    for (const std::string_view group : {"1", "off"}) {
        const CookedModel cooked =
            cook(concat("v 0 0 0\nv 0 1 0\nv 1 0 -1\nv -1 0 -1\nvt 0 0.25\ns ", group,
                        "\nf 1/1 3/1 2/1\nf 1/1 2/1 4/1\n"));
        const MeshView mesh = cooked.first_mesh();
        EXPECT_NEAR(mesh.value(*mesh.find_attribute(Semantic::uv), 0)[1], 0.75, 0.001);
        EXPECT_EQ(mesh.vertex_count(), group == "1" ? 4U : 6U);
    }
}

} // namespace
} // namespace galley
