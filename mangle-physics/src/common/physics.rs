//! The extra data.

use std::fmt;

use mangle_core::prelude::*;

use super::dimension::{UNITS_PER_METRE, Vector};
use super::parts::Gathered;
use super::resume::Fitted;
use super::simulation::Simulation;
use super::touches::Touches;
use crate::PhysicsError;
use crate::check;
use crate::error::Cause;

named! {
    /// Extra data of the plugin: the settings, and queries on the world as the last step left it.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_physics::prelude::*;
    /// #[system(stage = Init)]
    #[doc = either!(
        "fn go_to_the_moon(#[extra] physics: &mut Physics2d) {",
        "fn go_to_the_moon(#[extra] physics: &mut Physics3d) {",
    )]
    ///     physics.gravity.y = -1.62;
    /// }
    /// ```
    #[derive(Mangle, Clone)]
    #[mangle(leaf)]
    pub struct Physics2d or Physics3d as Physics {
        /// In metres, not units, a second squared. The default is 9.81 towards -y.
        pub gravity: Vector,
        /// How many of the world's units make a metre. It scales gravity, density and the solver's
        /// tolerances, which suit bodies from about 0.1 to 10 metres.
        #[doc = either!("The default, 100, suits pixels.", "The default is 1.")]
        pub units_per_meter: f32,
        /// Whether moving bodies are drawn between their last two steps. The default is `true`.
        pub interpolates: bool,
        /// It is made from the rows when there is none.
        pub(super) simulation: Option<Box<Simulation>>,
        pub(super) touches: Touches,
        pub(super) fitted: Fitted,
        /// This and the next are passed between the systems of one step.
        pub(super) gathered: Gathered,
        pub(super) error: Option<PhysicsError>,
    }
}

impl Physics {
    pub(super) const NAME: &str = either!("Physics2d", "Physics3d");

    /// How many bodies were in the last step.
    pub fn body_count(&self) -> usize {
        self.simulation.as_ref().map_or(0, |it| it.body_count())
    }

    /// How many colliders were in the last step. Of a fixed map, only the pieces near bodies count.
    pub fn collider_count(&self) -> usize {
        self.simulation.as_ref().map_or(0, |it| it.engine.colliders.len())
    }

    /// How many joints were in the last step.
    pub fn joint_count(&self) -> usize {
        self.simulation.as_ref().map_or(0, |it| it.engine.impulse_joints.len())
    }

    pub(super) fn check(&self) -> Result<(), Cause> {
        check::number("gravity", self.gravity)?;
        check::within("units_per_meter", self.units_per_meter, 1e-3, 1e5).map(drop)
    }
}

impl Default for Physics {
    fn default() -> Self {
        Self {
            gravity: Vector::NEG_Y * 9.81,
            units_per_meter: UNITS_PER_METRE,
            interpolates: true,
            simulation: None,
            touches: Touches::default(),
            fitted: Fitted::default(),
            gathered: Gathered::default(),
            error: None,
        }
    }
}

impl fmt::Debug for Physics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct(Self::NAME)
            .field("gravity", &self.gravity)
            .field("units_per_meter", &self.units_per_meter)
            .field("interpolates", &self.interpolates)
            .finish_non_exhaustive()
    }
}

/// The plugin's own systems always find it.
pub(super) fn physics<'a, R: Schema>(world: &'a mut World<R>) -> &'a mut Physics {
    world.extra_of_mut().expect("the plugin lists it")
}

/// Takes the simulation out of the world for a while, so that both can be changed.
pub(super) fn lend<R: Schema>(
    world: &mut World<R>,
    work: impl FnOnce(&mut World<R>, &mut Simulation),
) {
    if let Some(mut simulation) = physics(world).simulation.take() {
        simulation.index_rows(|row| world.contains(row));
        work(world, &mut simulation);
        physics(world).simulation = Some(simulation);
    }
}
