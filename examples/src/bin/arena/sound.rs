//! What the rules' events sound like. It is a plugin, so that a build can leave it out.

use crate::missiles::{Blast, Target};
use crate::player::Dashed;
use crate::prelude::*;

#[derive(Schema)]
#[mangle(plugin, systems(play_music, shoot, launch, dash, hit, blast, explode, collect, blip))]
pub struct Sounds;

fn heard(sound: &'static str, position: Vec2, volume: f32) -> PlaySound {
    PlaySound::new(sound).with_volume(volume).with_pan(0.6 * position.x / FIELD.x)
}

/// Asking for the music that already plays only changes its volume.
#[system(while_paused)]
fn play_music(#[extra] phase: &States<Phase>, #[extra] audio: &mut Audio, mut cx: Context<Sounds>) {
    let is_quiet = matches!(phase.current(), Phase::Paused | Phase::Lost | Phase::Won);
    audio.music_ignores_pause = true;
    let volume = if is_quiet { 0.15 } else { 0.4 };
    cx.post(PlayMusic::new("sounds/music.ogg").with_volume(volume));
}

#[system]
fn shoot(#[event] _: &Added, _: &Damage, team: &Team, at: &Transform2d, mut cx: Context<Sounds>) {
    let pitch = if *team == Team::Player { 1.0 } else { 0.45 };
    cx.post(heard("sounds/shot.ogg", at.position, 0.035).with_pitch(pitch));
}

#[system]
fn launch(#[event] _: &Added, _: &Target, at: &Transform2d, mut cx: Context<Sounds>) {
    cx.post(heard("sounds/whoosh.ogg", at.position, 0.08).with_pitch(0.7));
}

#[system]
fn dash(#[event] dashed: &Dashed, mut cx: Context<Sounds>) {
    cx.post(heard("sounds/whoosh.ogg", dashed.0, 0.3).with_pitch(1.4));
}

#[system]
fn hit(#[event] hit: &Hit, mut cx: Context<Sounds>) {
    let (volume, pitch) = if hit.team == Team::Player { (0.45, 0.3) } else { (0.06, 1.0) };
    cx.post(heard("sounds/hit.ogg", hit.position, volume).with_pitch(pitch));
}

#[system]
fn blast(#[event] blast: &Blast, mut cx: Context<Sounds>) {
    cx.post(heard("sounds/boom.ogg", blast.position, 0.15).with_pitch(1.8));
}

/// The larger the wreck, the deeper and louder.
#[system]
fn explode(#[event] wreck: &Destroyed, mut cx: Context<Sounds>) {
    let size = if wreck.team == Team::Player { 2.4 } else { wreck.radius / 19.0 };
    cx.post(heard("sounds/boom.ogg", wreck.position, 0.24 * size).with_pitch(1.0 / size));
}

#[system]
fn collect(#[event] collected: &Collected, mut cx: Context<Sounds>) {
    cx.post(heard("sounds/pickup.ogg", collected.position, 0.3));
}

#[system]
fn blip(#[event] feedback: &UiFeedback, mut cx: Context<Sounds>) {
    let pitch = if *feedback == UiFeedback::Focused { 1.0 } else { 1.5 };
    cx.post(heard("sounds/blip.ogg", Vec2::ZERO, 0.2).with_pitch(pitch).with_ignores_pause(true));
}
