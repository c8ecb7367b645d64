//! 2D: the types that a game draws with, and the render passes for quads.

pub(crate) mod animation;
pub(crate) mod camera;
pub(crate) mod drawables;
pub(crate) mod follow;
pub(crate) mod lights;
mod mesh;
mod nine_slice;
pub(crate) mod passes;
mod polygon;
pub(crate) mod sprite_sheet;
pub(crate) mod text;
pub(crate) mod tilemap;
mod tweens;

use mangle_core::prelude::*;
use mangle_tween::TweenPlugin;

use self::animation::AnimationSpeed;
use self::animation::systems::{animate, show_cell};
use self::drawables::{Circle, Line, Rectangle, Sprite, draw_each, warn_unplaced};
use self::mesh::Mesh2d;
use self::nine_slice::NineSlice;
use self::polygon::Polygon;
use self::tweens::{Opacity, Tint, tween_colors};
use crate::canvas::plugin::CanvasPlugin;
use crate::shaders::{advance_shader_time, read_screen_passes};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/shapes.md")]
struct ShapesManual;

/// The items that both the crate root and its prelude export.
pub(crate) mod prelude {
    pub use mangle_tween::prelude::*;

    pub use super::follow::{Follow2d, Followed};
    pub use super::mesh::{Mesh2d, Vertex2d};
    pub use super::nine_slice::{Borders, NineSlice, SliceFill};
    pub use super::polygon::Polygon;
    pub use super::tweens::{Opacity, Tint};
}

#[derive(Schema)]
#[mangle(plugins(CanvasPlugin, TweenPlugin), extra(AnimationSpeed))]
#[mangle(systems(tween_colors::<Tint>, tween_colors::<Opacity>))]
#[mangle(systems(
    animate,
    show_cell,
    draw_each::<Mesh2d>,
    draw_each::<NineSlice>,
    draw_each::<Polygon>,
    draw_each::<Rectangle>,
    draw_each::<Circle>,
    draw_each::<Line>,
    draw_each::<Sprite>
))]
#[mangle(systems(warn_unplaced::<Mesh2d>, warn_unplaced::<NineSlice>, warn_unplaced::<Polygon>))]
#[cfg_attr(feature = "scene", mangle(systems(animation::systems::resume_clip)))]
#[mangle(systems(drawables::flash::fade_flashes, advance_shader_time, read_screen_passes))]
pub(crate) struct SpritePlugin;
