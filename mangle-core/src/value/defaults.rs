//! The `Default` of a type that is known only by its name.

use std::any::{Any, type_name};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;

use serde::Serialize;

use super::Value;
use super::erased::Erase;
use crate::handle::{AnyHandle, Handle};

/// Makes the default of one type.
#[derive(Clone, Copy)]
pub struct DefaultValue {
    type_name: fn() -> &'static str,
    make: fn() -> Box<dyn Any>,
    erase: Erase,
}

impl DefaultValue {
    pub(crate) const fn of<T: Default + Serialize + 'static>() -> Self {
        Self { type_name: type_name::<T>, make: boxed_default::<T>, erase: Erase::of::<T>() }
    }

    pub(crate) fn value(&self) -> Option<Value> {
        Value::of(&self.erase.item(&*(self.make)())).ok()
    }
}

fn boxed_default<T: Default + 'static>() -> Box<dyn Any> {
    Box::new(T::default())
}

macro_rules! defaults {
    ($($type:ty),*) => {
        &[$(DefaultValue::of::<$type>()),*]
    };
}

/// Types whose defaults are always known. The derive finds the defaults of other types only if they
/// are fields of a type that derives `Mangle`.
const COMMON: &[DefaultValue] = {
    use glam::*;
    defaults![
        (),
        bool,
        char,
        f32,
        f64,
        i8,
        i16,
        i32,
        i64,
        i128,
        isize,
        u8,
        u16,
        u32,
        u64,
        u128,
        usize,
        String,
        Box<str>,
        std::ffi::CString,
        std::path::PathBuf,
        std::time::Duration,
        AnyHandle,
        Vec2,
        Vec3,
        Vec3A,
        Vec4,
        Quat,
        Mat2,
        Mat3,
        Mat3A,
        Mat4,
        Affine2,
        Affine3A,
        DVec2,
        DVec3,
        DVec4,
        DQuat,
        DMat2,
        DMat3,
        DMat4,
        DAffine2,
        DAffine3,
        IVec2,
        IVec3,
        IVec4,
        UVec2,
        UVec3,
        UVec4,
        BVec2,
        BVec3,
        BVec4
    ]
};

/// Generic types whose default doesn't depend on the type arguments.
const CONTAINERS: &[DefaultValue] = defaults![
    Vec<()>, VecDeque<()>, LinkedList<()>, BinaryHeap<()>, HashSet<()>, BTreeSet<()>,
    HashMap<(), ()>, BTreeMap<(), ()>, Option<()>, PhantomData<()>
];

/// The types of one game that have a `Default`.
pub(crate) struct Defaults {
    list: Box<dyn Fn() -> Vec<DefaultValue>>,
    by_name: OnceCell<HashMap<&'static str, DefaultValue>>,
}

impl Defaults {
    /// `list` returns the game's types. It isn't called until a default is needed.
    pub(crate) fn new(list: impl Fn() -> Vec<DefaultValue> + 'static) -> Self {
        Self { list: Box::new(list), by_name: OnceCell::new() }
    }

    /// The default of the type with this [`type_name`].
    pub(crate) fn of(&self, name: &str) -> Option<Value> {
        let by_name = self.by_name.get_or_init(|| {
            let all = COMMON.iter().copied().chain((self.list)());
            all.map(|default| ((default.type_name)(), default)).collect()
        });
        let is_like = |other| generic(name).zip(generic(other)).is_some_and(|(a, b)| a.0 == b.0);
        let container = || CONTAINERS.iter().find(|it| is_like((it.type_name)()));
        if let Some(default) = by_name.get(name).or_else(container) {
            default.value()
        } else if is_like(type_name::<Handle<()>>()) {
            Some(AnyHandle::default().into())
        } else if is_like(type_name::<Box<()>>()) {
            self.of(generic(name)?.1)
        } else if let Some(items) = between(name, '(', ')') {
            split(items).map(|item| self.of(item)).collect::<Option<_>>().map(Value::List)
        } else {
            let (item, length) = between(name, '[', ']')?.rsplit_once("; ")?;
            Some(Value::List(vec![self.of(item)?; length.parse().ok()?]))
        }
    }
}

/// The path and the arguments of a generic type.
fn generic(name: &str) -> Option<(&str, &str)> {
    name.strip_suffix('>')?.split_once('<')
}

fn between(name: &str, open: char, close: char) -> Option<&str> {
    name.strip_prefix(open)?.strip_suffix(close)
}

/// Splits a list of type names at its top-level commas.
fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let items = list.split(move |letter| {
        depth += i32::from("<([".contains(letter)) - i32::from(">)]".contains(letter));
        letter == ',' && depth == 0
    });
    items.map(str::trim).filter(|item| !item.is_empty())
}
