//! Types whose `Deserialize` takes more forms of a value than the one that it asks for.

use std::collections::BTreeMap;
use std::fmt;

use mangle_core::Value;
use serde::de::{Deserializer, Visitor};
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
struct Cached {
    level: u8,
    #[serde(skip)]
    cache: u8,
}

#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
struct Open {
    cached: Cached,
    #[serde(flatten)]
    rest: BTreeMap<u32, u8>,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(tag = "kind")]
enum Tagged {
    First { x: u8 },
    Second { x: u8 },
}

/// Written as a number, though it asks for a struct.
#[derive(Serialize, Clone, Debug, PartialEq)]
#[serde(transparent)]
struct Shorthand(u64);

impl<'de> Deserialize<'de> for Shorthand {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Number;
        impl Visitor<'_> for Number {
            type Value = Shorthand;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a number")
            }

            fn visit_u64<E>(self, value: u64) -> Result<Shorthand, E> {
                Ok(Shorthand(value))
            }

            fn visit_u128<E>(self, value: u128) -> Result<Shorthand, E> {
                Ok(Shorthand(value.ilog2().into()))
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Shorthand, E> {
                Ok(Shorthand(bytes.len() as u64))
            }

            fn visit_none<E>(self) -> Result<Shorthand, E> {
                Ok(Shorthand(0))
            }
        }
        from.deserialize_struct("Shorthand", &["value"], Number)
    }
}

#[derive(Mangle, Serialize, Deserialize)]
struct Row {
    open: Open,
    tagged: Tagged,
    shorthand: Shorthand,
    point: Point,
}

#[derive(Serialize, Deserialize)]
struct Point {
    x: u8,
    #[serde(default)]
    y: u8,
}

game!(types(Row));

fn registry() -> (Registry<Game>, Handle<Row>) {
    let mut registry = Registry::default();
    let open = Open { cached: Cached { level: 1, cache: 7 }, rest: BTreeMap::new() };
    let row = registry.add(Row {
        open,
        tagged: Tagged::First { x: 0 },
        shorthand: Shorthand(3),
        point: Point { x: 0, y: 0 },
    });
    (registry, row)
}

fn set(registry: &mut Registry<Game>, row: Handle<Row>, name: &str, value: Value) -> String {
    let outcome =
        registry.with_world(|mut world: World<Game>| world.reflect().set_field(row, name, &value));
    outcome.unwrap().err().map(|error| error.to_string()).unwrap_or_default()
}

fn map<const N: usize>(entries: [(Value, Value); N]) -> Value {
    Value::Map(entries.into())
}

fn byte(value: u8) -> Value {
    Value::of(&value).unwrap()
}

#[test]
fn a_flattened_map_with_numbers_as_keys_hides_no_typo_and_resets_no_field() {
    let (mut registry, row) = registry();
    let open = |cached| map([("cached".into(), cached), (byte(1), byte(2))]);
    let misspelt = map([("level".into(), byte(5)), ("levle".into(), byte(5))]);
    assert!(set(&mut registry, row, "open", open(misspelt)).contains("unknown field `levle`"));
    assert_eq!(set(&mut registry, row, "open", open(map([("level".into(), byte(5))]))), "");
    let expected = Open { cached: Cached { level: 5, cache: 7 }, rest: [(1, 2)].into() };
    assert_eq!(*registry.get(row).unwrap().open, expected);
}

#[test]
fn a_name_can_be_an_index_or_a_character() {
    let (mut registry, row) = registry();
    let second = map([("kind".into(), byte(1)), ("x".into(), byte(2))]);
    assert_eq!(set(&mut registry, row, "tagged", second), "");
    assert_eq!(*registry.get(row).unwrap().tagged, Tagged::Second { x: 2 });
    assert_eq!(set(&mut registry, row, "point", map([(Value::Char('x'), byte(4))])), "");
    assert_eq!(registry.get(row).unwrap().point.x, 4);
}

#[test]
fn a_visitor_of_a_struct_can_take_a_wide_number_bytes_or_none() {
    let (mut registry, row) = registry();
    let wide = Value::of(&(1u128 << 100)).unwrap();
    let bytes = Value::of(c"four").unwrap();
    for (value, expected) in [(wide, 100), (bytes, 4), (Value::of(&None::<u8>).unwrap(), 0)] {
        assert_eq!(set(&mut registry, row, "shorthand", value), "");
        assert_eq!(*registry.get(row).unwrap().shorthand, Shorthand(expected));
    }
}

#[test]
fn a_struct_that_is_saved_as_a_number_loads() {
    let (mut registry, row) = registry();
    let save = registry.save().unwrap();
    assert_eq!(set(&mut registry, row, "shorthand", byte(9)), "");
    assert_eq!(*registry.get(row).unwrap().shorthand, Shorthand(9));
    registry.load(&save).unwrap();
    assert_eq!(*registry.get(row).unwrap().shorthand, Shorthand(3));
}

#[test]
fn an_error_from_a_nested_serialize_reaches_the_caller_with_its_message() {
    #[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
    struct Fails;

    impl Serialize for Fails {
        fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(serde::ser::Error::custom("the lamp is out"))
        }
    }

    #[derive(Mangle, Serialize, Deserialize)]
    struct Room {
        lamps: Vec<std::collections::BTreeMap<Fails, u8>>,
    }

    #[derive(Schema)]
    #[mangle(types(Room))]
    struct House;

    let mut registry = Registry::<House>::default();
    registry.add(Room { lamps: vec![[(Fails, 1)].into()] });
    let error = registry.save().unwrap_err().to_string();
    assert!(error.contains("Room") && error.contains("the lamp is out"), "{error}");
}
