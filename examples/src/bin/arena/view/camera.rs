//! The camera, which shakes. The screen's layer, where the gauges are, stays still.

use crate::prelude::*;

/// An event: shake the camera, by up to 1.
pub struct Jolt(pub f32);

#[data(alias)]
pub struct Tremor(f32);

#[data]
pub struct Camera(Transform2d, Camera2d, Tremor);

#[system(stage = Init)]
pub fn build(mut cx: Context<Arena>) {
    cx.append_deferred(Camera(Transform2d::IDENTITY, Camera2d::default(), Tremor(0.0)));
}

#[system]
pub fn jolt(#[event] jolt: &Jolt, tremor: &mut Tremor) {
    *tremor = tremor.hypot(jolt.0).min(1.0);
}

/// Squaring keeps small jolts slight.
#[system]
pub fn shake(
    tremor: &mut Tremor,
    transform: &mut Transform2d,
    #[extra] glitter: &mut Random,
    delta: Delta,
) {
    *tremor = (*tremor - 1.3 * delta.seconds()).max(0.0);
    transform.position = glitter.direction() * 18.0 * tremor.powi(2);
    transform.rotation = glitter.range(-0.012..0.012) * tremor.powi(2);
}
