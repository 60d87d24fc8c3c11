#include <galley/formats/skeleton.h>

#include "formats/records.h"

#include <algorithm>
#include <numeric>

namespace galley {
namespace {

using namespace records;

constexpr std::uint32_t no_parent = 0xFFFFFFFF;

struct BoneRecord {
    TextRun name;
    std::uint32_t parent = no_parent;
    std::uint32_t node = 0;
    Float3 translation = {};
    Float4 rotation = {};
    Float3 scale = {};
};

struct JointRecord {
    std::uint32_t bone = 0;
    Matrix4 inverse_bind = {};
};

static_assert(sizeof(BoneRecord) == 56 && sizeof(JointRecord) == 68);

struct Records {
    BoneRecord bone;
    JointRecord joint;
};

void describe(StructType<BoneRecord>& type) {
    type.field("name", &BoneRecord::name, {})
        .field("parent", &BoneRecord::parent, {})
        .field("node", &BoneRecord::node, {})
        .field("translation", &BoneRecord::translation, {})
        .field("rotation", &BoneRecord::rotation, {})
        .field("scale", &BoneRecord::scale, {});
}

void describe(StructType<JointRecord>& type) {
    type.field("bone", &JointRecord::bone, {})
        .field("inverse_bind", &JointRecord::inverse_bind, {});
}

void describe(StructType<Records>& type) {
    type.field("SKEL", &Records::bone, {}).field("JNTS", &Records::joint, {});
}

} // namespace

AssetType SkeletonView::type() {
    return {"SKL", 1, type_of<Records>().signature};
}

Result<SkeletonView> SkeletonView::open(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    SkeletonView view;
    GALLEY_LET(view.bones_, chunk_of<BoneRecord>(chunks, "SKEL"));
    GALLEY_LET(view.joints_, chunk_of<JointRecord>(chunks, "JNTS"));
    GALLEY_LET(view.by_name_, chunks.array<std::uint32_t>("ORDR"));
    GALLEY_LET(view.text_, chunk_of<char>(chunks, "TEXT"));
    GALLEY_TRY(view.check());
    return view;
}

Result<void> SkeletonView::check() const {
    if (bones_.empty() || by_name_.size() != bone_count()) {
        return damaged("skeleton", "bones are missing");
    }
    for (std::size_t i = 0; i < bone_count(); ++i) {
        const auto record = record_at<BoneRecord>(bones_, i);
        if (!record.name.within(text_) || (record.parent != no_parent && record.parent >= i) ||
            by_name_[i] >= bone_count()) {
            return damaged("skeleton", concat("bone ", i, " is malformed"));
        }
    }
    for (std::size_t i = 0; i < joint_count(); ++i) {
        if (joint(i).bone >= bone_count()) {
            return damaged("skeleton", concat("joint ", i, " has no bone"));
        }
    }
    return {};
}

std::size_t SkeletonView::bone_count() const {
    return bones_.size() / sizeof(BoneRecord);
}

SkeletonBone SkeletonView::bone(std::size_t index) const {
    const auto record = record_at<BoneRecord>(bones_, index);
    return {.name = record.name.in(text_),
            .parent = record.parent == no_parent ? std::nullopt : std::optional(record.parent),
            .node = record.node,
            .rest = {record.translation, record.rotation, record.scale}};
}

std::optional<std::uint32_t> SkeletonView::find_bone(std::string_view name) const {
    const auto found = std::partition_point(by_name_.begin(), by_name_.end(),
                                            [&](std::uint32_t i) { return bone(i).name < name; });
    if (found == by_name_.end() || bone(*found).name != name) return std::nullopt;
    return *found;
}

std::size_t SkeletonView::joint_count() const {
    return joints_.size() / sizeof(JointRecord);
}

SkeletonJoint SkeletonView::joint(std::size_t index) const {
    const auto record = record_at<JointRecord>(joints_, index);
    return {record.bone, record.inverse_bind};
}

Buffer write_skeleton(std::span<const SkeletonBone> bones, std::span<const SkeletonJoint> joints) {
    Buffer bone_records, joint_records, text;
    for (const SkeletonBone& bone : bones) {
        ByteWriter(bone_records)
            .value(BoneRecord{TextRun::append(text, bone.name), bone.parent.value_or(no_parent),
                              bone.node, bone.rest.translation, bone.rest.rotation,
                              bone.rest.scale});
    }
    for (const SkeletonJoint& joint : joints) {
        ByteWriter(joint_records).value(JointRecord{joint.bone, joint.inverse_bind});
    }
    std::vector<std::uint32_t> by_name(bones.size());
    std::iota(by_name.begin(), by_name.end(), 0U);
    std::sort(by_name.begin(), by_name.end(), [&](std::uint32_t a, std::uint32_t b) {
        return std::pair(bones[a].name, a) < std::pair(bones[b].name, b);
    });
    const Chunk chunks[] = {{"SKEL", bone_records},
                            {"JNTS", joint_records},
                            {"ORDR", bytes_of(std::span(by_name))},
                            {"TEXT", text}};
    return write_chunks(chunks);
}

} // namespace galley
