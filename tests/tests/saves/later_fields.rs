//! A save opens in a game that has gained fields and types.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::support::*;

/// The game as it was first.
pub(crate) mod old {
    use super::*;

    #[derive(Mangle, Serialize, Deserialize, Clone)]
    pub(crate) struct Turret {
        pub(crate) health: u8,
    }

    #[derive(Serialize, Deserialize)]
    pub(crate) enum Order {
        Guard { post: u8 },
    }

    #[derive(Mangle, Serialize, Deserialize)]
    pub(crate) struct Ship {
        pub(crate) main: Turret,
        pub(crate) turrets: Vec<Turret>,
        pub(crate) order: Order,
        pub(crate) target: AnyHandle,
    }

    #[derive(Mangle, Serialize, Deserialize)]
    pub(crate) struct Rock;

    #[derive(Mangle, Serialize, Deserialize)]
    struct Unused;

    #[derive(Mangle, Serialize, Deserialize, Default)]
    pub(crate) struct Session {
        pub(crate) score: u32,
    }

    #[derive(Serialize, Deserialize)]
    pub(crate) struct Bonus {
        points: u32,
    }

    #[system]
    fn award(#[event] bonus: &Bonus, #[extra] score: &mut u32) {
        *score += bonus.points;
    }

    #[derive(Schema)]
    #[mangle(types(Ship, Unused, Rock), extra(Session), systems(award))]
    pub(crate) struct Game;

    /// Ships that aim at a rock, which is their parent, and a bonus that is due in a second.
    pub(crate) fn save(ships: u8) -> Save {
        let mut game = Registry::<Game>::new(Session { score: 7 });
        let target = game.add(Rock).into();
        for health in 0..ships {
            let (main, order) = (Turret { health }, Order::Guard { post: 4 });
            let ship = game.add(Ship { turrets: vec![main.clone(); 2], main, order, target });
            game.set_parent(ship, target).unwrap();
        }
        game.post_after(1.0, Bonus { points: 10 });
        game.save().unwrap()
    }
}

#[derive(Serialize, Deserialize, Default, Debug, PartialEq)]
enum Team {
    #[default]
    Red,
    Blue,
}

fn nine() -> u8 {
    9
}

#[derive(Serialize, Deserialize, Debug, PartialEq, Default)]
struct Cargo {
    room: u8,
    zeros: (bool, f32, String, [i128; 2], Vec2, Seconds),
    #[serde(alias = "wares")]
    goods: BTreeMap<u8, Team>,
    teams: Vec<Team>,
    team: Option<Team>,
    owner: Handle<Ship>,
}

#[derive(Serialize, Deserialize, Debug, PartialEq, Default)]
struct Seconds(f64);

#[derive(Mangle, Serialize, Deserialize, Debug, PartialEq)]
struct Turret {
    range: u8,
    health: u8,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
enum Order {
    Flee,
    Guard { post: u8, until: u8 },
}

#[derive(Mangle, Serialize, Deserialize)]
struct Ship {
    #[serde(default = "nine")]
    fuel: u8,
    shield: u8,
    team: Team,
    main: Turret,
    turrets: Vec<Turret>,
    order: Order,
    target: AnyHandle,
}

impl Default for Ship {
    fn default() -> Self {
        let turret = || Turret { range: 30, health: 99 };
        Self {
            fuel: 1,
            shield: 50,
            team: Team::Blue,
            main: turret(),
            turrets: vec![turret()],
            order: Order::Flee,
            target: AnyHandle::default(),
        }
    }
}

#[derive(Mangle, Serialize, Deserialize)]
struct Rock {
    cargo: Cargo,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Comet;

#[derive(Mangle, Serialize, Deserialize)]
struct Session {
    lives: u8,
    score: u32,
}

impl Default for Session {
    fn default() -> Self {
        Self { lives: 3, score: 0 }
    }
}

#[derive(Mangle, Serialize, Deserialize, Default)]
struct Weather {
    wind: i8,
}

#[derive(Schema)]
#[mangle(extra(Weather))]
struct WeatherPlugin;

#[derive(Serialize, Deserialize)]
struct Bonus {
    points: u32,
    penalty: u32,
}

#[system]
fn award(#[event] bonus: &Bonus, #[extra] score: &mut u32) {
    *score += bonus.points - bonus.penalty;
}

#[derive(Schema)]
#[mangle(types(Comet, Rock, Ship), extra(Session), systems(award), plugins(WeatherPlugin))]
struct Game;

#[test]
fn an_old_save_opens_from_every_format() {
    for format in Format::ALL {
        let mut game = Registry::<Game>::default();
        game.add(Comet);
        game.extra_of_mut::<Weather>().unwrap().wind = 5;
        game.load(&format.carry(&old::save(2))).unwrap();
        assert_eq!((game.len::<Comet>(), game.extra_of::<Weather>().unwrap().wind), (0, 0));

        let (ship, rock) = (game.handles::<Ship>().last(), game.handles::<Rock>().next());
        let (handle, rock) = (ship.unwrap(), rock.unwrap());
        let ship = game.get(handle).unwrap();
        // serde's default comes first, then the row's, then that of the field's type.
        assert_eq!((*ship.fuel, *ship.shield, ship.team), (9, 50, &Team::Blue));
        assert_eq!(*ship.main, Turret { range: 30, health: 1 });
        assert_eq!(ship.turrets[0], Turret { range: 0, health: 1 });
        assert_eq!(*ship.order, Order::Guard { post: 4, until: 0 });
        assert_eq!(ship.target.downcast(), Some(rock));
        assert_eq!(game.parent(handle).and_then(AnyHandle::downcast), Some(rock));

        assert_eq!(*game.get(rock).unwrap().cargo, Cargo::default());
        game.process(1.5).unwrap();
        assert_eq!((game.extra().lives, game.extra().score), (3, 17));
    }
}

/// The old game with another `Rock`.
macro_rules! with_rock {
    ($($rock:item)*) => {
        $($rock)*

        #[derive(Schema)]
        #[mangle(types(old::Ship, Rock), extra(Session), systems(award))]
        struct Game;
    };
}

#[test]
fn a_new_field_with_no_default_asks_for_one() {
    with_rock! { #[derive(Mangle, Serialize, Deserialize)] struct Rock { sides: (u8, Order) } }
    assert_eq!(
        Registry::<Game>::default().load(&old::save(1)).unwrap_err().to_string(),
        "Rock[0].sides: the save lacks this field, and no default is known for it; give it \
         `#[serde(default)]`, or add it in a migration"
    );
}

#[test]
fn a_flattened_field_comes_from_the_default() {
    with_rock! {
        #[derive(Mangle, Serialize, Deserialize)]
        struct Rock { mass: u8, #[serde(flatten)] turret: Turret }
        impl Default for Rock {
            fn default() -> Self {
                Self { mass: 1, turret: Turret { range: 2, health: 3 } }
            }
        }
    }
    let game = loaded::<Game>(&old::save(0));
    let rock = game.get(game.handles::<Rock>().next().unwrap()).unwrap();
    assert_eq!((*rock.mass, rock.turret), (1, &Turret { range: 2, health: 3 }));
}

#[test]
fn a_missing_field_is_discovered_once_and_not_for_each_row() {
    static READS: AtomicUsize = AtomicUsize::new(0);
    fn counted<'de, D: serde::Deserializer<'de>>(from: D) -> Result<AnyHandle, D::Error> {
        READS.fetch_add(1, Ordering::Relaxed);
        AnyHandle::deserialize(from)
    }
    #[derive(Mangle, Serialize, Deserialize)]
    struct Ship {
        #[serde(deserialize_with = "counted")]
        target: AnyHandle,
        main: Turret,
        turrets: Vec<Turret>,
        order: Order,
        one: u8,
        other: u8,
    }
    #[derive(Schema)]
    #[mangle(types(Ship, old::Rock), extra(Session), systems(award))]
    struct Game;

    assert_eq!(loaded::<Game>(&old::save(200)).len::<Ship>(), 200);
    assert_eq!(READS.load(Ordering::Relaxed), 202);
}

#[test]
fn a_field_may_widen_or_become_optional() {
    #[derive(Mangle, Serialize, Deserialize, Default)]
    struct Session {
        score: Option<Seconds>,
    }
    #[derive(Schema)]
    #[mangle(types(old::Ship, old::Rock), extra(Session))]
    struct Game;

    let mut save = old::save(0);
    save.remove_type("Bonus");
    assert_eq!(loaded::<Game>(&save).extra().score, Some(Seconds(7.0)));
}
