//! How the extra data is written in a save.

use mangle_core::prelude::*;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::dimension::{DIMENSIONS, Vector, rapier};
use super::physics::Physics;
use super::simulation::Simulation;
use super::touches::{Touch, Touches};
use crate::seal::Sealed;

/// Counts the changes to how a `Simulation` is laid out, between releases.
const LAYOUT: u32 = 4;

fn version() -> String {
    let release = env!("CARGO_PKG_VERSION");
    format!("mangle-physics {release}, layout {LAYOUT}, rapier{DIMENSIONS}d {}", rapier::VERSION)
}

/// Every later release must read this.
#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Form {
    gravity: Vector,
    units_per_meter: f32,
    interpolates: bool,
    touches: Vec<Touch>,
    cache: Option<Cache>,
}

/// The simulation, which can be made again from the rows.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Cache {
    /// The row of each record, and its parent.
    rows: Vec<(AnyHandle, AnyHandle)>,
    state: Sealed,
}

impl Form {
    fn without_cache(physics: &Physics) -> Self {
        let Physics { gravity, units_per_meter, interpolates, .. } = *physics;
        let touches = physics.touches.last.clone();
        Self { gravity, units_per_meter, interpolates, touches, cache: None }
    }
}

impl Default for Form {
    fn default() -> Self {
        Self::without_cache(&Physics::default())
    }
}

impl Cache {
    fn new(simulation: &Simulation) -> Result<Self, postcard::Error> {
        let all = simulation.motions.iter().zip(&simulation.records);
        let rows = all.map(|(motion, record)| (motion.row, record.parent)).collect();
        Ok(Self { rows, state: Sealed::new(version(), simulation)? })
    }

    fn open(self) -> Option<Box<Simulation>> {
        let mut simulation: Box<Simulation> = self.state.open(&version())?;
        let is_whole = simulation.records.len() == self.rows.len();
        for (number, handles) in self.rows.into_iter().enumerate().filter(|_| is_whole) {
            (simulation.motions[number].row, simulation.records[number].parent) = handles;
        }
        is_whole.then_some(simulation)
    }
}

impl Serialize for Physics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cache = self.simulation.as_deref().map(Cache::new);
        let cache = cache.transpose().map_err(S::Error::custom)?;
        Form { cache, ..Form::without_cache(self) }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Physics {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Form { gravity, units_per_meter, interpolates, touches, cache } =
            Form::deserialize(deserializer)?;
        Ok(Self {
            gravity,
            units_per_meter,
            interpolates,
            simulation: cache.and_then(Cache::open),
            touches: Touches::loaded(touches),
            ..Self::default()
        })
    }
}
