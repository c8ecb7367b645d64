//! Footsteps, and gems that hum.

use std::f32::consts::TAU;

use crate::*;

#[derive(Schema)]
#[mangle(plugin, systems(make_hum, step, chime))]
pub(crate) struct SoundsPlugin;

pub(crate) fn hum() -> SoundSource {
    SoundSource::new("hum").with_range(20.0)
}

#[system(stage = Init)]
fn make_hum(#[extra] assets: &Assets) {
    let chord = |time: f32| [440.0, 442.0, 661.0].map(|pitch| 0.08 * (TAU * pitch * time).sin());
    assets.insert("hum", Sound::from_fn(1.0, |time| chord(time).iter().sum()));
}

#[system]
fn step(#[event] event: &ClipEvent, transform: &Transform3d, mut cx: Context<SoundsPlugin>) {
    if event.mark() == Some("step") {
        let thud = PlaySound::new("sounds/hit.ogg").with_pitch(0.5).with_volume(0.2);
        cx.post(thud.at(transform.position));
    }
}

#[system(when = Screen::Playing)]
fn chime(#[event] _: &Dropped, _: &SoundSource, mut cx: Context<SoundsPlugin>) {
    cx.post(PlaySound::new("sounds/pickup.ogg").with_volume(0.5).with_ignores_pause(true));
}
