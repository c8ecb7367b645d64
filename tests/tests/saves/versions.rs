//! The game's version is written without being asked for, so a migration runs once.

use crate::support::*;

#[derive(Mangle, Serialize, Deserialize)]
struct Boat {
    feet: u8,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Ship {
    metres: f64,
}

const VERSION: u32 = 1;

#[derive(Schema)]
#[mangle(types(Boat))]
struct First;

#[derive(Schema)]
#[mangle(types(Ship), version = VERSION)]
struct Declared;

#[derive(Schema)]
#[mangle(types(Ship))]
struct Undeclared;

#[derive(Schema)]
#[mangle(types(Ship), version = 2)]
struct Newer;

fn first_save() -> Save {
    let mut game = Registry::<First>::default();
    game.add(Boat { feet: 100 });
    game.save().unwrap()
}

fn migrated(save: &Save) -> Save {
    let mut save = Format::File.carry(save);
    if save.game_version() < 1 {
        save.rename_type("Boat", "Ship");
        for ship in save.rows_mut("Ship") {
            let feet = ship.remove("feet").as_ref().and_then(Value::as_f64).unwrap_or(0.0);
            ship.insert("metres", feet * 0.3048);
        }
    }
    save.set_game_version(VERSION);
    save
}

#[test]
fn a_migrated_game_that_is_saved_again_is_not_migrated_again() {
    let (mut declared, mut undeclared) = (first_save(), first_save());
    for _ in 0..3 {
        declared = loaded::<Declared>(&migrated(&declared)).save().unwrap();
        undeclared = loaded::<Undeclared>(&migrated(&undeclared)).save().unwrap();
    }
    assert_eq!(declared, undeclared);
    assert!(loaded::<Declared>(&declared).iter::<&f64>().eq(&[30.48]));
}

#[test]
fn a_new_game_writes_the_version_of_its_schema_even_inside_a_tool() {
    #[derive(Schema)]
    #[mangle(plugins(Declared))]
    struct Tool;

    let mut game = Registry::<Declared>::default();
    game.add(Ship { metres: 5.0 });
    assert!(loaded::<Declared>(&migrated(&game.save().unwrap())).iter::<&f64>().eq(&[5.0]));
    assert_eq!(Registry::<Tool>::default().save().unwrap().game_version(), VERSION);
}

#[test]
fn a_game_that_would_migrate_its_own_save_is_asked_for_its_version() {
    let mut game = Registry::<Undeclared>::default();
    game.add(Ship { metres: 5.0 });
    let mut save = game.save().unwrap();
    let error = game.load(&migrated(&save)).unwrap_err();
    assert!(error.message().ends_with("give the schema `#[mangle(version = 1)]`"), "{error}");
    assert!(game.iter::<&f64>().eq(&[5.0]));

    // A migration that finds nothing to change does no harm.
    save.rows_mut("Ship").for_each(|ship| _ = ship.rename("meters", "metres"));
    save.set_game_version(VERSION);
    assert_eq!(game.load(&save), Ok(()));
}

#[test]
fn a_save_of_a_newer_game_is_refused_even_after_a_migration() {
    let newer = Registry::<Newer>::default().save().unwrap();
    let cause = "this save is from version 2 of the game, which is newer than version 1";
    assert_eq!(Registry::<Declared>::default().load(&newer).unwrap_err().to_string(), cause);
    let errors = [
        Registry::<Declared>::default().load(&migrated(&newer)).unwrap_err(),
        Registry::<Undeclared>::default().load(&migrated(&newer)).unwrap_err(),
    ];
    assert!(errors.iter().all(|error| error.message() == cause && error.file().is_some()));
}

#[test]
fn an_older_save_that_fits_needs_no_migration() {
    let older = Registry::<Declared>::default().save().unwrap();
    assert_eq!(loaded::<Newer>(&older).save().unwrap().game_version(), 2);
}
