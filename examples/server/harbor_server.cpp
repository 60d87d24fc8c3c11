// A game's server: no window and no GPU, and a pack without the art. It loads the level of
// examples/harbor, makes collision of its heightmap, and sounds the water under what is there.
//
//     galley -C examples/harbor pack --variant server
//     harbor_server examples/harbor/packed/desktop-server

#include <galley/runtime/registry.h>
#include <galley/scene/components.h>
#include <galley/scene/instancing.h>
#include <galley/scene/world_matrices.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>

namespace {

/// What a physics engine would be given: heights in metres, on a grid around a point.
class HeightField {
public:
    static galley::Result<HeightField> from(const galley::Texture& map, galley::Float3 centre,
                                            galley::Float3 size) {
        const bool is_wide = map.format() == galley::PixelFormat::r16;
        if ((!is_wide && map.format() != galley::PixelFormat::r8) || map.width() < 2 ||
            map.height() < 2) {
            return galley::Error{galley::ErrorCode::unsupported,
                                 "a heightmap is r8 or r16, and at least 2x2"};
        }
        HeightField field;
        field.columns_ = map.width();
        field.rows_ = map.height();
        field.centre_ = centre;
        field.size_ = size;
        const galley::Bytes texels = map.mip(0);
        for (std::size_t i = 0; i < field.columns_ * field.rows_; ++i) {
            const float share = is_wide ? float(galley::load<std::uint16_t>(&texels[2 * i])) / 65535
                                        : float(texels[i]) / 255;
            field.heights_.push_back(centre[1] + share * size[1]);
        }
        return field;
    }

    [[nodiscard]] std::size_t triangle_count() const { return 2 * (columns_ - 1) * (rows_ - 1); }

    /// Past the edge, that of the edge.
    [[nodiscard]] float height_at(float x, float z) const {
        const auto [column, across] = cell_of((x - centre_[0]) / size_[0], columns_);
        const auto [row, down] = cell_of((z - centre_[2]) / size_[2], rows_);
        const float* const corner = &heights_[row * columns_ + column];
        return std::lerp(std::lerp(corner[0], corner[1], across),
                         std::lerp(corner[columns_], corner[columns_ + 1], across), down);
    }

private:
    /// Which cell `place`, from -0.5 to 0.5, lies in, and how far into it.
    static std::pair<std::size_t, float> cell_of(float place, std::size_t points) {
        const float along = std::fmin(std::fmax(place + 0.5F, 0.F), 1.F) * float(points - 1);
        const std::size_t cell = std::min(static_cast<std::size_t>(along), points - 2);
        return {cell, along - float(cell)};
    }

    std::size_t columns_ = 0, rows_ = 0;
    galley::Float3 centre_ = {}, size_ = {};
    std::vector<float> heights_;
};

galley::Float3 position_of(const galley::World& world, galley::Entity entity) {
    const galley::Matrix4 matrix = world_matrix(world, entity);
    return {matrix[12], matrix[13], matrix[14]};
}

galley::Result<HeightField> build_ground(galley::World& world, galley::Registry& assets) {
    const galley::Entity seabed = world.find_named("seabed");
    const auto* collider = seabed ? world.find<galley::StaticCollider>(seabed) : nullptr;
    if (collider == nullptr)
        return galley::Error{galley::ErrorCode::not_found, "the level has no seabed"};
    // The level needs it, so it is in memory already.
    GALLEY_LET(const auto map, assets.load_now<galley::Texture>(collider->heightmap.address));
    return HeightField::from(*map, position_of(world, seabed), collider->size);
}

galley::Result<void> serve(const char* folder) {
    galley::Vfs vfs;
    vfs.mount("/content", galley::host_directory(folder));
    GALLEY_LET(galley::Registry assets, galley::Registry::open(vfs, "/content"));
    GALLEY_LET(const auto dock, assets.load_now<galley::Level>("assets:/Game/Scenes/dock"));

    galley::TypeRegistry types;
    GALLEY_TRY(galley::add_builtin_components(types));
    galley::World world;
    // It has no use for the game's beacons.
    GALLEY_TRY(
        galley::instantiate(world, *dock, types, {.unknown = galley::UnknownComponents::skip}));
    GALLEY_LET(const HeightField ground, build_ground(world, assets));

    std::cout << "The " << dock->name() << " has " << world.size() << " entities and needs "
              << assets.held_count() << " assets. Its seabed has " << ground.triangle_count()
              << " triangles.\n"
              << std::fixed << std::setprecision(2);
    for (const char* name : {"ferry", "tea", "gunpowder"}) {
        const galley::Entity entity = world.find_named(name);
        if (!entity) continue;
        const galley::Float3 at = position_of(world, entity);
        std::cout << "  " << -ground.height_at(at[0], at[2]) << " m of water under the " << name
                  << '\n';
    }
    return {};
}

} // namespace

int main(int argc, char** argv) {
    const galley::Result<void> served = serve(argc > 1 ? argv[1] : "packed/desktop-server");
    if (!served) std::cerr << "harbor_server: " << served.error().message << '\n';
    return served ? 0 : 1;
}
