//! With Shift, the mouse shapes the land. Its collider, colours and trees follow by themselves.

use crate::prelude::*;

const RADIUS: f32 = 7.0;

fn is_sculpting(keys: &Keys) -> bool {
    keys.is_held(Key::LeftShift) || keys.is_held(Key::RightShift)
}

#[system]
pub(crate) fn hold_camera(orbit: &mut OrbitCamera, #[extra] keys: &Keys) {
    orbit.uses_mouse = !is_sculpting(keys);
}

/// Land with no collider is only scenery.
#[system]
pub(crate) fn sculpt(
    terrain: &mut Terrain,
    transform: &Transform3d,
    _solid: &Collider3d,
    #[extra] keys: &Keys,
    #[extra] mouse: &Mouse,
    #[extra] canvas: &Canvas,
    delta: Delta,
) {
    let brushes = [
        (MouseButton::Left, Brush::raise(RADIUS, 4.0 * delta.seconds())),
        (MouseButton::Right, Brush::lower(RADIUS, 4.0 * delta.seconds())),
        (MouseButton::Middle, Brush::smooth(RADIUS, 60.0 * delta.seconds())),
    ];
    if is_sculpting(keys)
        && let Some((_, brush)) = brushes.into_iter().find(|&(button, _)| mouse.is_held(button))
        && let Some(ray) = canvas.screen_to_ray(mouse.position())
        && let Some(hit) = terrain.cast_ray(ray, transform.world())
    {
        terrain.sculpt(hit.place, brush);
    }
}

#[system(stage = Render)]
pub(crate) fn explain(#[extra] mouse: &Mouse, #[extra] canvas: &mut Canvas) {
    if mouse.is_in_window() {
        let help = Text::new("Drag to look around. With Shift, drag to raise or lower the land.");
        let bottom = vec2(0.0, 20.0 - canvas.size().y / 2.0);
        canvas.draw_on_screen(help.with_size(16.0).with_outline(1.5), bottom);
    }
}
