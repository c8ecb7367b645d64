//! One struct with all that serde can express, and values that formats tend to lose.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

/// Floats that compare, and print, as their bits.
#[derive(Serialize, Deserialize, Clone)]
pub(crate) struct Floats(pub(crate) Vec<f32>, pub(crate) Vec<f64>);

impl Floats {
    fn bits(&self) -> Vec<u64> {
        let narrow = self.0.iter().map(|it| it.to_bits().into());
        narrow.chain(self.1.iter().map(|it| it.to_bits())).collect()
    }
}

impl PartialEq for Floats {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl std::fmt::Debug for Floats {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:x?}", self.bits())
    }
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Marker;

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Unit,
    Newtype(()),
    Tuple(u8, AnyHandle),
    Struct {
        of: Option<Box<Form>>,
    },
    #[serde(rename = "#odd name")]
    Renamed,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(untagged)]
enum Untagged {
    Pair(u64, u32),
    Handle(AnyHandle),
    Number(f32),
    Form(Form),
    Maybe { maybe: Option<Option<i8>> },
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(tag = "kind")]
enum Internal {
    Rest,
    Chase { target: AnyHandle, speed: f64 },
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    Nothing,
    Handle(AnyHandle),
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Flat {
    friend: AnyHandle,
    form: Form,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Outer {
    own: u8,
    #[serde(flatten)]
    flat: Flat,
    #[serde(flatten)]
    rest: BTreeMap<String, i16>,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(tag = "kind")]
struct Attributes {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<u8>,
    #[serde(skip_deserializing)]
    only_written: u8,
    #[serde(rename = "#some")]
    marked: bool,
}

#[derive(Mangle, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub(crate) struct Everything {
    pub(crate) floats: Floats,
    integers: (i8, i64, i64, u64, u64, i128, u128),
    options: Vec<Option<Option<()>>>,
    units: ((), Marker, [u8; 0]),
    texts: Vec<String>,
    letters: [char; 4],
    /// It writes itself as bytes.
    bytes: std::ffi::CString,
    /// It has one form for people and another for machines.
    address: Ipv4Addr,
    by_pair: BTreeMap<(i8, bool), String>,
    by_form: BTreeMap<Form, BTreeMap<String, u8>>,
    forms: Vec<Form>,
    untagged: Vec<Untagged>,
    internal: Vec<Internal>,
    adjacent: Vec<Adjacent>,
    outer: Outer,
    attributes: Attributes,
    maths: (Vec3, Quat, IVec2),
    dead: (Handle<Everything>, AnyHandle),
}

/// The fixtures hold this, so it must not change.
pub(crate) fn everything(handle: AnyHandle) -> Everything {
    let mut narrow = vec![0.0, -0.0, 0.1, 1e-12, 1e12, f32::MAX, f32::INFINITY, f32::NEG_INFINITY];
    // Two NaNs, the least float, and the one that is rounded wrongly by way of `f64`.
    narrow.extend([0x7fc0_1234, 0xff80_0001, 1, 0x15ae_43fd].map(f32::from_bits));
    let mut wide = vec![-0.0, 0.1, 1.0 / 3.0, 2.225_073_858_507_201e-308, f64::MAX, f64::INFINITY];
    wide.extend([0x7ff8_0000_dead_beef, 0xfff0_0000_0000_0001, 1].map(f64::from_bits));
    let texts = ["", "#none", "@Ship:0v1", ":Unit", "#text x", "a \"b\"\\\r\n\0\u{feff}é🦀"];
    let nested = Form::Struct { of: Some(Box::new(Form::Struct { of: None })) };
    Everything {
        floats: Floats(narrow, wide),
        integers: (-128, i64::MIN, -1 << 53, (1 << 53) + 1, u64::MAX, i128::MIN, u128::MAX),
        options: vec![None, Some(None), Some(Some(()))],
        units: ((), Marker, []),
        texts: texts.map(String::from).into(),
        letters: [' ', '#', '\n', '🦀'],
        bytes: c"\x01\xff bytes".into(),
        address: Ipv4Addr::new(192, 0, 2, 1),
        by_pair: [((-1, true), "a".into()), ((1, false), "b".into())].into(),
        by_form: [(Form::Unit, [("#map".into(), 1)].into()), (Form::Tuple(1, handle), [].into())]
            .into(),
        forms: vec![Form::Unit, Form::Newtype(()), Form::Tuple(2, handle), nested, Form::Renamed],
        untagged: vec![
            Untagged::Pair(1, 2),
            Untagged::Handle(handle),
            Untagged::Number(0.1),
            Untagged::Form(Form::Unit),
            Untagged::Form(Form::Newtype(())),
            Untagged::Maybe { maybe: Some(None) },
        ],
        internal: vec![Internal::Rest, Internal::Chase { target: handle, speed: 0.1 }],
        adjacent: vec![Adjacent::Nothing, Adjacent::Handle(handle)],
        outer: Outer {
            own: 1,
            flat: Flat { friend: handle, form: Form::Tuple(3, handle) },
            rest: [(":more".into(), -2)].into(),
        },
        attributes: Attributes { skipped: Vec::new(), only_written: 0, marked: true },
        maths: (vec3(1.5, -2.0, 1e-3), Quat::from_xyzw(0.0, 0.6, 0.0, 0.8), ivec2(-1, 1)),
        dead: Default::default(),
    }
}
