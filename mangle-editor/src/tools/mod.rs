//! The panels for one kind of thing each.

#[derive(Default)]
pub(crate) struct Tools;
