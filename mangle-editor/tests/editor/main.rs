//! The editor, through its API and through simulated clicks and keys.

mod desk;
mod editing;
mod effects;
mod files;
mod fonts;
mod game;
mod insight;
mod inspector;
mod map_colliders;
mod map_objects;
mod overlays;
mod playing;
mod restarts;
mod shaders;
mod space;
mod tools;
mod tree;
mod undo;
mod viewport;
