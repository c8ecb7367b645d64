#![allow(unused_variables)]

use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[derive(Mangle)]
struct Stunned;

#[derive(Mangle)]
struct Orc {
    health: Health,
    stunned: Option<Stunned>,
}

#[system]
fn field_writes(own: &mut Health, others: Query<&Health>) {}

#[system]
fn query_writes(_: Option<&Health>, others: Query<&mut Health>) {}

#[system]
fn two_queries(read: Query<&Health>, written: Query<Option<&mut Health>>) {}

#[system]
fn watched(#[changed] own: &Health, others: Query<&mut Health>) {}

// A field that comes and goes doesn't tell types apart.
#[system]
fn optional_marker(own: &mut Health, _: &Stunned, others: Query<(&Health, Without<Stunned>)>) {}

#[system]
fn option_as_payload(state: &mut Option<Stunned>, stunned: Query<&Stunned>) {}

#[system]
fn option_in_a_filter(state: &mut Option<Stunned>, awake: Query<(&Health, Without<Stunned>)>) {}

#[system]
fn own_filter(_: &Health, _: Without<Stunned>, states: Query<&mut Option<Stunned>>) {}

#[system]
fn provided(_: &Stunned, any: mangle_core::Provided<dyn Send>, others: Query<&mut Health>) {}

type Others<'a> = Query<'a, &'static Health>;

#[system]
fn behind_an_alias(own: &mut Health, others: Others<'_>) {}

#[derive(Schema)]
#[mangle(types(Orc))]
#[mangle(systems(field_writes, query_writes, two_queries, watched, optional_marker))]
#[mangle(systems(option_as_payload, option_in_a_filter, own_filter, provided, behind_an_alias))]
struct Game;

fn main() {}
