//! The systems that move following cameras, after the world transforms are known and before the cameras
//! are read.

use mangle_core::prelude::*;
use mangle_transform::{Placement2d, Transform2d, follow_owner_2d, follow_parents_2d};

use super::pixels::PixelGrid;
use super::tracking::{Target, confine};
use super::{Follow2d, Followed};
use crate::base::{Rect, invert};
use crate::canvas::Canvas;
use crate::canvas::targets::CameraTarget;
use crate::d2::camera::Camera2d;
use crate::d2::drawables::{Circle, Draw, Rectangle, Sprite};

#[derive(Signature)]
pub(crate) struct Follower<'a> {
    follow: &'a mut Follow2d,
    transform: &'a mut Transform2d,
    camera: &'a Camera2d,
    image: Option<&'a CameraTarget>,
}

#[derive(Signature)]
struct Subject<'a> {
    row: AnyHandle,
    transform: &'a Transform2d,
    sprite: Option<&'a Sprite>,
    rectangle: Option<&'a Rectangle>,
    circle: Option<&'a Circle>,
}

/// Like [`Subject`], with the marker.
#[derive(Signature)]
struct Marked<'a> {
    row: AnyHandle,
    transform: &'a Transform2d,
    sprite: Option<&'a Sprite>,
    rectangle: Option<&'a Rectangle>,
    circle: Option<&'a Circle>,
    _followed: &'a Followed,
}

/// Also refuses a `Follow2d` that has no camera or no transform beside it.
#[system(optional, stage = Render)]
pub(crate) fn fade_shakes(
    #[exhaustive] follow: &mut Follow2d,
    _camera: &Camera2d,
    _transform: &Transform2d,
    delta: Delta,
) {
    follow.shaking = follow.shaking.and_then(|it| it.after(delta.seconds(), follow.shake_seconds));
}

#[system(optional, stage = Render)]
pub(crate) fn follow_targets<R: Schema>(mut it: Match<Follower, R>, delta: Delta) {
    let Some(own) = it.fields() else { return };
    let (row, at, camera) = (own.follow.target, own.transform.world(), *own.camera);
    let image_size = own.image.map(|image| image.size.as_vec2());
    let Some(canvas) = it.extra_of::<Canvas>() else { return };
    let area = image_size.unwrap_or(canvas.screen().size()) * camera.viewport.size();
    let view = Rect::around(Vec2::ZERO, (area / camera.zoom).abs()).mapped(at.to_affine()).size();

    let is_upright = at.x_axis.y == 0.0 && at.y_axis.x == 0.0;
    let pixels_per_unit = (camera.zoom / vec2(at.x_axis.x, at.y_axis.y)).abs();
    macro_rules! target {
        () => {
            |it| {
                let at = it.transform.world();
                let look = (it.sprite.map(|it| it as &dyn Draw))
                    .or(it.rectangle.map(|it| it as &dyn Draw))
                    .or(it.circle.map(|it| it as &dyn Draw));
                let grid = (canvas.viewport.is_pixel_art && is_upright)
                    .then(|| PixelGrid { pixels_per_unit, corner: corner_of(look, at, canvas) });
                Target { row: it.row, position: at.position, grid }
            }
        };
    }
    let target = match row == AnyHandle::default() {
        true => it.iter::<Marked>().next().map(target!()),
        false => it.peek::<Subject>(row).map(target!()),
    };

    let Some(own) = it.fields().filter(|_| view.is_finite()) else { return };
    let position = match target.filter(|it| it.position.is_finite()) {
        Some(target) => own.follow.track(&target, view, delta.seconds()),
        None => {
            own.follow.snap();
            confine(at.position, own.follow.room(view))
        }
    };
    let Some(to_local) = invert(own.transform.owner().to_affine()) else { return };
    if position == at.position || !position.is_finite() {
        return;
    }
    own.transform.position = to_local.transform_point2(position);
    if it.children(it.handle()).next().is_some() {
        if let Some(canvas) = it.extra_of_mut::<Canvas>() {
            canvas.visibility.any_followed = true;
        }
        follow_parents_2d(it.world());
    }
}

/// From a target's position to the top left corner of its picture. A turn or a squash is left out, since
/// the camera would wobble with it.
fn corner_of(look: Option<&dyn Draw>, at: Placement2d, canvas: &Canvas) -> Vec2 {
    let scale = at.scale().abs().round().max(Vec2::ONE);
    let upright = Transform2d::IDENTITY.with_scale(scale).local();
    let quad = look.and_then(|it| it.single_quad(canvas, &upright));
    quad.map(|it| Vec2::from(it.corners.0[0])).filter(|it| it.is_finite()).unwrap_or_default()
}

#[system(optional, stage = Render)]
pub(crate) fn place_followers_parts(
    transform: &mut Transform2d,
    #[owner] owner: &Transform2d,
    #[owner] _follow: &Follow2d,
) {
    follow_owner_2d(transform, owner);
}
