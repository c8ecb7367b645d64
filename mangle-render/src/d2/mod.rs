//! 2D: the types that a game draws with, and the render passes for quads.

pub(crate) mod animation;
pub(crate) mod camera;
pub(crate) mod drawables;
pub(crate) mod lights;
pub(crate) mod passes;
pub(crate) mod sprite_sheet;
pub(crate) mod text;
pub(crate) mod tilemap;

use mangle_core::prelude::*;

use self::animation::AnimationSpeed;
use self::animation::systems::{animate, show_cell};
use self::drawables::{Circle, Line, Rectangle, Sprite, draw_each};
use crate::canvas::plugin::CanvasPlugin;
use crate::shaders::{advance_shader_time, read_screen_passes};

#[derive(Schema)]
#[mangle(plugins(CanvasPlugin), extra(AnimationSpeed))]
#[mangle(systems(
    animate,
    show_cell,
    draw_each::<Rectangle>,
    draw_each::<Circle>,
    draw_each::<Line>,
    draw_each::<Sprite>
))]
#[cfg_attr(feature = "scene", mangle(systems(animation::systems::resume_clip)))]
#[mangle(systems(drawables::flash::fade_flashes, advance_shader_time, read_screen_passes))]
pub(crate) struct SpritePlugin;
