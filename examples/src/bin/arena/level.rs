//! The level, and the simple things that a scene can place in it. Each is written in the scene as
//! the struct that it is here, and what is left out comes from its `Default`.

use mangle_core::Scene;

use crate::boss::Patrol;
use crate::checks::within;
use crate::director::WaveAnnounced;
use crate::prelude::*;
use crate::session::in_battle;

/// The level that is played without `--scene`.
pub const LEVEL: Asset<Scene> = Asset::new("arena.ron");

/// The scene's objects are this row's children, so they take its depth and hide with it. The engine
/// swaps them when the file is saved.
#[data]
pub struct Level(SceneInstance, Transform2d, Option<Hidden>);

impl Level {
    pub fn new(scene: Asset<Scene>) -> Self {
        Self(SceneInstance::new(scene), Transform2d::IDENTITY.with_depth(depth::LEVEL), None)
    }
}

/// Where the player begins.
#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Start {
    transform: Transform2d,
    #[serde(skip)]
    launch_site: LaunchSite,
}

#[derive(Mangle, Clone, Default)]
pub struct LaunchSite;

/// Carries its children round.
#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pivot {
    transform: Transform2d,
    #[mangle(alias = Spin)]
    #[serde(deserialize_with = "within::<-10, 10, _, _>")]
    spin: f32,
}

/// The kinds of enemy that may come out of a gate. None means all.
#[derive(Alias)]
pub struct Sends(Vec<EnemyKind>);

#[data]
#[serde(default)]
pub struct Gate {
    transform: Transform2d,
    #[mangle(alias = Sends)]
    sends: Vec<EnemyKind>,
    sprite: Sprite,
}

impl Default for Gate {
    fn default() -> Self {
        Self { transform: Transform2d::IDENTITY, sends: Vec::new(), sprite: looks::GATE.sprite() }
    }
}

/// A marker: it stops ships and bullets.
#[derive(Mangle, Clone, Default)]
pub struct Solid;

#[data]
#[serde(default)]
pub struct Pillar {
    transform: Transform2d,
    #[mangle(alias = Radius)]
    #[serde(deserialize_with = "within::<5, 300, _, _>")]
    radius: f32,
    sprite: Sprite,
    #[serde(skip)]
    solid: Solid,
}

impl Default for Pillar {
    fn default() -> Self {
        let (radius, sprite) = (looks::PILLAR.radius, looks::PILLAR.sprite());
        Self { transform: Transform2d::IDENTITY, radius, sprite, solid: Solid }
    }
}

/// Objects that have only just been loaded don't yet know where their parents are.
#[system(on_enter = Phase::Playing)]
pub fn locate_start(world: World<Arena>) {
    follow_parents_2d(world);
}

/// Every game begins with fresh objects, from the last good version of the file.
#[system(on_exit = Phase::Title | Phase::Playing)]
pub fn reset(level: &mut SceneInstance) {
    level.restart();
}

/// New objects have to be told of the wave that is under way.
#[system(when = in_battle)]
pub fn brief(#[event] _: &SceneLoaded, mut cx: Context<Arena>) {
    cx.post(WaveAnnounced);
}

/// Runs once for a new pillar, and again only if something changes its radius.
#[system(stage = PreRender)]
pub fn fit_sprite(_: &Solid, #[changed] radius: &Radius, sprite: &mut Sprite) {
    sprite.scale = 0.5 * *radius / looks::PILLAR.radius;
}

/// An event: no ship can be here.
pub struct Obstacle {
    position: Vec2,
    radius: f32,
}

#[system]
pub fn obstruct(_: &Solid, transform: &Transform2d, radius: &Radius, mut cx: Context<Arena>) {
    cx.post(Obstacle { position: transform.world_position(), radius: *radius });
}

/// Ships and pickups slide round it. The boss passes over.
#[system]
pub fn give_way(
    #[event] obstacle: &Obstacle,
    transform: &mut Transform2d,
    radius: &Radius,
    _: &Fenced,
    _: Without<Patrol>,
) {
    let (away, reach) = (transform.position - obstacle.position, obstacle.radius + *radius);
    if away.length() < reach {
        transform.position = obstacle.position + away.normalize_or(Vec2::X) * reach;
    }
}

/// An event: a bullet has struck a pillar here.
pub struct Ricochet(pub Vec2);

#[system]
pub fn stop_bullet(
    #[event] attack: &Attack,
    _: &Solid,
    transform: &Transform2d,
    radius: &Radius,
    mut cx: Context<Arena>,
) {
    if let Some(bullet) = attack.spends
        && let Some(point) = attack.lands_on(transform.world_position(), *radius)
        && cx.drop_deferred(bullet)
    {
        cx.post(Ricochet(point));
    }
}
