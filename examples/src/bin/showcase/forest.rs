//! Pines, wherever the ground suits them. They are no rows: each frame asks the terrain where they
//! stand, so they follow sculpting. All are one mesh, and so one draw call.

use std::f32::consts::TAU;

use mangle_render::GeometryError;

use crate::prelude::*;

const PINE: Asset<Geometry> = Asset::new("pine");

#[derive(Mangle, Clone, Serialize, Deserialize)]
#[mangle(leaf)]
pub(crate) struct Forest {
    /// How many places are tried.
    seeds: u32,
    /// The lowest ground and the highest that they grow on.
    heights: (f32, f32),
    /// How tall the usual one is.
    size: f32,
    colors: (Color, Color),
}

#[system(stage = Init)]
pub(crate) fn make_pine(#[extra] assets: &Assets) -> Result<(), GeometryError> {
    const SIDES: u32 = 7;
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (radius, foot, top) in [(0.3, 0.0, 0.55), (0.23, 0.27, 0.78), (0.15, 0.55, 1.0)] {
        let tip = positions.len() as u32;
        positions.push(Vec3::Y * top);
        for side in 0..SIDES {
            let Vec2 { x, y } = Vec2::from_angle(side as f32 * TAU / SIDES as f32 + top * 9.0);
            positions.push(vec3(x * radius, foot, -y * radius));
            triangles.push([tip, tip + 1 + side, tip + 1 + (side + 1) % SIDES]);
        }
    }
    assets.insert(PINE, Geometry::new(positions, triangles)?);
    Ok(())
}

#[system(stage = Render)]
pub(crate) fn draw(
    forest: &Forest,
    terrain: &Terrain,
    transform: &Transform3d,
    #[extra] canvas: &mut Canvas,
) {
    let (pine, mut dice) = (Mesh::Geometry(PINE), fastrand::Rng::with_seed(1));
    for _ in 0..forest.seeds {
        let [x, z, size, shade, luck] = [(); 5].map(|()| dice.f32());
        let place = (vec2(x, z) - 0.5) * terrain.size();
        let Some(height) = terrain.height_at(place) else { continue };
        let (lowest, highest) = forest.heights;
        // They thin out towards the tree line.
        let is_in_belt = height > lowest && height < highest - (highest - lowest) * luck;
        if is_in_belt && terrain.normal_at(place).is_some_and(|normal| normal.y > 0.75) {
            let tree = Transform3d::at(vec3(place.x, height - 0.1, place.y))
                .with_rotation(Quat::from_rotation_y(shade * 99.0))
                .with_scale(Vec3::splat(forest.size * (0.6 + 0.8 * size)));
            let needles = Material::new(forest.colors.0.mix(forest.colors.1, shade));
            canvas.draw_3d((&pine, &needles.with_roughness(1.0)), transform.world() * tree.local());
        }
    }
}
