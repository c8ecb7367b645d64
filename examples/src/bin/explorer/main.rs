//! A robot looks for gems in a ruin, in the third person. `assets/explorer/island.ron` has the world.

mod menu;
#[cfg(feature = "sound")]
mod sound;
#[cfg(test)]
mod tests;

use mangle_core::prelude::*;
use mangle_physics::prelude::*;
use mangle_render::prelude::*;
use serde::Deserialize;

use crate::menu::{MenuPlugin, Screen};

#[derive(Action)]
enum Act {
    #[bind(WASD, ARROWS, LeftStick)]
    Move,
    #[bind(Key::LeftShift)]
    Walk,
    #[bind(Key::Space, GamepadButton::South)]
    Jump,
    #[bind(Key::Escape, GamepadButton::Start)]
    Pause,
}

#[derive(Mangle)]
struct Level(SceneInstance, InState<Screen>);

#[derive(Mangle, Deserialize)]
struct Hero {
    transform: Transform3d,
    collider: Collider3d,
    character: Character3d,
    model: Model,
    animator: Animator,
    #[serde(default)]
    followed: Followed,
}

#[derive(Mangle, Deserialize)]
struct Eye {
    transform: Transform3d,
    camera: Camera3d,
    controller: ThirdPersonCamera,
}

#[derive(Mangle, Deserialize)]
struct Sun {
    transform: Transform3d,
    light: DirectionalLight,
    sky: Sky,
    fog: Fog,
}

#[derive(Mangle, Deserialize)]
struct Prop {
    #[serde(default)]
    transform: Transform3d,
    model: Option<Model>,
    terrain: Option<Terrain>,
    water: Option<Water>,
    body: Option<Body3d>,
    collider: Option<Collider3d>,
}

/// Only gems have lights, so systems find them by that field.
#[derive(Mangle, Deserialize)]
struct Gem {
    transform: Transform3d,
    mesh: Mesh,
    material: Material,
    light: PointLight,
    collider: Collider3d,
    #[cfg(feature = "sound")]
    #[serde(default = "sound::hum")]
    hum: SoundSource,
}

#[derive(Schema)]
#[mangle(plugins(Physics3dPlugin, Render3dPlugin, ActionsPlugin<Act>, MenuPlugin))]
#[cfg_attr(feature = "sound", mangle(plugins(sound::SoundsPlugin)))]
#[mangle(types(Level, Hero, Eye, Sun, Prop, Gem))]
#[mangle(systems(start, steer, animate, fade, spin, collect))]
struct Explorer;

#[system(on_enter = Screen::Playing)]
fn start(mut cx: Context<Explorer>) {
    cx.append_deferred(Level(SceneInstance::new("explorer/island.ron"), InState(Screen::Playing)));
}

#[system(stage = FixedUpdate)]
fn steer(
    character: &mut Character3d,
    transform: &mut Transform3d,
    cameras: Query<&ThirdPersonCamera>,
    #[extra] actions: &Actions,
    delta: Delta,
) {
    let Some(camera) = cameras.iter().next() else { return };
    let speed = if actions.is_held(Act::Walk) { 1.4 } else { 5.5 };
    let wish = camera.heading(actions.vector(Act::Move)) * speed;
    let grip = if character.is_grounded() { 30.0 } else { 12.0 };
    let level = character.velocity.xz().move_towards(wish.xz(), grip * delta.seconds());
    character.velocity = character.velocity.with_xz(level);
    if wish != Vec3::ZERO {
        // A glTF model faces +z.
        let facing = Quat::from_rotation_y(wish.x.atan2(wish.z));
        transform.rotation = transform.rotation.rotate_towards(facing, 12.0 * delta.seconds());
    }
    if actions.just_pressed(Act::Jump) {
        character.jump(7.5);
    } else if actions.just_released(Act::Jump) {
        character.cut_jump();
    }
    // Robots don't swim.
    if transform.position.y < -3.0 {
        transform.position = vec3(0.0, 2.0, 12.0);
    }
}

#[system]
fn animate(animator: &mut Animator, character: &Character3d) {
    animator.set_blend("Move", character.velocity.xz().length());
    animator.crossfade(if character.is_grounded() { "Move" } else { "Jump" }, LoopMode::Loop, 0.15);
}

#[system]
fn fade(model: &mut Model, _: &Followed, cameras: Query<&ThirdPersonCamera>) {
    cameras.iter().for_each(|it| model.color.a = (it.current_distance() - 0.4).clamp(0.0, 1.0));
}

#[system]
fn spin(transform: &mut Transform3d, _: &PointLight, delta: Delta) {
    transform.rotation *= Quat::from_rotation_y(2.0 * delta.seconds());
}

#[system]
fn collect(
    #[event] collision: &Collision3d,
    _: &Character3d,
    gems: Query<&PointLight>,
    #[extra] screen: &mut States<Screen>,
    mut cx: Context<Explorer>,
) {
    let is_taken = gems.get(collision.other).is_some() && cx.drop_deferred(collision.other);
    if is_taken && gems.iter().count() == 1 {
        screen.push(Screen::Won);
    }
}

fn main() -> Result<(), mangle_render::Error> {
    let options = CommandLine::new("Find the gems. WASD runs, Shift walks, Space jumps.").parse();
    let app = App::new("Mangle Explorer").options(options).skip_unseen_frames();
    app.run(&mut Registry::<Explorer>::default())
}
