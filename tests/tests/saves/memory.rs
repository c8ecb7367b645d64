//! Saving and loading take at most three times the memory of the rows, plus the size of the file.

use crate::support::*;

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Climate {
    Wet { rain: u8 },
}

#[derive(Mangle, Serialize, Deserialize)]
struct Mote {
    position: Vec3,
    velocity: Vec3,
    facing: Quat,
    health: u32,
    is_awake: bool,
    target: Handle<Mote>,
}

/// Its text is many times its size.
#[derive(Serialize, Deserialize, Clone)]
struct Plot {
    crop: u8,
    is_wet: bool,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Farm {
    plots: Vec<Plot>,
    diary: String,
    climate: Climate,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Land {
    tiles: Vec<u8>,
    heights: Vec<f32>,
    /// With this the row is checked for fields that serde drops.
    climate: Climate,
}

#[system]
fn watch(#[changed] _health: &u32) {}

#[derive(Schema)]
#[mangle(types(Mote, Land, Farm), systems(watch))]
struct Game;

fn motes(count: u32) -> Registry<Game> {
    let mut game = Registry::<Game>::default();
    game.extend((0..count).map(|health| {
        let (position, facing) = (Vec3::splat(health as f32), Quat::IDENTITY);
        Mote {
            position,
            velocity: Vec3::X,
            facing,
            health,
            is_awake: true,
            target: Handle::default(),
        }
    }));
    game
}

fn land(tiles: usize, heights: usize) -> Registry<Game> {
    let mut game = Registry::<Game>::default();
    let (tiles, heights) = ((0..tiles).map(|it| it as u8).collect(), vec![0.5; heights]);
    game.add(Land { tiles, heights, climate: Climate::Wet { rain: 1 } });
    game
}

/// The peak counts the game's own rows, which are there until the load has succeeded. Returns the
/// size of the file.
#[track_caller]
fn assert_frugal(make: impl FnOnce() -> Registry<Game>) -> u64 {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut game) = (folder.path().join("game.ron"), None);
    let rows = allocation_counter::measure(|| game = Some(make())).bytes_current as u64;
    let mut game = game.unwrap();
    let saving = allocation_counter::measure(|| game.save().unwrap().write(&path).unwrap());
    let loading = allocation_counter::measure(|| game.load(&Save::read(&path).unwrap()).unwrap());
    let file = path.metadata().unwrap().len();
    for peak in [saving, loading].map(|used| rows + used.bytes_max) {
        assert!(peak <= 3 * rows + file, "{peak} bytes for {rows} of rows and a file of {file}");
    }
    file
}

#[test]
fn many_rows() {
    assert_frugal(|| motes(5000));
}

#[test]
fn many_rows_that_are_watched_and_related() {
    assert_frugal(|| {
        let mut game = motes(5000);
        let rows: Vec<_> = game.handles::<Mote>().collect();
        rows[1..].iter().for_each(|&row| game.set_parent(row, rows[0]).unwrap());
        game.process(0.0).unwrap();
        game
    });
}

#[test]
fn one_long_list() {
    assert!(assert_frugal(|| land(1 << 19, 0)) < 3 << 19);
    assert_frugal(|| land(0, 1 << 17));
}

#[test]
fn many_small_structs_or_one_long_string() {
    for (plots, lines) in [(50_000, 0), (0, 100_000)] {
        assert_frugal(|| {
            let mut game = Registry::<Game>::default();
            let plots = vec![Plot { crop: 200, is_wet: true }; plots];
            game.add(Farm {
                plots,
                diary: "It's \"wet\".\n".repeat(lines),
                climate: Climate::Wet { rain: 1 },
            });
            game
        });
    }
}

#[test]
fn an_emptied_registry_writes_a_small_file() {
    let file = assert_frugal(|| {
        let mut game = motes(100_000);
        game.clear();
        game
    });
    assert!(file < 3000, "{file}");
}

#[test]
fn a_migration_unpacks_only_the_type_that_it_touches() {
    let mut save = Format::Postcard.carry(&motes(5000).save().unwrap());
    let used = allocation_counter::measure(|| {
        save.rows_mut("Land").for_each(|land| _ = land.remove("tiles"));
        assert!(save.rename_type("Mote", "Speck") && save.remove_type("Land"));
    });
    assert!(used.bytes_max < 20_000, "{used:?}");
}

#[test]
fn vacant_slots_that_no_table_can_have_get_no_memory() {
    let text = text_of(&motes(0).save().unwrap());
    for (runs, cause) in [
        ("0-4000000000v1".to_owned(), "is not a run of at most 1024 slots"),
        ("0-5".to_owned(), "is not a run"),
        ("0v1048576".to_owned(), "is not a run"),
        ("4000000000v1".to_owned(), "repeat a slot, or leave one out"),
        ("0-1023v1 ".repeat(5000), "repeat a slot, or leave one out"),
    ] {
        let text = text.replacen("\"vacant\": []", &format!("\"vacant\": [\"{runs}\"]"), 1);
        let used = allocation_counter::measure(|| {
            let error = read_file(&text).and_then(|save| motes(0).load(&save)).unwrap_err();
            assert!(error.message().contains(cause) && error.line().is_some(), "{error}");
        });
        assert!(used.bytes_max < 1 << 20, "{used:?}");
    }
}
