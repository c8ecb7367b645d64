//! Reaching fields by name is memory-safe for odd layouts, in mid-walk and through panics.

use mangle_core::{Reflect, Value};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Serialize, Deserialize, Default)]
#[repr(align(128))]
struct Wide(u8);

#[derive(Serialize, Deserialize, Default)]
#[repr(align(64))]
struct Empty;

#[derive(Mangle, Serialize, Deserialize, Default)]
#[serde(bound = "")]
struct Inner<T: Serialize + DeserializeOwned> {
    flag: bool,
    item: T,
}

#[derive(Mangle, Serialize, Deserialize, Default)]
struct Odd {
    byte: u8,
    wide: Wide,
    empty: Empty,
    #[mangle(compose)]
    inner: Inner<String>,
}

/// Panics when it goes, if it says "fragile".
#[derive(Serialize, Deserialize)]
struct Vase(String);

impl Drop for Vase {
    fn drop(&mut self) {
        assert_ne!(self.0, "fragile");
    }
}

#[derive(Mangle, Serialize, Deserialize)]
struct Book {
    title: String,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Shelf {
    vase: Vase,
    books: Vec<Book>,
}

#[derive(Mangle, Serialize, Deserialize, Default)]
enum Mood {
    #[default]
    Calm,
    Cross(String),
}

#[derive(Mangle, Serialize, Deserialize, Default)]
#[mangle(leaf)]
#[repr(C, packed)]
struct Packed {
    small: u8,
    large: u64,
}

#[derive(Schema)]
#[mangle(extra(Odd))]
struct OddPlugin;

#[derive(Schema)]
#[mangle(extra(Mood))]
struct MoodPlugin;

#[derive(Schema)]
#[mangle(extra(Packed))]
struct PackedPlugin;

fn books(count: usize) -> Value {
    Value::of(&Vec::from_iter((0..count).map(|it| Book { title: format!("new{it}") }))).unwrap()
}

#[system]
fn restock(#[event] count: &usize, mut it: Match<&String, Game>) {
    let row = it.handle();
    it.world().reflect().set_field(row, "books", &books(*count)).unwrap();
    let title = it.fields().cloned().unwrap_or_else(|| "gone".to_owned());
    it.extra_mut().note(title);
}

game!(types(Odd, Shelf), systems(restock), plugins(OddPlugin, MoodPlugin, PackedPlugin));

fn reflect<T>(registry: &mut Registry<Game>, work: impl FnOnce(&mut Reflect<'_>) -> T) -> T {
    registry.with_world(|mut world: World<Game>| work(&mut world.reflect())).unwrap()
}

fn shelf(vase: &str) -> Shelf {
    Shelf { vase: Vase(vase.to_owned()), books: books(2).to().unwrap() }
}

#[test]
fn aligned_empty_and_composed_fields_are_each_found_in_their_own_place() {
    let mut registry = Registry::<Game>::default();
    let blank = Value::of(&Odd::default()).unwrap();
    let rows = reflect(&mut registry, |world| {
        [(); 9].map(|()| world.append_deferred("Odd", &blank).unwrap())
    });
    let names = ["byte", "wide", "empty", "flag", "item"];
    let values = |n: u8| [n.into(), (n + 1).into(), Value::Unit, true.into(), n.to_string().into()];
    reflect(&mut registry, |world| {
        for (n, row) in (0..).zip(rows) {
            for (name, value) in names.into_iter().zip(values(n)) {
                world.set_field(row, name, &value).unwrap();
                world.set_extra(name, &value).unwrap();
            }
        }
        for (n, row) in (0..).zip(rows) {
            assert_eq!(names.map(|name| world.field(row, name).unwrap()), values(n));
        }
        assert_eq!(names.map(|name| world.extra(name).unwrap()), values(8));
    });
    assert_eq!(registry.extra_of::<Odd>().unwrap().inner.item, "8");
}

#[test]
fn an_enum_or_a_packed_struct_of_extra_data_is_reached_only_whole() {
    let mut registry = Registry::<Game>::default();
    reflect(&mut registry, |world| {
        world.set_extra("Mood", &Value::of(&Mood::Cross("rain".into())).unwrap()).unwrap();
        world.set_extra("Packed", &Value::of(&Packed { small: 1, large: 2 }).unwrap()).unwrap();
        assert_eq!(world.extra("Mood").unwrap().to_string(), "Cross(\"rain\")");
        assert_eq!(world.extra("Packed").unwrap().to_string(), "(small: 1, large: 2)");
        assert!(world.extra("large").is_err() && world.extra("Mood.0").is_err());
    });
}

#[test]
fn parts_can_be_replaced_by_name_while_they_are_visited() {
    let mut registry = Registry::<Game>::default();
    registry.add(shelf("sturdy"));
    assert_eq!(heard(&mut registry, 2_usize), "new0 new1");
    assert_eq!(heard(&mut registry, 0_usize), "gone");
}

#[test]
fn an_old_value_that_panics_as_it_goes_leaves_the_new_one_in_place() {
    let mut registry = Registry::<Game>::default();
    let row = registry.add(shelf("fragile"));
    let replace = |world: &mut Reflect<'_>| world.set_field(row, "vase", &"sturdy".into());
    assert!(panic_of(|| reflect(&mut registry, replace)).contains("fragile"));
    assert_eq!(registry.get(row).unwrap().vase.0, "sturdy");
}

#[test]
fn a_made_up_id_reaches_no_row() {
    let mut registry = Registry::<Game>::default();
    let old = registry.add(shelf("old"));
    registry.remove(old);
    let value = Value::of(&shelf("queued")).unwrap();
    reflect(&mut registry, |world| {
        let listed = world.rows("Shelf").unwrap();
        world.append_deferred("Shelf", &value).unwrap();
        assert_eq!(listed.count(), 0);
        for id in ["Shelf:0v1", "Shelf:0v2", "Shelf:0v3", "Shelf:1v1", "Shelf:4294967295v1048575"] {
            let row = world.handle(id).unwrap();
            assert!(world.field(row, "vase").is_err(), "{id}");
            assert!(world.set_field(row, "books", &books(1)).is_err(), "{id}");
        }
    });
    assert_eq!(registry.len::<Shelf>(), 1);
}
