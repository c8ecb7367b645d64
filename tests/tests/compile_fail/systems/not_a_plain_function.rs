use mangle_core::prelude::*;

#[system]
async fn waits() {}

#[system]
unsafe fn trusts() {}

struct Ship;

impl Ship {
    #[system]
    fn method(&self) {}
}

#[system]
struct NotAFunction;

fn main() {}
