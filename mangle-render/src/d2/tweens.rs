//! Tweens of the colours of drawables.

use mangle_core::Identity;
use mangle_core::prelude::*;
use mangle_tween::{Tween, TweenTarget, Tweenable};

use super::drawables::{Circle, Line, Rectangle, Sprite};
use super::mesh::Mesh2d;
use super::nine_slice::NineSlice;
use super::polygon::Polygon;
use super::text::Text;
use super::tilemap::Tilemap;
use crate::base::Color;
use crate::canvas::Canvas;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tweens.md")]
struct Manual;

/// A `Tween<Tint>` moves the `color` of each sprite, text, shape and map beside it, with its alpha.
#[derive(Mangle, Clone, Copy, Debug)]
pub struct Tint;

/// A `Tween<Opacity>` moves the alpha of each sprite, text, shape and map beside it.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)] struct Ghost(Transform2d, Sprite, Tween<Opacity>);
///
/// let fade_in = Tween::new().from(0.0).to(1.0, 0.5);
/// let ghost = Ghost(Transform2d::IDENTITY, Sprite::new("ghost.png"), fade_in);
/// ```
#[derive(Mangle, Clone, Copy, Debug)]
pub struct Opacity;

impl TweenTarget for Tint {
    type Field = Color;
    type Value = Color;

    fn value(color: &mut Color) -> &mut Color {
        color
    }
}

impl TweenTarget for Opacity {
    type Field = Color;
    type Value = f32;

    fn value(color: &mut Color) -> &mut f32 {
        &mut color.a
    }
}

impl Tweenable for Color {
    type Change = Self;

    fn towards(self, goal: Self, amount: f32) -> Self {
        Self::from_vec4(self.to_vec4().towards(goal.to_vec4(), amount))
    }

    fn moved(self, change: Self, amount: f32) -> Self {
        Self::from_vec4(self.to_vec4().moved(change.to_vec4(), amount))
    }
}

/// One system for all the drawables, so that a tween beside two of them advances once.
#[system(optional, while_paused, stage = FixedUpdate | PreRender | PostRender)]
pub(super) fn tween_colors<X: TweenTarget<Field = Color> + Identity, R: Schema>(
    #[exhaustive] tween: &mut Tween<X>,
    sprite: Option<&mut Sprite>,
    text: Option<&mut Text>,
    rectangle: Option<&mut Rectangle>,
    circle: Option<&mut Circle>,
    line: Option<&mut Line>,
    polygon: Option<&mut Polygon>,
    nine_slice: Option<&mut NineSlice>,
    mesh: Option<&mut Mesh2d>,
    tilemap: Option<&mut Tilemap>,
    #[extra] canvas: &mut Canvas,
    delta: Delta,
    mut cx: Context<R>,
) {
    macro_rules! colors {
        ($($field:ident),*) => { [$($field.map(|it| &mut it.color)),*] };
    }
    let colors = colors!(sprite, text, rectangle, circle, line, polygon, nine_slice, mesh, tilemap);
    let mut values = colors.into_iter().flatten().map(X::value);
    let Some(first) = values.next() else {
        if !tween.is_finished() {
            let needed = "Sprite`, `Text`, shape or `Tilemap";
            canvas.warnings.missing_field::<Tween<X>>(cx.shape().name(), needed);
        }
        return;
    };
    let (before, is_step) = (*first, cx.stage() == Stage::FixedUpdate && !tween.is_finished());
    tween.play(first, delta, &mut cx);
    // The first drawable leads. An idle tween leaves the others their own colours.
    if is_step || *first != before {
        values.for_each(|other| *other = *first);
    }
}
