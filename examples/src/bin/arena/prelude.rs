//! What most files need: the engine, and the fields and events that the game's parts share.

pub use mangle_core::prelude::*;
pub use mangle_render::prelude::*;
pub use mangle_ui::prelude::*;
pub use serde::{Deserialize, Serialize};

pub use crate::combat::{Attack, Destroyed, Health, Hit, MaxHealth, Shield, Ship, Team};
pub use crate::director::Director;
pub use crate::enemies::Enemy;
pub use crate::game::Arena;
pub use crate::guns::{Damage, Gun};
pub use crate::motion::{Body, Engine, FIELD, Fenced, Lifetime, Radius, Spin, Velocity, easing};
pub use crate::pickups::{Collected, Gift};
pub use crate::player::{Act, Controls, Pilot, Player, PlayerPosition};
pub use crate::score::Score;
pub use crate::session::{NewGame, Phase, Session};
pub use crate::view::looks::{self, Look, depth};
pub use crate::view::parts::{Barrel, Bubble, Flame};
pub use crate::waves::{EnemyKind, Waves};
