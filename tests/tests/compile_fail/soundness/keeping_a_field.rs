use mangle_core::prelude::*;

type Forever = &'static mut u8;

#[system]
fn hoard(_: &'static mut u8) {}

#[system]
fn hoard_by_alias(_: Forever) {}

#[system]
fn hoard_extra(#[extra] _: &'static u8) {}

#[system]
fn hoard_event(#[event] _: &'static u8) {}

fn main() {}
