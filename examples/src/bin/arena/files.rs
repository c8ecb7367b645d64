//! The game's files: the copies that are built into the program, and loading them ahead.

use crate::prelude::*;

macro_rules! files {
    ($($path:tt,)*) => {
        const PATHS: &[&str] = &[$($path),*];

        pub fn built_in() -> Source {
            cfg_select! {
                feature = "built-in-files" => embed!("assets", [$($path),*]),
                _ => Source::embedded(&[]),
            }
        }
    };
}

files! {
    "arena.ron", "arena.ttf", "images/barrel.png", "images/bolt.png", "images/boss.png",
    "images/carrier.png", "images/chaser.png", "images/dart.png", "images/dynamo.png",
    "images/explosion.png", "images/eye.png", "images/firepower.png", "images/flame.png",
    "images/gate.png", "images/glow.png", "images/gunner.png", "images/logo.png",
    "images/missile.png", "images/nebula.jpg", "images/pad.png", "images/pillar.png",
    "images/planet.png", "images/plasma.png", "images/player.png", "images/portal.png",
    "images/repair.png", "images/ring.png", "images/shard.png", "images/shield.png",
    "images/star.png", "images/turret.png", "prefabs/outpost.ron", "sounds/blip.ogg",
    "sounds/boom.ogg", "sounds/hit.ogg", "sounds/music.ogg", "sounds/pickup.ogg", "sounds/shot.ogg",
    "sounds/whoosh.ogg",
}

/// A file is otherwise read when it is first needed, and the first explosion would be late.
pub fn preload(assets: &Assets) {
    for &path in PATHS {
        match path.split_once('/') {
            Some(("images", _)) => assets.load(&Asset::<Image>::new(path)),
            #[cfg(feature = "sound")]
            Some(("sounds", _)) => assets.load(&Asset::<Sound>::new(path)),
            _ => {}
        }
    }
}
