//! The account that `explain` gives.

use crate::support::*;

#[derive(Mangle)]
struct Ship {
    serial: Id,
    #[mangle(alias = Health)]
    hull: i32,
    cargo: Vec<Thing>,
}

#[derive(Mangle)]
struct Ghost {
    id: Id,
    health: Option<Health>,
}

#[system(stage = Render)]
fn label(id: &Id, health: &Health) {
    _ = (id, health);
}

#[test]
fn it_names_each_binding_and_only_the_types_that_miss_by_one_field() {
    game!(types(Ship, Ghost, Bag), systems(label));

    let expected = "\
label (Render, from Game)
  matches Ship: id = serial, health = hull
  matches Ghost: id = id, health = health when Some
  misses Thing (owned), which has no `Health` field
";
    assert_eq!(Registry::<Game>::explain(), expected);
}

#[test]
fn it_covers_plugins_receivers_extra_data_and_owners() {
    #[system]
    fn tick(#[event] _: &Ping, #[extra] log: &mut Log) {
        log.note("tick");
    }
    #[system]
    fn inherit(_: &Id, #[owner] _: &Health) {}
    #[derive(Schema)]
    #[mangle(plugin, systems(tick))]
    struct Clock;
    game!(types(Ship), systems(inherit), plugins(Clock));

    let expected = "\
tick (receiver, from Clock)
  extra log = Log
  runs once
inherit (Update, from Game)
  matches Thing (owned): Id = id
  reads the owner Ship: Health = hull
  misses Ship, which has no owner with a `Health` field
";
    assert_eq!(Registry::<Game>::explain(), expected);
}
