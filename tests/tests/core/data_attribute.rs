//! `#[data]`.

use mangle_core::prelude::*;

#[data(alias)]
#[derive(Copy, Debug, Default, PartialEq)]
struct Health(i32);

#[data]
#[derive(Alias, Clone, Debug, Default, PartialEq)]
struct Name(String);

#[data]
#[derive(Debug, Default, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Order<T> {
    #[default]
    Rest,
    Guard(T),
}

#[data]
#[derive(Debug, Default, PartialEq, serde::Serialize)]
#[mangle(leaf)]
struct Hidden(Health);

#[data]
#[derive(Debug, Default, PartialEq)]
#[serde(default)]
struct Orc {
    #[mangle(alias = Health)]
    hull: i32,
    name: Name,
    order: Order<u8>,
    hidden: Hidden,
    #[serde(skip)]
    cache: u64,
}

#[derive(Schema)]
#[mangle(types(Orc))]
struct Game;

#[test]
fn it_makes_a_type_fit_for_matching_snapshots_and_saves() {
    let orc = Orc { hull: 7, order: Order::Guard(2), cache: 9, ..Orc::default() };
    assert!(ron::to_string(&orc).unwrap().contains("guard(2)"));
    let mut registry = Registry::<Game>::default();
    let row = registry.add(orc.clone());
    assert!(registry.iter::<&Health>().eq(&[7]) && registry.iter::<&Name>().eq(&[""]));

    let (snapshot, save) = (registry.snapshot().unwrap(), registry.save().unwrap());
    registry.clear();
    registry.restore(&snapshot).unwrap();
    assert_eq!(registry.remove(row).as_ref(), Some(&orc));
    registry.load(&save).unwrap();
    assert_eq!(registry.remove(row), Some(Orc { cache: 0, ..orc }));
}
