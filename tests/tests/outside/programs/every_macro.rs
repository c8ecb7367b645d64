// Uses every macro and kind of item, and names nothing from any prelude.

/// An alias.
#[derive(::mangle_core::Alias)]
pub struct Health(pub i32);

/// A generic alias.
#[derive(::mangle_core::Alias)]
pub struct Last<T>(pub T);

/// A marker.
#[derive(::mangle_core::Mangle)]
pub struct Hostile;

/// A generic struct with a private field.
#[derive(::mangle_core::Mangle)]
pub struct Body<T, const N: usize> {
    /// A public field.
    pub health: Health,
    parts: [T; N],
}

/// An enum.
#[derive(::mangle_core::Mangle)]
pub enum Mount {
    /// A unit variant.
    Empty,
    /// A tuple variant.
    Armed(Health),
}

/// A struct with every flag.
#[derive(::mangle_core::Mangle)]
pub struct Ship {
    #[mangle(compose)]
    body: Body<Mount, 2>,
    #[mangle(alias = Last<u8>)]
    last: u8,
    #[mangle(leaf)]
    hostile: ::std::option::Option<Hostile>,
}

#[derive(::mangle_core::Mangle)]
struct Session {
    total: u32,
}

/// A signature.
#[derive(::mangle_core::Signature)]
pub struct Vitals {
    /// A field that it writes.
    #[mangle(mut)]
    pub health: Health,
    /// An optional field.
    pub last: ::std::option::Option<Last<u8>>,
}

fn always(_: &Session) -> bool {
    true
}

/// A public system with a private type in its condition.
#[::mangle_core::system(stage = First, when = always)]
pub fn heal(health: &mut Health, #[owner] _last: ::std::option::Option<&Last<u8>>) {
    *health += 1;
}

#[::mangle_core::system]
fn shout<R: ::mangle_core::Schema>(
    mut it: ::mangle_core::Match<'_, Vitals, R>,
) -> ::mangle_core::SystemResult {
    if let ::std::option::Option::Some(vitals) = it.fields() {
        *vitals.health += *vitals.last.unwrap_or(&0) as i32;
    }
    ::std::result::Result::Ok(it.emit(1_u32)?)
}

#[::mangle_core::system]
fn count(#[event] amount: &u32, _: &Hostile, #[extra] total: &mut u32) {
    *total += *amount;
}

/// Data.
#[::mangle_core::data]
#[serde(rename = "Prize")]
pub struct Loot(pub ::mangle_core::InState<Screen>);

/// States.
#[::mangle_core::state]
pub enum Screen {
    /// The first.
    Level(u8),
    /// A pause.
    #[state(pauses)]
    Paused,
}

#[::mangle_core::system(on_enter = Screen::Level(_))]
fn begin() {}

#[derive(::mangle_core::Schema)]
#[mangle(plugin, types(Loot), states(Screen), systems(begin, during(Screen::Level(0) => count)))]
struct Counting;

#[derive(::mangle_core::Schema)]
#[mangle(types(Ship), systems(heal, when(always => shout)), extra(Session), plugins(Counting))]
struct Game;

/// Plays a frame.
pub fn play() {
    let mut registry = ::mangle_core::Registry::<Game>::new(Session { total: 0 });
    let body = Body { health: Health(1), parts: [Mount::Empty, Mount::Armed(Health(5))] };
    let ship = registry.add(Ship { body, last: 10, hostile: ::std::option::Option::Some(Hostile) });
    registry.process(0.1).unwrap();
    ::std::assert_eq!((registry.get(ship).unwrap().body.health.0, registry.extra().total), (12, 2));
}
