//! Which types are no more than their parts, and how to reach the parts that are on the heap.
//!
//! Both are learnt by watching a type's `Deserialize` run. A type of which nothing is learnt is
//! opaque: it may compute its hidden fields from the others, so it is kept or replaced whole.
#![expect(unsafe_code, reason = "serde gives the parts of a value as untyped pointers")]

use std::any::{TypeId, type_name};
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;
use std::{mem, ptr};

/// Gives a pointer to each item of a collection, in the order that it serializes them.
///
/// # Safety
///
/// The argument must be valid for writes, and point to the type that the function is listed for.
type Open = unsafe fn(*mut u8) -> Vec<*mut u8>;

/// Whether two values are of one variant. It is true of any two values of a struct.
///
/// # Safety
///
/// Both pointers must be valid for reads, and point to the type that the function is listed for.
type IsSameVariant = unsafe fn([*mut u8; 2]) -> bool;

#[derive(Clone, Copy)]
pub(super) struct Contents {
    pub(super) open: Open,
    pub(super) type_id: TypeId,
    pub(super) size: usize,
}

/// A struct or enum whose `Deserialize` is derived.
#[derive(Clone, Copy)]
pub(super) struct Derived {
    /// Without its path and parameters.
    pub(super) name: &'static str,
    /// The names that a struct reads, unless it has a flattened field.
    pub(super) read: Option<&'static [&'static str]>,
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

/// What a derived `Deserialize` reads for a field.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Declared {
    As(TypeId),
    /// The type is hidden by `deserialize_with`, or this is an adjacently tagged enum's content.
    Wrapped,
}

/// A type, or a field of a type.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Subject {
    type_id: TypeId,
    /// Empty for the type itself.
    field: Vec<u8>,
}

impl Subject {
    pub(super) fn whole(type_id: TypeId) -> Self {
        Self { type_id, field: Vec::new() }
    }

    /// A field goes by its name if it has one, and otherwise by its position.
    pub(crate) fn field(owner: TypeId, variant: &str, name: Option<&[u8]>, index: usize) -> Self {
        // Neither separator is valid UTF-8.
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

#[derive(Default)]
pub(crate) struct Layouts {
    /// The crates, besides the engine's, whose types may be taken apart.
    crates: HashSet<&'static str>,
    by_type: HashMap<TypeId, Layout>,
    /// The paths of internally tagged enums, which are seen only in the name of a visitor. All
    /// instances of a generic enum share one derive, so the parameters don't matter.
    tagged: HashSet<&'static str>,
    fields: HashMap<Subject, Declared>,
    /// The type of a whole value, and something in it of which nothing could be learnt.
    opaque: HashSet<(TypeId, Subject)>,
}

/// The [`Contents`] of a `$collection` of `$item`s.
macro_rules! contents {
    ($item:ty, |$it:ident: $collection:ty| $items:expr) => {{
        let open: Open = |collection| {
            // SAFETY: promised by the caller of an `Open`.
            let $it = unsafe { &mut *collection.cast::<$collection>() };
            $items.map(|item: &mut $item| ptr::from_mut(item).cast()).collect()
        };
        let contents = Contents { open, type_id: typeid::of::<$item>(), size: size_of::<$item>() };
        (typeid::of::<$collection>(), contents)
    }};
}

impl Layouts {
    /// Takes the names of types that derive one of the engine's traits. Their crates are written
    /// for the engine, and so for its rule that a write by name assigns to private fields.
    pub(crate) fn new(type_names: impl Iterator<Item = &'static str>) -> Self {
        Self { crates: type_names.filter_map(crate_of).collect(), ..Self::default() }
    }

    fn may_take_apart(&self, path: &str) -> bool {
        crate_of(path).is_some_and(|name| name.starts_with("mangle_") || self.crates.contains(name))
    }

    /// The visitor `V` is about to build a `T`. Returns `T` if what `V` reads are its fields.
    pub(crate) fn note_visitor<V, T>(
        &mut self,
        read: Option<&'static [&'static str]>,
    ) -> Option<TypeId> {
        let is_same_variant: IsSameVariant = |pointers| {
            // SAFETY: promised by the caller of an `IsSameVariant`.
            let [old, new] = pointers.map(|it| mem::discriminant(unsafe { &*it.cast::<T>() }));
            old == new
        };
        let layout = self.classify(type_name::<V>(), type_name::<T>(), read, is_same_variant)?;
        self.by_type.insert(typeid::of::<T>(), layout);
        self.add(contents!(T, |it: Box<T>| std::iter::once(&mut **it)), Layout::Boxed);
        matches!(layout, Layout::Derived(_)).then(typeid::of::<T>)
    }

    fn classify(
        &self,
        visitor: &'static str,
        built: &'static str,
        read: Option<&'static [&'static str]>,
        is_same_variant: IsSameVariant,
    ) -> Option<Layout> {
        // By the type and not by the visitor: the visitors of ranges build tuples and bounds.
        let standard = ["(", "[", "core::option::Option<", "core::result::Result<"];
        if standard.iter().any(|start| built.starts_with(start)) {
            return Some(Layout::Standard);
        }
        let path = derived_for(visitor, "__Visitor")?;
        (path == without_parameters(built) && self.may_take_apart(path))
            .then(|| Layout::Derived(Derived { name: last_segment(path), read, is_same_variant }))
    }

    /// A visitor of this name has asked for any value.
    pub(crate) fn note_any(&mut self, visitor: &'static str) {
        if let Some((module, tag)) = visitor.split_once("::TaggedContentVisitor<")
            && without_parameters(module) == module
            && crate_of(module) == Some("serde")
            && let Some(path) = derived_for(tag, "__Field")
            && self.may_take_apart(path)
        {
            self.tagged.insert(path);
        }
    }

    /// A derived visitor is about to read a `T` for a field, with the seed `S`.
    pub(crate) fn note_field<S, T>(&mut self, field: Subject) {
        if typeid::of::<T>() == field.type_id || type_name::<T>().contains("::__DeserializeWith") {
            self.fields.insert(field, Declared::Wrapped);
        } else if typeid::of::<S>() == typeid::of::<PhantomData<T>>() {
            // Any other seed is serde's own, such as the one that buffers for `flatten`.
            self.fields.insert(field, Declared::As(typeid::of::<T>()));
        }
    }

    pub(crate) fn note_lists<T>(&mut self) {
        self.add(contents!(T, |it: Vec<T>| it.iter_mut()), Layout::List);
        self.add(contents!(T, |it: VecDeque<T>| it.iter_mut()), Layout::List);
    }

    pub(crate) fn note_maps<K, V>(&mut self) {
        self.add(contents!(V, |it: HashMap<K, V>| it.values_mut()), Layout::Map);
        self.add(contents!(V, |it: BTreeMap<K, V>| it.values_mut()), Layout::Map);
    }

    fn add(&mut self, (type_id, contents): (TypeId, Contents), layout: fn(Contents) -> Layout) {
        self.by_type.insert(type_id, layout(contents));
    }

    /// A collection shows its items as references, so `name` may be that of a reference.
    pub(super) fn get(&self, type_id: TypeId, name: &str) -> Option<Layout> {
        self.by_type.get(&type_id).copied().or_else(|| {
            let path = self.tagged.get(without_parameters(name.trim_start_matches('&')))?;
            Some(Layout::Tagged(last_segment(path)))
        })
    }

    pub(super) fn declared(&self, field: &Subject) -> Option<Declared> {
        self.fields.get(field).copied()
    }

    pub(super) fn is_opaque(&self, within: &(TypeId, Subject)) -> bool {
        self.opaque.contains(within)
    }

    pub(super) fn set_opaque(&mut self, within: Vec<(TypeId, Subject)>) {
        self.opaque.extend(within);
    }
}

/// The path of the type in whose derived `Deserialize` the type `name` is declared as `item`.
///
/// That rules out `remote`, which derives an inherent function, and a visitor that wraps a derived
/// one. Should serde or the compiler change these names, every type becomes opaque, which is safe.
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
