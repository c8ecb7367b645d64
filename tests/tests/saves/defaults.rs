//! A field that a save lacks gets a default that its author wrote, and never an invented zero.

use std::collections::BTreeMap;

use crate::support::*;

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Stats {
    health: i32,
}

impl Default for Stats {
    fn default() -> Self {
        Self { health: 100 }
    }
}

/// To serde it is just a number.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(transparent)]
struct Lives(u8);

impl Default for Lives {
    fn default() -> Self {
        Self(3)
    }
}

/// A game that has a `Part` in every kind of place.
macro_rules! game {
    ($($part:item)*) => {
        use super::*;

        $($part)*

        #[derive(Serialize, Deserialize)]
        pub(super) enum Slot {
            Newtype(Part),
            Tuple(Part, Part),
            Struct { part: Part },
        }

        #[derive(Mangle, Serialize, Deserialize)]
        pub(super) struct Orc {
            pub(super) direct: Part,
            pub(super) listed: Vec<Option<Box<Part>>>,
            pub(super) paired: (String, Part),
            pub(super) mapped: BTreeMap<u8, Part>,
            pub(super) slots: Vec<Slot>,
        }

        #[derive(Mangle, Serialize, Deserialize, Default)]
        pub(super) struct Camp {
            pub(super) parts: Vec<Part>,
        }

        #[derive(Serialize, Deserialize)]
        pub(super) struct Gift {
            pub(super) part: Part,
        }

        #[derive(Schema)]
        #[mangle(types(Orc), extra(Camp), events(Gift), systems(receive))]
        pub(super) struct Game;

        #[system]
        fn receive(#[event] gift: &Gift, #[extra] parts: &mut Vec<Part>) {
            parts.push(gift.part.clone());
        }
    };
}

/// Loads the old save, and gives each `Part` in it.
macro_rules! parts {
    ($game:ident) => {{
        let mut game = Registry::<$game::Game>::default();
        game.load(&old_save()).map(|()| {
            game.process(2.0).unwrap();
            let orc = game.handles::<$game::Orc>().next().unwrap();
            let orc = game.remove(orc).unwrap();
            let mut parts = vec![orc.direct, orc.paired.1];
            parts.extend(orc.listed.into_iter().flatten().map(|part| *part));
            parts.extend(orc.mapped.into_values().chain(game.extra().parts.clone()));
            parts.extend(orc.slots.into_iter().flat_map(|slot| match slot {
                $game::Slot::Newtype(part) | $game::Slot::Struct { part } => vec![part],
                $game::Slot::Tuple(first, second) => vec![first, second],
            }));
            parts
        })
    }};
}

const PARTS: usize = 11;

mod old {
    game! {
        #[derive(Mangle, Serialize, Deserialize, Clone)]
        pub(super) struct Part { pub(super) gold: u8 }
    }
}

fn old_save() -> Save {
    use old::*;
    let part = || Part { gold: 5 };
    let mut game = Registry::<Game>::new(Camp { parts: vec![part()] });
    game.add(Orc {
        direct: part(),
        listed: vec![None, Some(part().into()), Some(part().into())],
        paired: ("left".into(), part()),
        mapped: [(1, part())].into(),
        slots: vec![
            Slot::Newtype(part()),
            Slot::Tuple(part(), part()),
            Slot::Struct { part: part() },
        ],
    });
    game.post_after(1.0, Gift { part: part() });
    game.save().unwrap()
}

mod typed {
    game! {
        #[derive(Mangle, Serialize, Deserialize, Clone, Debug, PartialEq)]
        pub(super) struct Part {
            pub(super) gold: u8,
            pub(super) new: (Stats, [Lives; 2]),
            pub(super) stats: Stats,
            pub(super) lives: Lives,
            pub(super) facing: Quat,
        }
    }
}

#[test]
fn a_new_field_gets_the_default_of_its_type_at_any_depth() {
    let (stats, lives, facing) = (Stats { health: 100 }, Lives(3), Quat::IDENTITY);
    let new = (stats.clone(), [Lives(3), Lives(3)]);
    assert_eq!(parts!(typed), Ok(vec![typed::Part { gold: 5, new, stats, lives, facing }; PARTS]));
}

mod owned {
    game! {
        #[derive(Mangle, Serialize, Deserialize, Clone, Debug, PartialEq)]
        pub(super) struct Part { pub(super) gold: u8, pub(super) range: f32 }
        impl Default for Part {
            fn default() -> Self {
                Self { gold: 0, range: 30.0 }
            }
        }
    }
}

#[test]
fn the_default_of_its_struct_comes_before_that_of_its_type() {
    assert_eq!(parts!(owned), Ok(vec![owned::Part { gold: 5, range: 30.0 }; PARTS]));
}

mod plain {
    use super::*;

    /// It doesn't derive `Mangle`, so no derive sees the type of its field.
    #[derive(Serialize, Deserialize)]
    struct Bag<T> {
        gold: u8,
        new: T,
    }

    fn check<T>(load: fn(&Save) -> Result<T, FileError>, expected: Option<T>)
    where
        T: PartialEq + std::fmt::Debug,
    {
        #[derive(Mangle, Serialize, Deserialize)]
        struct Orc {
            bag: old::Part,
        }
        #[derive(Schema)]
        #[mangle(types(Orc))]
        struct Game;

        let mut game = Registry::<Game>::default();
        game.add(Orc { bag: old::Part { gold: 5 } });
        let refusal = "Orc[0].bag.new: the save lacks this field, and no default is known for it; \
                       give it `#[serde(default)]`, or add it in a migration";
        let outcome = load(&game.save().unwrap()).map_err(|error| error.to_string());
        assert_eq!(outcome, expected.ok_or(refusal.to_owned()));
    }

    macro_rules! check {
        ($type:ty, $expected:expr) => {{
            #[derive(Mangle, Serialize, Deserialize)]
            struct Orc {
                bag: Bag<$type>,
            }
            #[derive(Schema)]
            #[mangle(types(Orc))]
            struct Game;

            let load = |save: &Save| {
                let mut game = Registry::<Game>::default();
                game.load(save)?;
                let orc = game.handles::<Orc>().next().unwrap();
                Ok(game.remove(orc).unwrap().bag.new)
            };
            check::<$type>(load, $expected);
        }};
    }

    #[test]
    fn common_types_have_their_defaults_in_any_struct() {
        type Common = (u64, [Quat; 2], Mat4, Box<(String,)>, BTreeMap<u8, (u8, u8)>, AnyHandle);
        check!(Common, Some(Common::default()));
    }

    #[test]
    fn a_default_that_no_derive_has_seen_is_asked_for() {
        check!(Lives, None);
        check!((u8, Stats), None);
    }
}

#[test]
fn a_new_field_of_a_variant_gets_the_default_of_its_type() {
    #[derive(Mangle, Serialize, Deserialize)]
    enum Before {
        Guard { post: u8 },
    }
    #[derive(Mangle, Serialize, Deserialize, Debug, PartialEq)]
    enum After {
        Guard { post: u8, lives: Lives },
    }
    #[derive(Schema)]
    #[mangle(types(Before))]
    struct Old;
    #[derive(Schema)]
    #[mangle(types(After))]
    struct New;

    let mut game = Registry::<Old>::default();
    game.add(Before::Guard { post: 4 });
    let mut save = game.save().unwrap();
    save.rename_type("Before", "After");
    assert!(loaded::<New>(&save).iter::<&After>().eq([&After::Guard { post: 4, lives: Lives(3) }]));
}
