use std::fmt::Debug;

use mangle_core::Provided;
use mangle_core::prelude::*;

#[system]
fn hoard(_: Provided<'static, dyn Debug>) {}

#[system]
fn hoard_item(mut all: Provided<dyn Debug>) {
    let _kept: Option<&'static dyn Debug> = all.next();
}

fn main() {}
