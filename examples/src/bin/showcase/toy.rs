//! Bodies that fall, tumble, sink to the lake's bed, and fall again.

use crate::prelude::*;

#[derive(Mangle, Clone, Deserialize)]
pub(crate) struct Toy {
    transform: Transform3d,
    mesh: Mesh,
    material: Material,
    #[serde(default = "Body3d::dynamic")]
    body: Body3d,
    collider: Collider3d,
    #[serde(skip)]
    round: Round,
}

#[derive(Mangle, Clone, Default)]
#[mangle(leaf)]
pub(crate) struct Round {
    start: Option<Transform3d>,
    seconds: f32,
}

#[system(stage = FixedUpdate)]
pub(crate) fn fall_again(
    transform: &mut Transform3d,
    body: &mut Body3d,
    round: &mut Round,
    delta: Delta,
) {
    let start = *round.start.get_or_insert(*transform);
    round.seconds += delta.seconds();
    // Those from higher up wait longer, so they don't all fall at once.
    if round.seconds > 6.0 + start.position.y / 2.0 {
        (*transform, body.velocity, round.seconds) = (start, Vec3::ZERO, 0.0);
    }
    let drag = if transform.position.y < 0.0 { 4.0 } else { 0.0 };
    (body.damping, body.angular_damping) = (drag, drag);
}
