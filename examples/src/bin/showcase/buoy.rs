//! A buoy rides the swell. Its float, mast and lamp are its children, so they go with it.

use crate::prelude::*;

#[derive(Mangle, Clone, Deserialize)]
pub(crate) struct Buoy {
    #[serde(default)]
    transform: Transform3d,
    #[serde(default)]
    swell: Swell,
}

/// For how many seconds it has floated.
#[derive(Alias, Clone, Default, Deserialize)]
pub(crate) struct Swell(f32);

#[system]
pub(crate) fn bob(transform: &mut Transform3d, swell: &mut Swell, delta: Delta) {
    *swell += delta.seconds();
    let phase = *swell * 1.3 + transform.position.xz().dot(vec2(0.7, 0.4));
    transform.position.y = 0.06 * phase.sin();
    let lean = vec3((phase * 0.8).sin(), 0.0, phase.cos());
    transform.rotation = Quat::from_scaled_axis(lean * 0.09);
}
