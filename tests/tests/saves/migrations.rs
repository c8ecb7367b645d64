//! A game that has renamed, changed and removed things brings its old saves up to date.

use crate::later_fields::old;
use crate::support::*;

#[derive(Mangle, Serialize, Deserialize)]
struct Vessel {
    hull: f32,
    aim: Handle<Asteroid>,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Asteroid;

#[derive(Mangle, Serialize, Deserialize, Default)]
struct Tally {
    total: u32,
}

#[derive(Serialize, Deserialize)]
struct Prize(u32);

#[system]
fn award(#[event] prize: &Prize, #[extra] total: &mut u32) {
    *total += prize.0;
}

#[derive(Schema)]
#[mangle(types(Asteroid, Vessel), extra(Tally), systems(award))]
struct Game;

fn migrate(save: &mut Save) {
    for (from, to) in
        [("Ship", "Vessel"), ("Rock", "Asteroid"), ("Session", "Tally"), ("Bonus", "Prize")]
    {
        assert!(save.rename_type(from, to));
    }
    for row in save.rows_mut("Vessel") {
        let ship: old::Ship = row.to().unwrap();
        *row = Value::default();
        row.insert("hull", ship.main.health);
        row.insert("aim", ship.target);
    }
    save.extra_mut("Tally").unwrap().rename("score", "total");
    for event in save.delayed_mut("Prize") {
        *event = event.remove("points").unwrap();
    }
    save.set_game_version(2);
}

#[test]
fn types_fields_extra_data_and_events_are_migrated() {
    for format in Format::ALL {
        let mut save = format.carry(&old::save(3));
        assert_eq!((save.game_version(), save.rows("Ship").count()), (0, 3));
        migrate(&mut save);
        let save = format.carry(&save);
        assert_eq!(save.game_version(), 2);
        assert_eq!(save.extra("Tally").unwrap().to_string(), "(total: 7)");

        let mut game = loaded::<Game>(&save);
        game.process(1.5).unwrap();
        let asteroid = game.handles::<Asteroid>().next().unwrap();
        assert!(game.iter::<&f32>().eq(&[0.0, 1.0, 2.0]));
        assert!(game.handles::<Vessel>().all(|it| *game.get(it).unwrap().aim == asteroid));
        assert_eq!((game.children(asteroid).count(), game.extra().total), (3, 17));
    }
}

#[test]
fn a_removed_type_leaves_dead_handles_and_orphans() {
    let mut save = old::save(2);
    assert!(["Rock", "Session", "Bonus"].iter().all(|name| save.remove_type(name)));
    assert!(!save.remove_type("Rock") && save.types().eq(["Ship", "Unused"]));
    let mut game = loaded::<old::Game>(&Format::File.carry(&save));
    game.process(1.5).unwrap();
    assert_eq!((game.len::<old::Ship>(), game.parents().count(), game.extra().score), (2, 0, 0));
    game.add(old::Rock);
    assert!(game.iter::<&AnyHandle>().all(|&target| target == AnyHandle::default()));
}

#[test]
fn removing_a_type_leaves_the_handles_of_later_ones_alone() {
    let mut save = old::save(2);
    save.remove_type("Unused");
    assert_eq!(loaded::<old::Game>(&save).save(), Ok(old::save(2)));
    save.remove_type("Ship");
    let game = loaded::<old::Game>(&save);
    assert_eq!((game.len::<old::Rock>(), game.parents().count()), (1, 0));
}

#[test]
fn a_type_is_not_renamed_over_another() {
    let mut save = old::save(1);
    assert!(!save.rename_type("Ship", "Rock") && !save.rename_type("Boat", "Raft"));
    assert_eq!(save, old::save(1));
}

#[test]
fn extra_data_can_be_given_to_a_new_struct() {
    let mut save = old::save(0);
    save.set_extra("Tally", Value::of(&Tally { total: 4 }).unwrap());
    for gone in ["Rock", "Session", "Bonus"] {
        save.remove_type(gone);
    }
    assert_eq!(loaded::<Game>(&save).extra().total, 4);
}

#[test]
fn an_error_after_a_migration_is_still_placed_in_the_file() {
    let text = text_of(&old::save(3));
    let mut save = read_file(&text).unwrap();
    migrate(&mut save);
    save.rows_mut("Vessel").last().unwrap().insert("hull", "thick");
    let error = Registry::<Game>::default().load(&save).unwrap_err();
    assert_eq!(error.message(), "Vessel[2].hull: invalid type: string \"thick\", expected f32");
    let line = text.lines().nth(error.line().unwrap() - 1).unwrap();
    assert!(line.trim().starts_with("[\"@Ship:2v1\", {"), "{line}");
}

#[test]
fn a_typed_handle_passes_through_a_migration_and_is_checked_at_the_load() {
    let mut save = old::save(1);
    migrate(&mut save);
    let mut save = Format::File.carry(&save);
    for row in save.rows_mut("Vessel") {
        *row = Value::of(&Vessel { hull: 9.0, ..row.to().unwrap() }).unwrap();
    }
    let game = loaded::<Game>(&save);
    let vessel = game.get(game.handles::<Vessel>().next().unwrap()).unwrap();
    assert!(*vessel.hull == 9.0 && game.contains(*vessel.aim));

    let text = text_of(&save).replace(r#""aim": "@Asteroid"#, r#""aim": "@Vessel"#);
    let error = Registry::<Game>::default().load(&read_file(text).unwrap()).unwrap_err();
    assert_eq!(error.message().split(" to ").next(), Some("Vessel[0].aim: this must refer"));
}
