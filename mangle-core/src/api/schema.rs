//! The trait behind `#[derive(Schema)]`.
#![expect(unsafe_code, reason = "declares the unsafe trait `Schema`, and makes registries `Send`")]

use std::marker::PhantomData;

use super::registry::Registry;
use crate::model::structure::Structure;
use crate::model::type_info::TypeInfo;
use crate::run::bound_system::SystemList;
use crate::run::constants::{Compiled, HasSchedule, HasSystemList, Ordered, Sizes};
use crate::schema::declaration::{Declaration, Model};
use crate::schema::index::Index;

/// The types, systems, extra data and plugins of a game or a plugin.
///
/// See [the derive](macro@crate::Schema), which is the only way to implement it.
///
/// # Safety
///
/// The constants must be those that the derive computes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a schema",
    label = "it needs `#[derive(Schema)]`"
)]
pub unsafe trait Schema: Sized + 'static {
    /// The first struct in `extra(..)`, or `()`.
    type Extra: 'static;

    #[doc(hidden)]
    const DECLARATION: &'static Declaration;

    #[doc(hidden)]
    const MODEL: &'static Model;

    #[doc(hidden)]
    type Compiled: Compiled;

    #[doc(hidden)]
    type Order: HasSchedule;

    #[doc(hidden)]
    type SystemList<R: Schema>: HasSystemList;

    /// Has a field of every type that the registry stores, and so has their auto traits.
    #[doc(hidden)]
    type Stored;
}

/// A schema to which rows of type `T` can be added.
///
/// A schema stores `T` if it lists `T`, or reaches a plugin that does. The compiler infers `Via`.
/// Of the indirect plugins that have types, only the first 24 are searched. To reach a later one,
/// list it directly: listing a plugin twice is harmless.
///
/// A system that is generic over its schema names the types it appends this way:
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle)] struct Spark { age: f32 }
///
/// #[system]
/// fn sparkle<R: Stores<Spark>>(mut cx: Context<R>) {
///     cx.append_deferred(Spark { age: 0.0 });
/// }
/// # #[derive(Schema)] #[mangle(types(Spark), systems(sparkle))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// # registry.process(0.0).unwrap();
/// # assert_eq!(registry.len::<Spark>(), 1);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{T}` is not registered in `{Self}`",
    label = "list it in the schema's `types(..)`, or its plugin in `plugins(..)`"
)]
pub trait Stores<T, Via = Route<0>>: Schema {}

/// The `Via` of [`Stores`]: which schema lists the type. Route 0 is the schema itself, and higher
/// numbers are its plugins, as numbered in `schema/routes.rs`.
pub struct Route<const NUMBER: usize>;

/// Implemented by a schema if its plugin number `PLUGIN` has `Stores<T, Route<REST>>`.
pub trait Forwards<T, const PLUGIN: usize, const REST: usize> {}

/// A type that every schema claims to store. If a schema had only one `Stores` impl, the compiler
/// would report adding an unregistered type as a type mismatch.
pub enum DummyRow {}

// A second one, for a schema that lists no type.
#[diagnostic::do_not_recommend]
impl<R: Schema> Stores<(DummyRow,), DummyRow> for R {}

// SAFETY: the registry's raw pointers point only at what it owns: the types in `Stored`, and
// events. The only non-`Send` events that outlast an outside call are those held for queued rows,
// and `events/held.rs` never touches them on another thread.
unsafe impl<R: Schema<Stored: Send>> Send for Registry<R> {}

/// The schema that a generic system is given in place of `R`. It implements `Stores` for every
/// type, and a const assertion checks each use, because a plugin can't put bounds on the games that
/// list it.
pub struct GenericHost<R>(PhantomData<R>);

// SAFETY: every item is forwarded from `R`.
unsafe impl<R: Schema> Schema for GenericHost<R> {
    type Extra = R::Extra;
    const DECLARATION: &'static Declaration = R::DECLARATION;
    const MODEL: &'static Model = R::MODEL;
    type Compiled = R::Compiled;
    type Order = R::Order;
    type SystemList<Host: Schema> = R::SystemList<Host>;
    type Stored = R::Stored;
}

impl<R: Schema, T: Structure> Stores<T> for GenericHost<R> {}

/// An empty schema, used to check a generic system before any game lists it, and by `AnyRegistry`.
pub struct NoSchema;

// SAFETY: the constants all describe a schema with no types, systems or extra data.
unsafe impl Schema for NoSchema {
    type Extra = ();
    const DECLARATION: &'static Declaration = &Declaration {
        ty: &TypeInfo::new::<Self, Self>("NoSchema", "", &[]),
        tables: &[],
        extras: &[],
        events: &[],
        plugins: &[],
        systems: &0,
        is_plugin: true,
        version: None,
    };
    const MODEL: &'static Model = &Model {
        host: Self::DECLARATION,
        shapes: &[],
        tables: &[],
        extras: &[],
        index: Index::EMPTY,
        error: None,
    };
    type Compiled = Sizes<Self, 0, 0>;
    type Order = Ordered<Self, 0>;
    type SystemList<R: Schema> = Self;
    type Stored = ();
}

impl HasSystemList for NoSchema {
    const SYSTEM_LIST: &'static SystemList =
        &SystemList { schema: Self::DECLARATION, plugins: &[], systems: &[], states: &[] };
}
