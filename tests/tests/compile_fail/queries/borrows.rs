#![allow(unused_variables)]

use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[system]
fn hoard(_: Query<'static, &Health>) {}

#[system]
fn hoard_item(all: Query<&'static mut Health>) {
    let _kept: Option<&'static mut i32> = all.into_iter().next();
}

#[system]
fn two_loans(row: AnyHandle, mut all: Query<&mut Health>) {
    let (a, b) = (all.get_mut(row), all.first_mut());
}

#[system]
fn count_during_a_loan(mut all: Query<&mut Health>) {
    for health in &mut all {
        *health = all.len() as i32;
    }
}

#[system]
fn escape_from_each(mut all: Query<&mut Health>) {
    let mut kept = Vec::new();
    all.each(|health| kept.push(health));
}

fn main() {}
