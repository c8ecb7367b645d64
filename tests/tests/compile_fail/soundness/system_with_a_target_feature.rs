use mangle_core::prelude::*;

#[system]
#[target_feature(enable = "avx512f")]
fn hurry() {}

fn main() {}
