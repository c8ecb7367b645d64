//! The level's own weapons. A scene places only their pads. What rises from a pad is its child, so
//! it rides wherever the pad goes, and is dropped with it.

use crate::boss::Turret;
use crate::checks::within;
use crate::combat::Hull;
use crate::director::WaveAnnounced;
use crate::prelude::*;

/// The waves in which a turret rises, counted from 1.
#[derive(Alias)]
pub struct Rota(Vec<usize>);

// A pad only describes what will rise. The aliases keep that from the systems that fight.
#[derive(Alias)]
pub struct Toughness(f32);

#[derive(Alias)]
pub struct Armament(Gun);

#[data]
#[serde(default)]
pub struct Emplacement {
    transform: Transform2d,
    #[mangle(alias = Rota)]
    waves: Vec<usize>,
    #[mangle(alias = Toughness)]
    #[serde(deserialize_with = "within::<1, 10_000, _, _>")]
    health: f32,
    #[mangle(alias = Armament)]
    gun: Gun,
    sprite: Sprite,
}

impl Default for Emplacement {
    fn default() -> Self {
        let (transform, sprite) = (Transform2d::IDENTITY, looks::PAD.sprite());
        Self { transform, waves: vec![1], health: 120.0, gun: Gun::PLAIN, sprite }
    }
}

/// Its dynamo rises with the turret that it shields. A scene writes the handle as a name.
#[data]
pub struct Generator {
    #[serde(default)]
    transform: Transform2d,
    shields: Handle<Emplacement>,
    #[mangle(alias = Toughness)]
    #[serde(default = "Generator::health", deserialize_with = "within::<1, 10_000, _, _>")]
    health: f32,
    #[serde(default = "Generator::sprite")]
    sprite: Sprite,
}

impl Generator {
    fn health() -> f32 {
        70.0
    }

    fn sprite() -> Sprite {
        looks::PAD.sprite().with_scale(0.38)
    }
}

/// The emplacement that a dynamo keeps shielded.
#[data(alias)]
pub struct Feeds(Handle<Emplacement>);

#[data]
pub struct Dynamo {
    #[mangle(compose)]
    hull: Hull,
    transform: Transform2d,
    radius: Radius,
    spin: Spin,
    enemy: Enemy,
    feeds: Feeds,
}

/// An event: this emplacement's time has come. It is delayed, so a save may have to hold it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rise(AnyHandle);

/// The delay is what is left of the lull.
#[system]
pub fn stand_by(
    #[event] _: &WaveAnnounced,
    waves: &Rota,
    #[extra] director: &Director,
    mut cx: Context<Arena>,
) {
    if waves.contains(&director.wave_number()) {
        cx.post_after(-director.clock, Rise(cx.handle()));
    }
}

#[system]
pub fn raise_turret(
    #[event] rise: &Rise,
    health: &Toughness,
    gun: &Armament,
    mut cx: Context<Arena>,
) -> SystemResult {
    if rise.0 == cx.handle() {
        let turret = cx.append_deferred(Turret::new(Vec2::ZERO, *health, *gun));
        cx.set_parent(turret, cx.handle())?;
    }
    Ok(())
}

#[system]
pub fn raise_dynamo(
    #[event] rise: &Rise,
    shields: &Handle<Emplacement>,
    health: &Toughness,
    mut cx: Context<Arena>,
) -> SystemResult {
    if rise.0 == *shields {
        let dynamo = cx.append_deferred(Dynamo {
            hull: Hull::new(Team::Enemies, looks::DYNAMO, *health),
            transform: Transform2d::IDENTITY.with_depth(looks::DYNAMO.depth),
            radius: Radius(looks::DYNAMO.radius),
            spin: Spin(2.0),
            enemy: Enemy { bounty: 40 },
            feeds: Feeds(*shields),
        });
        cx.set_parent(dynamo, cx.handle())?;
    }
    Ok(())
}

/// An event, sent down from an emplacement to whatever stands on it.
pub struct Power;

#[system]
pub fn supply(feeds: &Feeds, mut cx: Context<Arena>) {
    cx.post_down(*feeds, Power);
}

/// Only what has a gun, or a dynamo among the children would shield itself for ever.
#[system]
pub fn take_power(#[event] _: &Power, _: &Gun, shield: &mut Option<Shield>) {
    *shield = Some(Shield { seconds: 0.5 });
}

/// They go at once, and not at the end of the frame with the rest of the level.
#[system(on_exit = Phase::Playing)]
pub fn stand_down(_: &Enemy, mut cx: Context<Arena>) {
    cx.drop_deferred(cx.handle());
}
