//! Loading a save from the game's last build, as `cargo mangle watch` does.

use mangle_core::tools::{check_saved_types, load_after_rebuild};

use crate::support::*;

mod old {
    use crate::support::*;

    #[derive(Mangle, Serialize, Deserialize)]
    pub(super) struct Ship {
        pub(super) x: f32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub(super) shield: Option<u16>,
    }

    #[derive(Mangle, Default, Serialize, Deserialize)]
    pub(super) struct Score {
        pub(super) points: u64,
    }

    #[derive(Schema)]
    #[mangle(types(Ship), extra(Score))]
    pub(super) struct Game;
}

/// It has no `Default`.
#[derive(Alias, Serialize, Deserialize)]
struct Lives(u8);

#[derive(Mangle, Serialize, Deserialize)]
struct Ship {
    x: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shield: Option<u16>,
    lives: Lives,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Hunter {
    prey: Handle<Ship>,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Dog;

#[derive(Mangle, Serialize, Deserialize)]
struct Flag;

#[derive(Mangle, Default, Serialize, Deserialize)]
struct Score {
    points: u64,
    goal: i64,
}

#[derive(Mangle, Default, Serialize, Deserialize)]
struct Weather {
    wind: i8,
}

#[derive(Schema)]
#[mangle(extra(Weather))]
struct WeatherPlugin;

#[derive(Schema)]
#[mangle(types(Hunter, Dog, Flag, Ship), extra(Score), plugins(WeatherPlugin))]
struct Game;

/// The new build's game, after it has loaded three ships from the old build.
fn rebuilt() -> Registry<Game> {
    let mut before = Registry::<old::Game>::new(old::Score { points: 7 });
    before.extend([10.0, 20.0, 30.0].map(|x| old::Ship { x, shield: None }));

    let mut after = Registry::<Game>::default();
    after.extra_of_mut::<Score>().unwrap().goal = 100;
    after.extra_of_mut::<Weather>().unwrap().wind = 4;
    let [first, second] =
        [3, 5].map(|it| after.add(Ship { x: 0.0, shield: Some(9), lives: Lives(it) }));
    let (hunter, dog, flag) = (after.add(Hunter { prey: second }), after.add(Dog), after.add(Flag));
    after.set_parent(dog, hunter).unwrap();
    after.set_parent(flag, first).unwrap();
    let save = ron::from_str(&ron::to_string(&before.save().unwrap()).unwrap()).unwrap();
    load_after_rebuild(&mut after, &save).unwrap();
    after
}

#[test]
fn a_new_field_comes_from_the_same_row_or_else_the_first_and_an_omitted_field_does_not() {
    let game = rebuilt();
    let ships = Vec::from_iter(game.iter::<(&f32, &Lives, Option<&u16>)>());
    assert_eq!(ships, [(&10.0, &3, None), (&20.0, &5, None), (&30.0, &3, None)]);
}

#[test]
fn new_extra_data_and_its_new_fields_keep_their_values() {
    let game = rebuilt();
    let (score, weather) = (game.extra_of::<Score>().unwrap(), game.extra_of::<Weather>().unwrap());
    assert_eq!((score.points, score.goal, weather.wind), (7, 100, 4));
}

#[test]
fn a_new_type_keeps_its_rows_unless_they_hang_from_an_old_type() {
    let game = rebuilt();
    let (&prey, hunter) = game.iter::<(&Handle<Ship>, AnyHandle)>().next().unwrap();
    assert_eq!(game.peek::<&f32>(prey), Some(&20.0));
    assert_eq!((game.children(hunter).count(), game.len::<Dog>(), game.len::<Flag>()), (1, 1, 0));
}

#[test]
fn a_removed_field_is_refused_and_changes_nothing() {
    let mut game = Registry::<old::Game>::new(old::Score { points: 1 });
    let mut save = game.save().unwrap();
    save.extra_mut("Score").unwrap().insert("goal", 3);
    game.add(old::Ship { x: 1.0, shield: None });
    let error = load_after_rebuild(&mut game, &save).unwrap_err().to_string();
    assert!(error.contains("unknown field `goal`"), "{error}");
    assert_eq!(game.len::<old::Ship>(), 1);
}

#[test]
fn the_check_names_a_type_that_no_save_can_hold() {
    #[derive(Mangle)]
    struct Socket;
    #[derive(Schema)]
    #[mangle(types(Dog, Socket))]
    struct Online;

    let error = check_saved_types(&Registry::<Online>::default()).unwrap_err();
    assert!(error.to_string().contains("can't hold `Socket`"), "{error}");
    assert_eq!(check_saved_types(&Registry::<Game>::default()), Ok(()));
}
