//! How a camera asks physics what is in its way. Neither crate needs to know the other, and a game
//! has no need of this.

use std::any::Any;

use mangle_core::prelude::*;

/// A ball that moves along a line. With a radius of zero it is a ray.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// Where the ball's centre starts.
    pub from: Vec3,
    /// Of length one.
    pub direction: Vec3,
    /// How far the ball may go.
    pub reach: f32,
    /// The ball's radius.
    pub radius: f32,
    /// The layers of the colliders that stop the ball.
    pub layers: u32,
    /// A row that doesn't stop the ball.
    pub excluded: AnyHandle,
}

/// Gives the distance at which a sweep is stopped, if it is.
#[derive(Debug)]
pub struct Probe<R: Schema>(pub fn(&World<'_, R>, Sweep) -> Option<f32>);

/// Extra data of the 3D physics. It holds the [`Probe`] for the game's schema.
#[derive(Mangle, Clone, Copy, Debug, Default)]
#[mangle(leaf, transient)]
pub struct Obstacles(pub Option<&'static (dyn Any + Send + Sync)>);

impl Obstacles {
    /// Runs the probe. Nothing stops a sweep in a game with no physics.
    pub fn sweep<R: Schema>(world: &World<'_, R>, sweep: Sweep) -> Option<f32> {
        world.extra_of::<Self>()?.0?.downcast_ref::<Probe<R>>()?.0(world, sweep)
    }
}
