//! Which types are no more than their parts, and how to reach the parts that are on the heap.
//!
//! Both are learnt by watching a type's `Deserialize` run. A type of which nothing is learnt is
//! opaque: it may compute its hidden fields from the others, so it is kept or replaced whole.

use std::any::{TypeId, type_name};
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::ptr;

/// Gives a pointer to each item of a collection, in the order that it serializes them.
///
/// # Safety
///
/// The argument must be valid for writes, and point to the type that the function is listed for.
type Open = unsafe fn(*mut u8) -> Vec<*mut u8>;

#[derive(Clone, Copy)]
pub(super) struct Contents {
    pub(super) open: Open,
    pub(super) type_id: TypeId,
    pub(super) size: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// Its `Deserialize` is derived, or is serde's own. A struct has the names that it reads.
    Inline(Option<&'static [&'static str]>),
    Boxed(Contents),
    List(Contents),
    Map(Contents),
}

#[derive(Default)]
pub(crate) struct Layouts {
    by_type: HashMap<TypeId, Layout>,
    /// Internally tagged enums, which are seen only in the name of a visitor.
    tagged: HashSet<&'static str>,
    /// The struct or enum, the name of a field that it declares, and that field's type.
    fields: HashSet<(TypeId, String, TypeId)>,
    /// The type of a whole value, and a type in it of which nothing could be learnt.
    opaque: HashSet<(TypeId, TypeId)>,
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
    /// The visitor `V` is about to build a `T`.
    pub(crate) fn note_visitor<V, T>(&mut self, fields: Option<&'static [&'static str]>) {
        if builds_from_parts(type_name::<V>()) {
            self.add((typeid::of::<T>(), fields), Layout::Inline);
            self.add(contents!(T, |it: Box<T>| std::iter::once(&mut **it)), Layout::Boxed);
        }
    }

    /// A visitor of this name has asked for any value.
    pub(crate) fn note_any(&mut self, visitor: &'static str) {
        if let Some((_, tag)) = visitor.split_once("::TaggedContentVisitor<")
            && let Some((_, name)) = tag.split_once(" for ")
        {
            self.tagged.insert(without_parameters(name));
        }
    }

    pub(crate) fn note_field(&mut self, owner: TypeId, name: &str, field: TypeId) {
        self.fields.insert((owner, name.to_owned(), field));
    }

    pub(crate) fn note_lists<T>(&mut self) {
        self.add(contents!(T, |it: Vec<T>| it.iter_mut()), Layout::List);
        self.add(contents!(T, |it: VecDeque<T>| it.iter_mut()), Layout::List);
    }

    pub(crate) fn note_maps<K, V>(&mut self) {
        self.add(contents!(V, |it: HashMap<K, V>| it.values_mut()), Layout::Map);
        self.add(contents!(V, |it: BTreeMap<K, V>| it.values_mut()), Layout::Map);
    }

    fn add<T>(&mut self, (type_id, details): (TypeId, T), layout: fn(T) -> Layout) {
        self.by_type.insert(type_id, layout(details));
    }

    pub(super) fn get(&self, type_id: TypeId, name: &str) -> Option<Layout> {
        let is_tagged = || self.tagged.contains(without_parameters(name.trim_start_matches('&')));
        self.by_type.get(&type_id).copied().or_else(|| is_tagged().then_some(Layout::Inline(None)))
    }

    pub(super) fn declares(&self, owner: TypeId, name: &str, field: TypeId) -> bool {
        self.fields.contains(&(owner, name.to_owned(), field))
    }

    pub(super) fn is_opaque(&self, root: TypeId, type_id: TypeId) -> bool {
        self.opaque.contains(&(root, type_id))
    }

    pub(super) fn set_opaque(&mut self, root: TypeId, type_id: TypeId) {
        self.opaque.insert((root, type_id));
    }
}

/// Whether a visitor is derived, or is serde's own. Should these names ever change, every type
/// becomes opaque, which is safe.
fn builds_from_parts(visitor: &str) -> bool {
    let is_derived =
        visitor.contains("::de::Deserialize") && visitor.contains(">::deserialize::__Visitor");
    is_derived
        || ["serde::de::impls::", "serde_core::de::impls::"]
            .iter()
            .any(|it| visitor.starts_with(it))
}

fn without_parameters(name: &str) -> &str {
    name.split(['<', '>']).next().unwrap_or(name)
}
