//! The copies of the game's files that are built into the program.

use mangle_render::assets::{Source, embed};

#[rustfmt::skip]
pub fn built_in() -> Source {
    embed!("assets", [
        "arena.ttf", "images/barrel.png", "images/bolt.png", "images/boss.png",
        "images/carrier.png", "images/chaser.png", "images/dart.png", "images/explosion.png",
        "images/eye.png", "images/firepower.png", "images/flame.png", "images/glow.png",
        "images/gunner.png", "images/logo.png", "images/missile.png", "images/nebula.jpg",
        "images/planet.png", "images/plasma.png", "images/player.png", "images/portal.png",
        "images/repair.png", "images/ring.png", "images/shard.png", "images/shield.png",
        "images/star.png", "images/turret.png", "sounds/blip.ogg", "sounds/boom.ogg",
        "sounds/hit.ogg", "sounds/music.ogg", "sounds/pickup.ogg", "sounds/shot.ogg",
        "sounds/whoosh.ogg",
    ])
}
