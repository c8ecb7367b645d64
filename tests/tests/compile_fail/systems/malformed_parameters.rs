use mangle_core::prelude::*;

#[system]
fn two_sources(
    #[owner]
    #[extra]
    _: &u8,
) {
}

#[system]
fn event_by_value(#[event] _: u8) {}

#[system]
fn mutable_event(#[event] _: &mut u8) {}

#[system]
fn two_events(#[event] _: &u8, #[event] _: &u16) {}

#[system]
fn extra_by_value(#[extra] _: u8) {}

fn main() {}
