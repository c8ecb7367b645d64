//! A write by name never enters a value whose serde code hides its real layout.

use std::cell::RefCell;

use serde::ser::{SerializeStruct, SerializeTuple};

use super::*;

fn square(side: u32) -> Square {
    Side { side }.into()
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flattened {
    #[serde(flatten)]
    square: Square,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct With {
    #[serde(serialize_with = "Square::serialize")]
    square: Square,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Internal {
    Square(Square),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value")]
enum VariantWith {
    #[serde(serialize_with = "Square::serialize")]
    Square(Square),
}

/// Shows the inside of its field as if that were its own.
#[derive(Debug, PartialEq, Deserialize)]
struct Delegating(Square);

impl Serialize for Delegating {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(to)
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "kind")]
enum ByHand {
    Square(Square),
}

impl Serialize for ByHand {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (Self::Square(square), mut fields) = (self, to.serialize_struct("ByHand", 2)?);
        fields.serialize_field("kind", "Square")?;
        fields.serialize_field("side", &square.side)?;
        fields.end()
    }
}

#[test]
fn nothing_is_written_inside_a_field_that_keeps_an_invariant() {
    type Ways = (Flattened, With, Internal, VariantWith, Delegating, ByHand);
    field_of!(Ways);
    let ways = |side| {
        (
            Flattened { square: square(side) },
            With { square: square(side) },
            Internal::Square(square(side)),
            VariantWith::Square(square(side)),
            Delegating(square(side)),
            ByHand::Square(square(side)),
        )
    };
    assert_eq!(after(ways(2), &ways(3)), ways(3));
}

#[test]
fn a_field_shown_with_another_type_than_it_is_read_with_is_not_written() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(from = "u8")]
    struct Doubled([u8; 2]);

    impl From<u8> for Doubled {
        fn from(byte: u8) -> Self {
            Self([byte; 2])
        }
    }

    #[derive(Debug, PartialEq, Deserialize)]
    struct Outer {
        byte: Doubled,
    }

    impl Serialize for Outer {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            let mut fields = to.serialize_struct("Outer", 1)?;
            fields.serialize_field("byte", &self.byte.0[0])?;
            fields.end()
        }
    }

    field_of!(Outer);
    let outer = |byte: u8| Outer { byte: byte.into() };
    assert_eq!(after(outer(1), &outer(2)), outer(2));
}

#[test]
fn a_remote_derive_does_not_open_a_type() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(remote = "Self")]
    struct Cached {
        side: u32,
        #[serde(skip)]
        area: u32,
    }

    impl Serialize for Cached {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            Self::serialize(self, to)
        }
    }

    impl<'de> Deserialize<'de> for Cached {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            Self::deserialize(from).map(|Self { side, .. }| Self { side, area: side * side })
        }
    }

    field_of!(Cached);
    let new = Cached { side: 3, area: 9 };
    assert_eq!(after(Cached { side: 2, area: 4 }, &new), new);
}

#[test]
fn a_range_does_not_change_how_its_bounds_and_tuples_are_written() {
    #[derive(Mangle)]
    struct Ranged {
        range: (Range<u8>, RangeFrom<Square>),
        plain: ((u8, u8), Square),
    }

    #[derive(Schema)]
    #[mangle(types(Ranged))]
    struct Ranges;

    let mut registry = Registry::<Ranges>::default();
    let row = registry.add(Ranged { range: (0..1, square(1)..), plain: ((1, 1), square(1)) });
    let plain = ((2, 2), square(2));
    for (name, value) in [("range", Value::of(&(0..2, square(2)..))), ("plain", Value::of(&plain))]
    {
        let value = value.unwrap();
        let write = |mut world: World<Ranges>| world.reflect().set_field(row, name, &value);
        registry.with_world(write).unwrap().unwrap();
    }
    assert_eq!(registry.remove(row).unwrap().plain, plain);
}

#[test]
fn a_type_of_another_library_is_kept_or_replaced_whole() {
    field_of!(PrettyConfig);
    // Only the old value borrows its text.
    let old = || PrettyConfig::new().indentor("\t");
    assert!(matches!(after(old(), &old()).indentor, Cow::Borrowed(_)));
    assert!(matches!(after(old(), &old().depth_limit(1)).indentor, Cow::Owned(_)));
}

#[test]
fn variants_that_share_a_name_share_no_fields() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[repr(u8)]
    enum Order {
        Go {
            #[serde(default, skip_serializing_if = "String::is_empty")]
            to: String,
        },
        #[serde(rename = "Go", skip_deserializing)]
        Legacy {
            #[serde(skip_serializing_if = "Option::is_none")]
            to: Option<u8>,
        },
    }

    field_of!(Order);
    let new = Order::Go { to: "home".to_owned() };
    assert_eq!(after(Order::Legacy { to: None }, &new), new);
}

#[test]
fn nothing_is_written_inside_a_value_that_ignores_a_members_error() {
    #[derive(Debug, PartialEq)]
    #[repr(u8)]
    enum Cell {
        Number(usize),
        Boxed(Box<u64>),
    }

    /// Shows its number. If it `turns`, it then holds a box where the number was.
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(from = "(usize,)")]
    struct Turning {
        cell: RefCell<Cell>,
        turns: bool,
    }

    impl From<(usize,)> for Turning {
        fn from((number,): (usize,)) -> Self {
            Self { cell: Cell::Number(number).into(), turns: false }
        }
    }

    struct Fails;

    impl Serialize for Fails {
        fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(serde::ser::Error::custom("no"))
        }
    }

    impl Serialize for Turning {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            let mut items = to.serialize_tuple(1)?;
            if let Cell::Number(number) = &*self.cell.borrow() {
                items.serialize_element(number)?;
            }
            if self.turns {
                self.cell.replace(Cell::Boxed(Box::new(7)));
            }
            if IGNORES.get() {
                _ = items.serialize_element(&Fails);
            }
            items.end()
        }
    }

    thread_local!(static IGNORES: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

    #[derive(Mangle)]
    struct Holder {
        field: (Turning,),
    }

    #[derive(Schema)]
    #[mangle(types(Holder))]
    struct Holders;

    let mut registry = Registry::<Holders>::default();
    // The first write shows the registry how a tuple of this type is laid out.
    for is_unruly in [false, true] {
        IGNORES.set(is_unruly);
        let row = registry.add(Holder { field: (Turning { turns: is_unruly, ..(1,).into() },) });
        let value = Value::of(&((0x1234,),)).unwrap();
        let write = |mut world: World<Holders>| world.reflect().set_field(row, "field", &value);
        registry.with_world(write).unwrap().unwrap();
        assert_eq!(registry.remove(row).unwrap().field, ((0x1234,).into(),));
    }
}
