//! A level, and what stands in it. The maps' templates give the fields their values.

use crate::prelude::*;

#[data]
pub struct Level(Transform2d, Tilemap, Body2d, Occluder, InState<Screen>);
#[data]
pub struct Eye(Transform2d, Camera2d, Follow2d, InState<Screen>);

/// What the hero can touch. A collider with no body blocks nothing.
#[data]
pub struct Actor(Transform2d, Sprite, Animation, Collider2d);
#[data]
pub struct Coin(#[mangle(compose)] Actor, Worth);
#[data]
pub struct Owl(#[mangle(compose)] Actor, Speech);
#[data]
pub struct Fire(#[mangle(compose)] Actor, Option<Light2d>, Emitter2d, SoundSource);
#[data]
pub struct Exit(Transform2d, Option<Sprite>, Option<Animation>, Collider2d, Screen);
#[data]
pub struct Lift(Transform2d, Sprite, Body2d, Collider2d, Tween<Position2d>);
#[data]
pub struct Water(Transform2d, Rectangle, Collider2d, Waves);
#[data]
pub struct Glow(Transform2d, Light2d);
#[data]
pub struct Gloom(AmbientLight2d, Reverb);

#[data(alias)]
pub struct Worth(u32);
#[data(alias)]
pub struct Speech(String);

#[data]
#[derive(Shader)]
#[shader(file = "platformer/water.glsl")]
pub struct Waves;

#[system(on_enter = Screen::Title | Screen::Level(_) | Screen::Won)]
pub fn open(#[extra] screen: &States<Screen>, #[extra] score: &mut Score, mut cx: Context<Game>) {
    if screen.is(Screen::Title) {
        *score = Score::default();
    }
    score.level = if let Screen::Level(name) = screen.current() { name } else { "title" }.into();
    let map = Tilemap::from_asset(format!("platformer/{}.tmx", score.level)).with_spawning();
    let (origin, state) = (Transform2d::IDENTITY, InState(screen.current().clone()));
    let shadows = Occluder::Tiles("ground".into());
    cx.append_deferred(Level(origin, map, Body2d::fixed(), shadows, state.clone()));
    let follow = Follow2d::default().with_dead_zone(vec2(24.0, 40.0)).with_offset(Vec2::Y * 16.0);
    cx.append_deferred(Eye(origin, Camera2d::default(), follow, state));
}

#[system]
pub fn arrive(#[event] loaded: &MapLoaded, mut eyes: Query<&mut Follow2d>, mut cx: Context<Game>) {
    eyes.each(|follow| follow.bounds = loaded.map.area());
    if let Some(music) = loaded.map.properties.text("music") {
        cx.post(PlayMusic::new(music.to_owned()).with_volume(0.5));
    }
}

// Only the hero is on the layer that coins, owls and exits look for.
#[system]
pub fn collect(
    #[event] _: &Collision2d,
    worth: &Worth,
    #[extra] score: &mut Score,
    mut cx: Context<Game>,
) {
    if cx.drop_deferred(cx.handle()) {
        score.coins += *worth;
        cx.post(sound("coin").with_volume(0.4));
    }
}

/// An owl says its piece once.
#[system]
pub fn greet(#[event] _: &Collision2d, speech: &mut Speech, #[extra] screen: &mut States<Screen>) {
    if !speech.is_empty() {
        screen.push(Screen::Talking(std::mem::take(speech)));
    }
}

#[system]
pub fn leave(#[event] _: &Collision2d, next: &Screen, #[extra] screen: &mut States<Screen>) {
    screen.set(next.clone());
}
