//! The macros of the Mangle game engine. Use them through `mangle-core`, which re-exports them.
//!
//! Each reads its input into a model of its own, checks that, and only then generates data and thin
//! shims. The matching itself is in the core.
//!
//! All of them find the core under whatever name the manifest gives it. Behind a facade crate, say
//! where it is: `#[mangle(crate = facade::core)]`, or `#[system(crate = facade::core)]`. That path
//! must be the real core: the macros' `unsafe` relies on it.

mod alias;
mod attributes;
mod condition;
mod data;
mod errors;
mod schema;
mod signature;
mod state;
mod stray;
mod structure;
mod system;
mod tokens;

use proc_macro::TokenStream;

use crate::errors::Errors;

fn expand<Input: syn::parse::Parse>(
    input: TokenStream,
    generate: impl FnOnce(Input, &mut Errors) -> Option<proc_macro2::TokenStream>,
) -> TokenStream {
    let mut errors = Errors::default();
    let output = errors.keep(syn::parse(input)).and_then(|input| generate(input, &mut errors));
    errors.before(output).into()
}

/// Lets systems match a type's fields, and a registry store it.
///
/// It takes named, tuple and unit structs, enums, and generics whose type arguments have an identity.
/// A field may be of any `'static` type. **Every system can read and write the fields, private or
/// not**; to keep an invariant, make the type a `leaf`.
///
/// | Flag | The field matches as | Its inner fields |
/// | --- | --- | --- |
/// | `own`, the default | its type | are a structure of their own, matched by itself |
/// | `compose` | nothing | count as the parent's |
/// | `leaf`, on a field or a type | its type | are never seen |
/// | `alias = A` | `A` only | are never seen |
///
/// `own` reaches through `Vec`, arrays, `Box`, `Option` and the active variant of an enum. A field
/// `Option<T>` also stands for `T` in the rows where it is `Some`. A unit struct is a marker.
///
/// `#[mangle(transient)]` on a type of rows or of extra data keeps it out of saves and snapshots, and
/// loading one leaves it as it is. To leave out a field, use `#[serde(skip)]`.
///
/// ```
/// use mangle_core::prelude::*;
///
/// #[derive(Alias)] struct Position(Vec2);
/// #[derive(Alias)] struct Health(i32);
/// #[derive(Mangle)] struct Body { position: Position }
/// #[derive(Mangle)] struct Turret { health: Health }
///
/// #[derive(Mangle)]
/// struct Ship {
///     #[mangle(compose)] body: Body,       // the ship itself has a Position
///     #[mangle(alias = Health)] hull: i32, // matches as Health, not as i32
///     turrets: Vec<Turret>,                // each is matched by itself
///     #[mangle(leaf)] spare: Turret,       // is never entered
/// }
/// # #[derive(Schema)] #[mangle(types(Ship))] struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// registry.add(Ship {
///     body: Body { position: Position(Vec2::ZERO) },
///     hull: 100,
///     turrets: vec![Turret { health: Health(10) }],
///     spare: Turret { health: Health(1) },
/// });
/// assert!(registry.iter::<&Health>().eq(&[100, 10]));
/// assert_eq!(registry.iter::<(&Position, &Health)>().count(), 1);
/// ```
#[proc_macro_derive(Mangle, attributes(mangle))]
pub fn derive_mangle(input: TokenStream) -> TokenStream {
    expand(input, |input, errors| structure::expand(&input, errors))
}

/// Makes a struct with one field a name for that value.
///
/// A field of the type matches as the alias, never as what it wraps, and systems get the inner
/// value. It also implements `From`, `Deref` and `DerefMut`. Like `Mangle`, it opens a private field
/// to every system.
///
/// ```
/// use mangle_core::prelude::*;
///
/// #[derive(Alias)]
/// struct Health(i32);
///
/// #[system]
/// fn heal(health: &mut Health) {
///     *health += 1; // an i32
/// }
///
/// let mut health = Health::from(9);
/// heal(&mut health);
/// assert_eq!(*health, 10);
/// ```
///
/// Only what is matched is unwrapped: a parameter, or an entry of `find` or `iter`. In the view that
/// `get` gives, and inside an `Option` or a `Vec`, it is still the alias, and `.0` or `*` opens it.
#[proc_macro_derive(Alias, attributes(mangle))]
pub fn derive_alias(input: TokenStream) -> TokenStream {
    expand(input, |input, errors| alias::expand(&input, errors))
}

/// Stands for `#[derive(Mangle, Clone, Serialize, Deserialize)]`, so that a type can be stored,
/// snapshotted, saved and written in scenes. `#[data(alias)]` derives `Alias` in place of `Mangle`.
///
/// The game's manifest needs no serde. Without the core's `scene` feature, serde's traits are left
/// out and `#[serde(..)]` is ignored. Write `#[data]` above the type's other attributes.
///
/// ```
/// use mangle_core::prelude::*;
///
/// #[data(alias)]
/// #[derive(Default, Copy)]
/// struct Health(i32);
///
/// #[data]
/// #[derive(Default)]
/// struct Orc {
///     health: Health,
///     #[serde(skip)]
///     path: Vec<Vec2>,
/// }
///
/// let orc = Orc { health: Health(3), ..Orc::default() };
/// assert_eq!(*orc.clone().health, 3);
/// ```
#[proc_macro_attribute]
pub fn data(options: TokenStream, input: TokenStream) -> TokenStream {
    expand(input, |item, errors| Some(data::expand(options.into(), &item, errors)))
}

/// Makes an enum a game's states, for a schema's `states(..)`.
///
/// The game starts in the first variant, or the one marked `#[default]`. `#[state(pauses)]` on a
/// variant pauses the game while that state is in the stack. The enum gets what [`data`](macro@data)
/// gives, and `Debug` and `PartialEq`.
///
/// ```
/// use mangle_core::prelude::*;
///
/// #[state]
/// enum Screen { Title, Level(u8), #[state(pauses)] Paused }
///
/// #[system(on_enter = Screen::Title)]
/// fn skip_title(#[extra] screen: &mut States<Screen>) {
///     screen.set(Screen::Level(1));
/// }
///
/// #[derive(Schema)]
/// #[mangle(states(Screen), systems(skip_title))]
/// struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// registry.process(0.1)?;
/// assert!(registry.extra_of::<States<Screen>>().unwrap().is(Screen::Level(1)));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[proc_macro_attribute]
pub fn state(options: TokenStream, input: TokenStream) -> TokenStream {
    expand(input, |item, errors| Some(state::expand(options.into(), item, errors)))
}

/// Stands in for serde's derives without the `scene` feature: it only accepts `#[serde(..)]`.
#[doc(hidden)]
#[proc_macro_derive(NoSerde, attributes(serde))]
pub fn derive_no_serde(_: TokenStream) -> TokenStream {
    TokenStream::new()
}

/// Makes a struct a signature whose entries have names.
///
/// | Field | Entry |
/// | --- | --- |
/// | `name: T` | `&T` |
/// | `name: Option<T>` | `Option<&T>` |
/// | either, with `#[mangle(mut)]` | the same with `&mut T` |
/// | a reference, `Without<T>`, `Root`, `Live`, `AnyHandle` | as written |
///
/// A match is a struct with the same field names that holds the entries' values. The names also
/// choose among several fields of one type.
///
/// ```
/// use mangle_core::prelude::*;
///
/// #[derive(Alias)] struct Position(Vec2);
/// #[derive(Mangle)] struct Courier { goal: Position, position: Position }
///
/// #[derive(Signature)]
/// struct Travel {
///     #[mangle(mut)]
///     position: Position,
///     goal: Position,
/// }
/// # #[derive(Schema)] #[mangle(types(Courier))] struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let courier = registry.add(Courier { goal: Position(Vec2::ONE), position: Position(Vec2::ZERO) });
/// registry.each::<Travel>(|travel| *travel.position = *travel.goal);
/// assert_eq!(registry.find::<&Position>(courier), Some(&Vec2::ONE));
/// ```
#[proc_macro_derive(Signature, attributes(mangle))]
pub fn derive_signature(input: TokenStream) -> TokenStream {
    expand(input, |input, errors| signature::expand(&input, errors))
}

/// Lists what a game or a plugin is made of.
///
/// | In `#[mangle(..)]` | Meaning |
/// | --- | --- |
/// | `types(A, B)` | the types that are stored as rows, in the order they are visited |
/// | `systems(a, b)` | the systems, in the order they run within a stage |
/// | `extra(A, B)` | structs that derive `Mangle`, of which the registry keeps one each; all but the first need `Default` |
/// | `states(S, T)` | enums with [`#[state]`](macro@state), each with a stack in the extra data |
/// | `events(E, F)` | events that saves and scripts should know, though no `#[system]` names them |
/// | `plugins(P, Q)` | other schemas, which join once each and go first |
/// | `when(test => ..)`, among systems or plugins | they run only while `test` holds |
/// | `during(S::A => ..)`, likewise | they run only while such a state is anywhere in its stack |
/// | `plugin` | its systems may need types and extra data that only the game will have |
/// | `version = 2` | the game's version, a `u32` that each save carries for migrations to go by |
///
/// A test is a function from one piece of extra data to `bool`, or a pattern such as `S::A | S::B` for
/// the state on top. It gates receivers too.
///
/// ```
/// use mangle_core::prelude::*;
///
/// #[derive(Alias)] struct Height(f32);
///
/// #[system]
/// fn fall(height: &mut Height) {
///     *height -= 1.0;
/// }
///
/// #[derive(Schema)]
/// #[mangle(systems(fall))]
/// struct Gravity;
///
/// #[derive(Mangle)] struct Apple { height: Height }
/// #[derive(Alias, Default)] struct Paused(bool);
/// #[derive(Mangle, Default)] struct Session { paused: Paused }
///
/// fn playing(paused: &Paused) -> bool {
///     !paused.0
/// }
///
/// #[derive(Schema)]
/// #[mangle(types(Apple), extra(Session), plugins(when(playing => Gravity)))]
/// struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let apple = registry.add(Apple { height: Height(5.0) });
/// registry.process(0.1)?;
/// registry.extra_mut().paused = Paused(true);
/// registry.process(0.1)?;
/// assert_eq!(registry.find::<&Height>(apple), Some(&4.0));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[proc_macro_derive(Schema, attributes(mangle))]
pub fn derive_schema(input: TokenStream) -> TokenStream {
    expand(input, |input, errors| schema::expand(&input, errors))
}

/// Turns a function into a system, whose parameters say what it matches.
///
/// A parameter is matched by its *type*, so `gold: &mut u32` binds a structure's only `u32`, whatever
/// that is called. Among several it binds the one named like it or like the type, and if the names
/// disagree that is a compile error. Give values that mean different things an
/// [`Alias`](macro@Alias) each. `Registry::explain` lists what is bound.
///
/// | Parameter | Meaning |
/// | --- | --- |
/// | `name: &T`, `name: &mut T` | a field that must be there |
/// | `Option<&T>`, `Option<&mut T>` | a field that may be there |
/// | `#[changed] name: &T` or `&mut T` | a field of a row, where it differs from what the system last left; needs `Clone` and `PartialEq` |
/// | `#[exhaustive] name: &T` or `&mut T` | a field; any field of the type that no such parameter gets is a compile error |
/// | `Without<T>`, `Root`, `Live` | filters |
/// | `AnyHandle` | the row that the match is, or is in |
/// | `#[owner] name: &T` or `Option<&T>` | a field of the nearest owner that has one |
/// | `#[extra] name: &T` or `&mut T`, or an `Option` of either | a field of the extra data, or a whole extra struct |
/// | `#[event] name: &E` | makes it a receiver, which runs on `E` and not in a stage |
/// | `Delta` | the step's time |
/// | `Query<S>` | walks and looks up the matches of the signature `S` |
/// | `Context<R>` | queues and posts |
/// | `World<R>`, `Match<S, R>` | lend the whole registry |
///
/// With none of the first seven kinds and no `Match`, it runs once. It returns `()` or a `Result`,
/// and can still be called as a function.
///
/// | In `#[system(..)]` | Meaning |
/// | --- | --- |
/// | `stage = Render` | when it runs; the default is `Update` |
/// | `stage = FixedUpdate \| PreRender` | it runs in up to three stages, which a context's `stage()` tells apart |
/// | `when = test` | it runs only while `test`, a function from one piece of extra data to `bool`, holds |
/// | `when = S::A`, `during = S::A` | it runs only while such a [state](macro@state) is on top, or anywhere in its stack |
/// | `on_enter = S::A`, `on_exit = S::A` | it runs when such a state is entered or exited, and in no stage |
/// | `while_paused` | it goes on in a paused game, with the frame's real `Delta` |
/// | `optional` | it may match nothing |
/// | `parallel` | tables of 256 rows or more are always split over rayon's threads; needs the `parallel` feature |
///
/// A type parameter bounded by `Schema` or `Stores` stands for whichever game runs the system. Any
/// others are given where it is listed: `systems(fade<Smoke>)`.
///
/// The macro also defines a type with the function's name, so a module can't share that name.
///
/// ```
/// use mangle_core::prelude::*;
///
/// #[derive(Alias)] struct Position(Vec2);
/// #[derive(Alias)] struct Aim(Vec2);
/// #[derive(Alias, Default)] struct Target(Vec2);
/// #[derive(Mangle)] struct Turret { aim: Aim }
/// #[derive(Mangle)] struct Tank { position: Position, turret: Turret }
/// #[derive(Mangle, Default)] struct Orders { target: Target }
///
/// #[system(stage = PostUpdate)]
/// fn track(aim: &mut Aim, #[owner] position: &Position, #[extra] target: &Target) {
///     *aim = (*target - *position).normalize_or_zero();
/// }
/// # #[derive(Schema)] #[mangle(types(Tank), systems(track), extra(Orders))] struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// registry.add(Tank { position: Position(vec2(0.0, -4.0)), turret: Turret { aim: Aim(Vec2::X) } });
/// registry.process(0.1)?;
/// assert!(registry.iter::<&Aim>().eq(&[Vec2::Y]));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[proc_macro_attribute]
pub fn system(options: TokenStream, input: TokenStream) -> TokenStream {
    expand(input, |function, errors| system::expand(options.into(), function, errors))
}

/// Reports a `#[mangle(..)]` that has no derive above it. Below one, the name means the derive's
/// own attribute, and this isn't called.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn mangle(options: TokenStream, input: TokenStream) -> TokenStream {
    expand(input, |item, errors| Some(stray::expand(options.into(), &item, errors)))
}
