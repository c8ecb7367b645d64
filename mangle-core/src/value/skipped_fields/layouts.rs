//! Records which types can be merged field by field, and how to reach their items on the heap.
//!
//! Both are learnt by observing a type's `Deserialize`. Any other type is opaque: it may compute
//! its skipped fields from the others, so it is kept or replaced whole.
#![expect(unsafe_code, reason = "serde gives the members of a value as untyped pointers")]

use std::any::{TypeId, type_name};
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::{mem, ptr};

use crate::value::erased::BuiltType;
use crate::value::reader::Names;

/// Returns a pointer to each item of a collection, in serialization order.
///
/// # Safety
///
/// The argument must be valid for writes, and point to the type whose `Layout` has the function.
type ItemPointers = unsafe fn(*mut u8) -> Vec<*mut u8>;

/// Whether two values are of one variant. It is true of any two values of a struct.
///
/// # Safety
///
/// Both pointers must be valid for reads, and point to the type whose `Layout` has the function.
type IsSameVariant = unsafe fn([*mut u8; 2]) -> bool;

/// The item type of a box or a collection, and the function that reaches the items.
#[derive(Clone, Copy)]
pub(super) struct Contents {
    pub(super) item_pointers: ItemPointers,
    pub(super) type_id: TypeId,
    pub(super) size: usize,
}

/// A struct or enum whose `Deserialize` is derived.
#[derive(Clone, Copy)]
pub(super) struct Derived {
    /// The type's name, without its path and parameters.
    pub(super) name: &'static str,
    /// The field names that a struct deserializes. `None` for an enum, or if a field is flattened.
    pub(super) read_names: Option<Names>,
    pub(super) is_same_variant: IsSameVariant,
}

#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// An `Option`, `Result`, tuple or array.
    Standard,
    Derived(Derived),
    /// An internally tagged enum, with its name as in [`Derived`].
    Tagged(&'static str),
    Boxed(Contents),
    List(Contents),
    Map(Contents),
}

/// The type that a derived `Deserialize` reads for a field.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Declared {
    As(TypeId),
    /// The type is hidden by `deserialize_with`, or this is an adjacently tagged enum's content.
    Wrapped,
}

/// A type, or a field of a type.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct TypeOrField {
    type_id: TypeId,
    /// Empty for the type itself.
    field: Vec<u8>,
}

impl TypeOrField {
    pub(super) fn whole(type_id: TypeId) -> Self {
        Self { type_id, field: Vec::new() }
    }

    /// A field is identified by its name if it has one, and otherwise by its position.
    pub(crate) fn field(owner: TypeId, variant: &str, name: Option<&[u8]>, index: usize) -> Self {
        // Neither separator occurs in UTF-8, so two different fields can't get the same bytes.
        let field = match name {
            Some(name) => [variant.as_bytes(), b"\xff", name].concat(),
            None => [variant.as_bytes(), b"\xfe", &index.to_ne_bytes()].concat(),
        };
        Self { type_id: owner, field }
    }

    pub(super) fn is_field(&self) -> bool {
        !self.field.is_empty()
    }
}

/// A visitor, and the type that it builds.
pub(crate) struct VisitorType {
    pub(crate) name: fn() -> &'static str,
    pub(crate) built: BuiltType,
    size: usize,
    is_same_variant: IsSameVariant,
}

impl VisitorType {
    pub(crate) const fn of<V, T>() -> Self {
        /// An [`IsSameVariant`].
        unsafe fn is_same_variant<T>([old, new]: [*mut u8; 2]) -> bool {
            // SAFETY: the caller passes two pointers to `T`s that are valid for reads.
            unsafe { mem::discriminant(&*(old as *mut T)) == mem::discriminant(&*(new as *mut T)) }
        }
        let (built, is_same_variant) = (BuiltType::of::<T>(), is_same_variant::<T>);
        Self { name: type_name::<V>, built, size: size_of::<T>(), is_same_variant }
    }
}

/// An [`ItemPointers`] for a `Box` of any sized type.
unsafe fn in_box(boxed: *mut u8) -> Vec<*mut u8> {
    // SAFETY: the caller passes a pointer to such a box, which is laid out as one pointer.
    vec![unsafe { *boxed.cast::<*mut u8>() }]
}

/// An [`ItemPointers`] for a `Vec<T>`.
unsafe fn in_vec<T>(list: *mut u8) -> Vec<*mut u8> {
    // SAFETY: the caller passes a pointer to a `Vec<T>` that is valid for writes.
    let items: *mut [T] = unsafe { &mut **(list as *mut Vec<T>) };
    in_slices(&[items as *mut [u8]], const { size_of::<T>() })
}

/// An [`ItemPointers`] for a `VecDeque<T>`.
unsafe fn in_deque<T>(list: *mut u8) -> Vec<*mut u8> {
    // SAFETY: the caller passes a pointer to a `VecDeque<T>` that is valid for writes.
    let (front, back) = unsafe { (*(list as *mut VecDeque<T>)).as_mut_slices() };
    in_slices(
        &[&raw mut *front as *mut [u8], &raw mut *back as *mut [u8]],
        const { size_of::<T>() },
    )
}

/// Each slice's length counts items of `size` bytes.
fn in_slices(slices: &[*mut [u8]], size: usize) -> Vec<*mut u8> {
    let items = |&slice: &*mut [u8]| {
        (0..slice.len()).map(move |index| slice.cast::<u8>().wrapping_add(index * size))
    };
    slices.iter().flat_map(items).collect()
}

#[derive(Default)]
pub(crate) struct Layouts {
    /// The crates, besides the engine's, whose types may be merged field by field.
    crates: HashSet<&'static str>,
    by_type: HashMap<TypeId, Layout>,
    /// The paths of internally tagged enums. Only a visitor's type name reveals such an enum, so it
    /// has no `TypeId` here. Generic arguments are left out, as all instances share one derive.
    tagged: HashSet<&'static str>,
    pub(super) fields: HashMap<TypeOrField, Declared>,
    /// Pairs of a root type and a type or field inside it about which nothing could be learnt.
    pub(super) opaque: HashSet<(TypeId, TypeOrField)>,
}

/// An [`ItemPointers`] for the values of a `$map`.
macro_rules! in_map {
    ($map:ty) => {
        |map| {
            // SAFETY: the caller passes a pointer to a `$map` that is valid for writes.
            let map = unsafe { &mut *map.cast::<$map>() };
            map.values_mut().map(|value| ptr::from_mut(value).cast()).collect()
        }
    };
}

/// The standard collections that could hold one type of item.
pub(crate) struct Collections {
    item: BuiltType,
    size: usize,
    layout: fn(Contents) -> Layout,
    each: [(BuiltType, ItemPointers); 2],
}

impl Collections {
    pub(crate) const fn lists<T>() -> Self {
        let each: [(_, ItemPointers); 2] = [
            (BuiltType::of::<Vec<T>>(), in_vec::<T>),
            (BuiltType::of::<VecDeque<T>>(), in_deque::<T>),
        ];
        Self { item: BuiltType::of::<T>(), size: size_of::<T>(), layout: Layout::List, each }
    }

    pub(crate) const fn maps<K, V>() -> Self {
        let each: [(_, ItemPointers); 2] = [
            (BuiltType::of::<HashMap<K, V>>(), in_map!(HashMap<K, V>)),
            (BuiltType::of::<BTreeMap<K, V>>(), in_map!(BTreeMap<K, V>)),
        ];
        Self { item: BuiltType::of::<V>(), size: size_of::<V>(), layout: Layout::Map, each }
    }
}

impl Layouts {
    /// `type_names` are types that derive one of the engine's traits. Their crates' types may be
    /// merged, since those crates are written for the engine, and so accept its rule that a write
    /// through reflection assigns to private fields.
    pub(crate) fn new(type_names: impl Iterator<Item = &'static str>) -> Self {
        Self { crates: type_names.filter_map(crate_of).collect(), ..Self::default() }
    }

    fn may_merge(&self, path: &str) -> bool {
        crate_of(path).is_some_and(|name| name.starts_with("mangle_") || self.crates.contains(name))
    }

    /// Records the layout of the type that a visitor is about to build. Returns the type's id if the
    /// visitor is derived and the type may be merged. The visitor then reads the type's fields.
    pub(crate) fn record_visitor(
        &mut self,
        visitor: &VisitorType,
        read_names: Option<Names>,
    ) -> Option<TypeId> {
        let &VisitorType { name, built, size, is_same_variant } = visitor;
        let layout = self.classify(name(), built.name(), read_names, is_same_variant)?;
        let (type_id, item_pointers) = (built.id(), in_box);
        self.by_type.insert(type_id, layout);
        self.by_type
            .insert(built.id_of_box(), Layout::Boxed(Contents { item_pointers, type_id, size }));
        matches!(layout, Layout::Derived(_)).then_some(type_id)
    }

    fn classify(
        &self,
        visitor: &'static str,
        built: &'static str,
        read_names: Option<Names>,
        is_same_variant: IsSameVariant,
    ) -> Option<Layout> {
        // Tests the built type, not the visitor, because serde's visitor for a range builds a tuple
        // or a bound, and not the range.
        let standard = ["(", "[", "core::option::Option<", "core::result::Result<"];
        if standard.iter().any(|start| built.starts_with(start)) {
            return Some(Layout::Standard);
        }
        let path = derived_for(visitor, "__Visitor")?;
        (path == without_parameters(built) && self.may_merge(path)).then(|| {
            Layout::Derived(Derived { name: last_segment(path), read_names, is_same_variant })
        })
    }

    /// Records an internally tagged enum, if `visitor` is the type name of serde's visitor for one.
    /// Called on each `deserialize_any`.
    pub(crate) fn record_any(&mut self, visitor: &'static str) {
        if let Some((module, tag)) = visitor.split_once("::TaggedContentVisitor<")
            && without_parameters(module) == module
            && crate_of(module) == Some("serde")
            && let Some(path) = derived_for(tag, "__Field")
            && self.may_merge(path)
        {
            self.tagged.insert(path);
        }
    }

    /// Records the type of a field, which a derived visitor is about to read. `is_plain` says that
    /// the visitor uses no seed.
    pub(crate) fn record_field(&mut self, field: TypeOrField, ty: BuiltType, is_plain: bool) {
        if ty.id() == field.type_id || ty.name().contains("::__DeserializeWith") {
            self.fields.insert(field, Declared::Wrapped);
        } else if is_plain {
            // A seed is serde's own, such as the one that buffers for `flatten`.
            self.fields.insert(field, Declared::As(ty.id()));
        }
    }

    pub(crate) fn record_collections(&mut self, collections: &Collections) {
        let &Collections { item, size, layout, each } = collections;
        for (collection, item_pointers) in each {
            let contents = Contents { item_pointers, type_id: item.id(), size };
            self.by_type.insert(collection.id(), layout(contents));
        }
    }

    /// The layout of a type. Its `name` may start with `&`, as collections pass items by reference.
    pub(super) fn get(&self, type_id: TypeId, name: &str) -> Option<Layout> {
        self.by_type.get(&type_id).copied().or_else(|| {
            let path = self.tagged.get(without_parameters(name.trim_start_matches('&')))?;
            Some(Layout::Tagged(last_segment(path)))
        })
    }
}

/// If `name` is the helper type `item` inside a derived `Deserialize`, returns the path of the type
/// that has the derive.
///
/// It is `None` for `#[serde(remote)]`, which derives an inherent function, and for a visitor that
/// wraps a derived visitor. Should serde or the compiler change these names, every derived type
/// becomes opaque, which is safe.
fn derived_for<'a>(name: &'a str, item: &str) -> Option<&'a str> {
    let (module, rest) = name.split_once("::_::<impl ")?;
    let (implemented, rest) = rest.split_once(" for ")?;
    let (target, declared) = rest.split_once(">::deserialize::")?;
    let traits = ["serde::de::Deserialize", "serde_core::de::Deserialize"];
    (without_parameters(module) == module
        && traits.contains(&without_parameters(implemented))
        && without_parameters(declared) == item)
        .then(|| without_parameters(target))
}

fn without_parameters(name: &str) -> &str {
    name.split(['<', '>']).next().unwrap_or(name)
}

fn crate_of(name: &str) -> Option<&str> {
    Some(without_parameters(name).split_once("::")?.0)
}

fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}
