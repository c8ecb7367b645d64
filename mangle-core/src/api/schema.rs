//! The trait behind `#[derive(Schema)]`.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::marker::PhantomData;

use crate::api::registry::Registry;
use crate::model::structure::Structure;
use crate::model::type_info::TypeInfo;
use crate::run::bound_system::SystemList;
use crate::run::compiled::{Compiled, HasSystemList, Sizes};
use crate::schema::declaration::{Declaration, Model};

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
    /// The struct named in `extra(..)`, or `()`.
    type Extra: 'static;

    #[doc(hidden)]
    const DECLARATION: &'static Declaration;

    #[doc(hidden)]
    const MODEL: &'static Model;

    #[doc(hidden)]
    type Compiled: Compiled;

    #[doc(hidden)]
    type SystemList<R: Schema>: HasSystemList;

    /// Has a field of every type that a registry keeps, and so their auto traits.
    #[doc(hidden)]
    type Stored;
}

/// A schema to which rows of type `T` can be added.
///
/// That is one that lists `T`, or reaches a plugin that does; the compiler infers `Via`. Of the
/// plugins with types that it reaches only through others, the first 24 count. Listing one again is
/// harmless.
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

/// The type is listed by the schema at the end of this one of the `Routes`.
pub struct Route<const NUMBER: usize>;

/// A schema whose plugin with the index `PLUGIN` stores `T` by its route `REST`.
pub trait Forwards<T, const PLUGIN: usize, const REST: usize> {}

/// Every schema stores this too. With only one type to choose from, the compiler would report a
/// wrong `add` as a type mismatch.
pub enum DummyRow {}

// SAFETY: the registry's pointers are to what it owns. That is `Stored`, and events. An event
// outlives the call that posted it only in `HeldPosts`, which never touches it on another thread.
unsafe impl<R: Schema<Stored: Send>> Send for Registry<R> {}

/// `R` as a generic system sees it. Whether it stores a type is settled by a constant instead of a
/// bound, because a plugin can't state bounds on the games that will list it.
pub struct GenericHost<R>(PhantomData<R>);

// SAFETY: all of it is `R`'s.
unsafe impl<R: Schema> Schema for GenericHost<R> {
    type Extra = R::Extra;
    const DECLARATION: &'static Declaration = R::DECLARATION;
    const MODEL: &'static Model = R::MODEL;
    type Compiled = R::Compiled;
    type SystemList<Host: Schema> = R::SystemList<Host>;
    type Stored = R::Stored;
}

impl<R: Schema, T: Structure> Stores<T> for GenericHost<R> {}

/// A schema with nothing in it, to check a generic system against before any game lists it.
pub struct NoSchema;

// SAFETY: there is nothing to get wrong.
unsafe impl Schema for NoSchema {
    type Extra = ();
    const DECLARATION: &'static Declaration = &Declaration {
        ty: &TypeInfo::new::<Self, Self>("NoSchema", "", &[]),
        tables: &[],
        extra: None,
        events: &[],
        plugins: &[],
        systems: 0,
        is_plugin: true,
        version: None,
    };
    const MODEL: &'static Model =
        &Model { host: Self::DECLARATION, shapes: &[], tables: &[], extras: &[], error: None };
    type Compiled = Sizes<Self, 0, 0, 0>;
    type SystemList<R: Schema> = Self;
    type Stored = ();
}

impl HasSystemList for NoSchema {
    const SYSTEM_LIST: &'static SystemList =
        &SystemList { schema: Self::DECLARATION, plugins: &[], systems: &[] };
}
