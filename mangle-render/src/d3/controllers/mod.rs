//! Camera controllers.

pub(super) mod follow;
pub(super) mod orbit;
pub(super) mod third_person;
