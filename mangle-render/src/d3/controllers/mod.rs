//! Camera controllers.

mod follow;
mod orbit;

use mangle_core::prelude::*;

pub use self::follow::FollowCamera;
use self::follow::{follow_targets, has_followed, place_children, place_parts};
pub use self::orbit::OrbitCamera;
use self::orbit::orbit_cameras;

#[derive(Schema)]
#[mangle(plugins(crate::plugin::RenderPlugin, mangle_transform::Transform3dPlugin))]
#[mangle(systems(
    orbit_cameras,
    follow_targets,
    when(has_followed => place_children),
    when(has_followed => place_parts)
))]
pub(super) struct ControllerPlugin;
