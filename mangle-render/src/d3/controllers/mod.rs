//! Camera controllers.

pub(super) mod follow;
pub(super) mod orbit;
