//! Framing, panning and zooming.

use mangle_core::prelude::*;
use mangle_render::prelude::*;

/// In units of the screen, each second.
const PAN_SPEED: f32 = 700.0;
/// Doublings for each second of a key, and for each notch of the wheel.
const KEY_ZOOM: f32 = 1.5;
const WHEEL_ZOOM: f32 = 0.25;
const MAX_ZOOM: f32 = 64.0;

#[derive(Mangle, Default)]
pub(crate) struct Eye {
    transform: Transform2d,
    camera: Camera2d,
    framing: Framing,
}

/// Where the map lies.
#[derive(Mangle, Default)]
#[mangle(leaf)]
pub(crate) struct Framing {
    bounds: Rect,
    is_due: bool,
}

impl Framing {
    /// The zoom that shows all of it. Above 1 it is whole, so that all pixels are alike.
    fn zoom(&self, screen: Vec2) -> f32 {
        let fit = (screen / self.bounds.size().max(Vec2::ONE)).min_element().min(MAX_ZOOM);
        if fit > 1.0 { fit.floor() } else { fit }
    }
}

/// A reload leaves the camera where it is.
#[system]
pub(crate) fn frame_map(#[event] loaded: &MapLoaded, mut framings: Query<&mut Framing>) {
    let bounds = loaded.map.bounds().unwrap_or_default();
    framings.each(|framing| *framing = Framing { bounds, is_due: !loaded.is_reload });
}

#[system]
pub(crate) fn steer(
    transform: &mut Transform2d,
    camera: &mut Camera2d,
    framing: &mut Framing,
    #[extra] keys: &Keys,
    #[extra] mouse: &Mouse,
    #[extra] canvas: &Canvas,
    delta: Delta,
) {
    let whole = framing.zoom(canvas.size());
    if std::mem::take(&mut framing.is_due) || keys.just_pressed(Key::F) {
        (transform.position, camera.zoom) = (framing.bounds.point(Anchor::CENTER), whole);
    }

    let arrows = vec2(keys.axis(Key::Left, Key::Right), keys.axis(Key::Down, Key::Up));
    let letters = vec2(keys.axis(Key::A, Key::D), keys.axis(Key::S, Key::W));
    let drag = if mouse.is_held(MouseButton::Left) { mouse.motion() } else { Vec2::ZERO };
    let pan = (arrows + letters).clamp_length_max(1.0) * PAN_SPEED * delta.seconds() - drag;
    transform.position += pan / camera.zoom;

    let held = keys.axis(Key::Minus, Key::Equal) + keys.axis(Key::KeypadSubtract, Key::KeypadAdd);
    let doublings = held * KEY_ZOOM * delta.seconds() + mouse.wheel().y * WHEEL_ZOOM;
    let zoom = (camera.zoom * doublings.exp2()).clamp(whole / 8.0, MAX_ZOOM);
    if mouse.wheel().y != 0.0 {
        // What is under the cursor stays there.
        transform.position += mouse.position() * (camera.zoom.recip() - zoom.recip());
    }
    camera.zoom = zoom;
}
