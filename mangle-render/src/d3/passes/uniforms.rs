//! The uniform blocks, laid out as `view.glsl` and `lights.glsl` declare them.

use bytemuck::{Pod, Zeroable};
use mangle_core::prelude::*;

use super::programs::Features;
use super::shadows::{Tile, lamp_tiles, passes_of};
use crate::d3::camera::Projection;
use crate::d3::fog::Fog;
use crate::d3::frame::{
    CUBE_FACES, Frame3d, LampPass, MAX_CASCADES, MAX_DIRECTIONAL_LIGHTS, MAX_POINT_LIGHTS,
    MAX_SHADOWED_LAMPS, MatrixRows, ShadowPass, View3d, to_rows,
};

/// How many cascades a view can have.
pub(super) const MAX_SHADOW_LAYERS: usize = MAX_DIRECTIONAL_LIGHTS * MAX_CASCADES as usize;
pub(super) const MAX_LAMP_MAPS: usize = MAX_SHADOWED_LAMPS * CUBE_FACES.len();

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewBlock {
    world_to_clip: [f32; 16],
    clip_to_world: [f32; 16],
    clip_to_sky: [f32; 16],
    camera: [f32; 4],
    pixel_size: [f32; 2],
    time: f32,
    padding: f32,
}

impl ViewBlock {
    pub(super) fn new(view: &View3d, pixels: UVec2, time: f64) -> Self {
        /// An orthographic camera's parallel rays would all see one colour of sky, so its sky is drawn
        /// in perspective. This is the tangent of half that field of view.
        const ORTHOGRAPHIC_SKY_SPREAD: f32 = 0.4;
        let view_to_world = view.world_to_view.inverse();
        let half = vec2(view.view_to_clip.x_axis.x, view.view_to_clip.y_axis.y).recip();
        let (camera, spread) = match view.camera.projection {
            Projection::Perspective { .. } => (view_to_world.w_axis, half),
            Projection::Orthographic { .. } => {
                (view_to_world.z_axis, half / half.y.abs() * ORTHOGRAPHIC_SKY_SPREAD)
            }
        };
        Self {
            clip_to_world: (view_to_world * view.view_to_clip.inverse()).to_cols_array(),
            clip_to_sky: (view_to_world * Mat4::from_scale(spread.extend(-1.0))).to_cols_array(),
            camera: camera.to_array(),
            pixel_size: pixels.as_vec2().recip().to_array(),
            time: time as f32,
            ..Self::depth_only(view.world_to_clip())
        }
    }

    /// Fills in only what a shadow pass reads.
    pub(super) fn depth_only(world_to_clip: Mat4) -> Self {
        Self { world_to_clip: world_to_clip.to_cols_array(), ..Self::zeroed() }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LightsBlock {
    ambient: [f32; 4],
    /// The zenith, the horizon and the ground.
    sky: [[f32; 4]; 3],
    environment: [f32; 4],
    fog_color: [f32; 4],
    fog: [f32; 4],
    camera_plane: [f32; 4],
    light_counts: [u32; 4],
    directionals: [Directional; MAX_DIRECTIONAL_LIGHTS],
    points: [Point; MAX_POINT_LIGHTS],
    cascades: [Cascade; MAX_SHADOW_LAYERS],
    lamp_maps: [[LampMap; CUBE_FACES.len()]; MAX_SHADOWED_LAMPS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Point {
    position: [f32; 4],
    color: [f32; 4],
    cone: [f32; 4],
    first_map: u32,
    has_cube: u32,
    shadow_distance: f32,
    padding: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LampMap {
    world_to_view: MatrixRows,
    tile: [f32; 4],
    depth_terms: [f32; 2],
    spread: f32,
    texel_size: f32,
    blur_radius: f32,
    taps: u32,
    padding: [f32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Directional {
    to_light: [f32; 4],
    color: [f32; 4],
    cascades: [u32; 2],
    shadow_distance: f32,
    padding: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Cascade {
    world_to_map: MatrixRows,
    uv_scale: f32,
    texel_size: f32,
    blur_radius: f32,
    taps: u32,
    fade: [f32; 4],
}

impl LightsBlock {
    /// Returns the block, and the shader features for the view's kinds of light. `side` is the side
    /// of a shadow map layer, in texels.
    pub(super) fn new(frame: &Frame3d, view: &View3d, side: u32) -> (Self, Features) {
        let (lighting, passes, mut block) =
            (&frame.lighting, passes_of(frame, view), Self::zeroed());
        let padded = |vector: Vec3| vector.extend(0.0).to_array();
        let points = view.point_lights.start as usize..view.point_lights.end as usize;
        block.ambient = padded(lighting.ambient);
        block.camera_plane = view.forward().extend(-view.forward().dot(view.eye)).to_array();
        block.light_counts = [lighting.directional.len() as u32, points.len() as u32, 0, 0];
        if let Some(sky) = lighting.sky {
            block.sky = sky.map(padded);
        }
        if let Some(environment) = &lighting.environment {
            let is_background = environment.is_background.into();
            block.environment = [environment.scale, environment.rotation, is_background, 0.0];
        }
        if let Some(Fog { visibility, start, color, top, fade }) = lighting.fog {
            /// The exponent that leaves 5%.
            const HIDDEN: f32 = 3.0;
            block.fog_color = color.map_or([0.0; 4], |it| it.to_linear().with_w(1.0).to_array());
            let (top, thinning) = top.map_or((0.0, 0.0), |top| (top, HIDDEN / fade));
            block.fog = [HIDDEN / visibility, start, top, thinning];
        }
        for (slot, point) in block.points.iter_mut().zip(&lighting.points[points.clone()]) {
            slot.position = point.position.extend(point.range.powi(-2)).to_array();
            slot.color = padded(point.radiance);
            slot.cone = point.cone.axis.extend(point.cone.offset).to_array();
        }
        let mut lamps = 0;
        for (pass, tile) in lamp_tiles(frame, view, side) {
            let slot = &mut block.points[pass.light];
            if slot.shadow_distance == 0.0 {
                let shadows = lighting.points[points.start + pass.light].shadows;
                slot.shadow_distance = shadows.unwrap_or_default().distance;
                slot.first_map = (lamps * CUBE_FACES.len()) as u32;
                slot.has_cube = pass.face.is_some().into();
                lamps += 1;
            }
            block.lamp_maps[lamps - 1][pass.face.unwrap_or(0)] = LampMap::new(pass, tile, side);
        }
        for (index, light) in lighting.directional.iter().enumerate() {
            let first = passes.partition_point(|pass| pass.light < index);
            let end = passes.partition_point(|pass| pass.light <= index);
            let shadows = light.shadows.unwrap_or_default();
            block.directionals[index] = Directional {
                to_light: padded(-light.direction),
                color: padded(light.radiance),
                cascades: [first as u32, end as u32],
                shadow_distance: shadows.distance,
                padding: 0.0,
            };
            for (layer, pass) in passes.iter().enumerate().take(end).skip(first) {
                block.cascades[layer] =
                    Cascade::new(pass, shadows.softness, side, layer + 1 == end);
            }
        }
        let features = Features::DIRECTIONAL_LIGHTS.when(!lighting.directional.is_empty())
            | Features::POINT_LIGHTS.when(!view.point_lights.is_empty())
            | Features::SHADOWS.when(!passes.is_empty())
            | Features::LAMP_SHADOWS.when(lamps > 0)
            | Features::SKY.when(lighting.sky.is_some())
            | Features::PANORAMA.when(lighting.environment.is_some())
            | Features::FOG.when(lighting.fog.is_some());
        (block, features)
    }
}

impl Cascade {
    /// The fraction of a cascade's width over which it fades into the next cascade.
    const FADE: f32 = 0.05;

    fn new(pass: &ShadowPass, softness: f32, side: u32, is_last: bool) -> Self {
        let to_unit_cube = Mat4::from_scale(Vec3::splat(0.5)) * Mat4::from_translation(Vec3::ONE);
        let resolution = pass.resolution as f32;
        let fade = if is_last { resolution } else { Self::FADE.recip() };
        Self {
            world_to_map: to_rows(Affine3A::from_mat4(to_unit_cube * pass.world_to_clip)),
            uv_scale: pass.resolution.min(side) as f32 / side as f32,
            texel_size: pass.texel_size * (resolution / side as f32).max(1.0),
            blur_radius: (softness / resolution).min(0.2),
            taps: taps_for(softness),
            fade: [fade, fade, fade * pass.depth_range / (pass.texel_size * resolution), 0.0],
        }
    }
}

impl LampMap {
    fn new(LampPass { lens, .. }: &LampPass, tile: Tile, side: u32) -> Self {
        let (corner, scale) = (tile.corner.as_vec2() / side as f32, tile.side as f32 / side as f32);
        let at_infinity = lens.far / (lens.far - lens.near);
        Self {
            world_to_view: to_rows(lens.world_to_view),
            tile: [corner.x, corner.y, scale, tile.layer as f32],
            depth_terms: [at_infinity, at_infinity * lens.near],
            spread: lens.spread,
            texel_size: (tile.side as f32).recip(),
            blur_radius: lens.softness / lens.resolution as f32,
            taps: taps_for(lens.softness),
            padding: [0.0; 2],
        }
    }
}

/// The number of samples in a blur with a radius of `softness` texels.
fn taps_for(softness: f32) -> u32 {
    /// Dense enough that the blur's spiral of taps misses no texel, until `MAX_TAPS` is reached.
    const TAPS_PER_SQUARE_TEXEL: f32 = 2.0;
    const MIN_TAPS: u32 = 6;
    const MAX_TAPS: u32 = 64;
    let taps = (softness * softness * TAPS_PER_SQUARE_TEXEL).ceil() as u32;
    if taps == 0 { 1 } else { taps.clamp(MIN_TAPS, MAX_TAPS) }
}
