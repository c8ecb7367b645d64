//! Random numbers that a save carries on.

use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::function::Registered;
use crate::{ScriptCall, Scripts};

/// The extra data behind scripts' `random`. Every run gets the same numbers unless it is replaced,
/// and saves and snapshots hold it. Transient rows have dice of their own, seeded from this at their
/// first roll, which a load leaves alone.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_script::{ScriptDice, ScriptPlugin};
/// # #[derive(Schema)] #[mangle(plugins(ScriptPlugin))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// *registry.extra_of_mut().unwrap() = ScriptDice::new(7);
/// ```
#[derive(Mangle, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[mangle(leaf)]
pub struct ScriptDice {
    seed: u64,
}

impl ScriptDice {
    /// From a seed.
    pub fn new(seed: u64) -> Self {
        Self { seed }
    }
}

/// A load doesn't rewind transient rows, so their rolls mustn't change what saved rows get.
fn roll<T>(call: &mut ScriptCall, pick: impl FnOnce(&mut fastrand::Rng) -> T) -> T {
    let is_transient = call.world.contains(call.row) && call.world.is_transient(call.row);
    let mut seed = &mut call.world.extra_of_mut::<ScriptDice>().expect("the plugin lists it").seed;
    if is_transient {
        let first = !*seed;
        seed = Scripts::of(call.world).transient_seed.get_or_insert(first);
    }
    let mut generator = fastrand::Rng::with_seed(*seed);
    let picked = pick(&mut generator);
    *seed = generator.get_seed();
    picked
}

pub(super) fn functions() -> [Registered; 3] {
    [
        Registered::new("random", |call: &mut ScriptCall| roll(call, |dice| dice.f64())),
        Registered::new("random", |call: &mut ScriptCall, from: f64, to: f64| {
            from + (to - from) * roll(call, |dice| dice.f64())
        }),
        Registered::new("random_int", |call: &mut ScriptCall, from: i64, to: i64| {
            let number = (from < to).then(|| roll(call, |dice| dice.i64(from..to)));
            number.ok_or("the first number must be less than the second")
        }),
    ]
}
