//! The keys, and the line that explains them.

use mangle_core::prelude::*;
use mangle_render::prelude::*;

const FADE_SECONDS: f32 = 0.35;
const HELP: &str =
    "N: next clip    Space: pause    W: wireframe    F: frame    drag: turn    wheel: zoom";

#[system]
pub(crate) fn obey_keys(
    model: &mut Model,
    animator: &mut Animator,
    #[extra] keys: &Keys,
    #[extra] assets: &Assets,
    mut cx: Context<crate::Viewer>,
) {
    model.wireframe ^= keys.just_pressed(Key::W);
    animator.paused ^= keys.just_pressed(Key::Space);
    if keys.just_pressed(Key::Escape) {
        cx.exit();
    }

    let Some(gltf) = assets.get(&model.file).filter(|gltf| !gltf.clips().is_empty()) else {
        return;
    };
    let clips = gltf.clips();
    let playing = clips.iter().position(|clip| clip.name() == animator.clip());
    let next = match playing {
        Some(at) if keys.just_pressed(Key::N) || keys.just_pressed(Key::Right) => at + 1,
        Some(at) if keys.just_pressed(Key::Left) => at + clips.len() - 1,
        Some(_) => return,
        // The file was saved without the clip.
        None => 0,
    };
    animator.crossfade(clips[next % clips.len()].name(), LoopMode::Loop, FADE_SECONDS);
    animator.paused = false;
}

#[system(stage = Render)]
pub(crate) fn draw_status(
    model: &Model,
    animator: &Animator,
    #[extra] assets: &Assets,
    #[extra] canvas: &mut Canvas,
) {
    let Some(gltf) = assets.get(&model.file) else { return };
    let (words, color) = match assets.error(&model.file) {
        Some(error) => (error.to_string(), Color::hex(0xa01818)),
        None => (format!("{}\n{HELP}", describe(&gltf, animator)), Color::BLACK.with_alpha(0.6)),
    };
    let (screen, margin) = (canvas.screen(), vec2(12.0, 6.0));
    let text = Text::formatted(words).with_size(15.0).with_wrap(screen.size().x - 2.0 * margin.x);
    let size = vec2(screen.size().x, canvas.measure(&text).y + 2.0 * margin.y);
    canvas.draw_on_screen(Rectangle::new(size, color).with_anchor(Anchor::BOTTOM_LEFT), screen.min);
    canvas.draw_on_screen(text.with_anchor(Anchor::BOTTOM_LEFT), screen.min + margin);
}

fn describe(gltf: &Gltf, animator: &Animator) -> String {
    let Vec3 { x, y, z } = gltf.bounds().size();
    let size = format!("{x:.3} × {y:.3} × {z:.3} m");
    match gltf.clip(animator.clip()) {
        Some(clip) => {
            format!("{size}    {}: {:.2} of {:.2} s", clip.name(), animator.time(), clip.duration())
        }
        None => size,
    }
}
