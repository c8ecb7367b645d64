//! Saves in each format, which every later release must open. Never change or remake the files in
//! `fixtures/`: players have saves like them. A new format gets new files beside them.

use crate::everything::{Everything, everything};
use crate::support::*;

#[derive(Alias, Serialize, Deserialize, Clone, PartialEq)]
struct Worth(u32);

#[derive(Mangle, Serialize, Deserialize)]
struct Coin {
    worth: Worth,
}

#[derive(Mangle, Serialize, Deserialize, Default)]
struct Diary {
    lines: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Note(String);

#[system(stage = Init)]
fn begin(#[extra] lines: &mut Vec<String>) {
    lines.push("began".into());
}

#[system(stage = FixedUpdate)]
fn step(#[extra] lines: &mut Vec<String>) {
    lines.push("step".into());
}

#[system]
fn notice(#[changed] worth: &Worth, #[extra] lines: &mut Vec<String>) {
    lines.push(format!("worth {worth}"));
}

#[system]
fn read(#[event] note: &Note, worth: &Worth, #[extra] lines: &mut Vec<String>) {
    lines.push(format!("{} {worth}", note.0));
}

#[derive(Schema)]
#[mangle(types(Everything, Coin), extra(Diary), systems(begin, step, notice, read))]
struct Game;

#[derive(Mangle, Serialize, Deserialize)]
struct Map {
    tiles: Vec<u8>,
}

#[derive(Mangle)]
#[mangle(transient)]
struct Lift;

/// The game of format 2's fixtures.
#[derive(Schema)]
#[mangle(types(Map, Lift), plugins(Game))]
struct Sequel;

fn frame(game: &mut Registry<Game>, seconds: f32) -> String {
    game.extra_mut().lines.clear();
    game.process(seconds).unwrap();
    game.extra_mut().lines.sort();
    game.extra().lines.join(", ")
}

#[test]
fn format_1_opens_for_ever() {
    let fixtures: [(_, &[u8]); 4] = [
        (Format::File, include_bytes!("fixtures/format_1.ron")),
        (Format::Ron, include_bytes!("fixtures/format_1.ron")),
        (Format::Json, include_bytes!("fixtures/format_1.json")),
        (Format::Postcard, include_bytes!("fixtures/format_1.postcard")),
    ];
    for (format, bytes) in fixtures {
        let save = format.read(bytes).unwrap();
        let mut game = loaded::<Game>(&save);
        assert_eq!((save.game_version(), game.game_time()), (7, 0.375));
        assert_eq!(game.extra().lines, ["began", "step", "worth 5", "worth 2", "worth 4"]);
        assert!(game.iter::<&Worth>().eq(&[6, 2, 4]));

        let coins: Vec<_> = game.handles::<Coin>().map(AnyHandle::from).collect();
        let all = game.handles::<Everything>().next().unwrap();
        assert_eq!(game.with_mut(all, |all| all.clone()), Some(everything(coins[1])));
        assert!(game.children(all).eq([coins[2], coins[1]]));
        assert!(game.children(coins[1]).eq([coins[0]]));

        // Half a step is owed, one coin has changed, and game time is paused.
        assert_eq!(frame(&mut game, 0.125), "step, worth 6");
        game.set_game_time_paused(false);
        assert_eq!(frame(&mut game, 0.125), "first 2, first 4, first 6");
        assert_eq!(frame(&mut game, 9.0), "second 4, step, step, step");

        // Two slots are vacant, and the first is retired.
        let added = [0; 3].map(|_| AnyHandle::from(game.add(Coin { worth: Worth(0) })));
        assert_eq!(added.map(|coin| coin.rank() as u32), [3, 1, 6]);
    }
}

#[test]
fn format_1_is_still_format_1_when_it_is_written_again() {
    let text = include_str!("fixtures/format_1.ron").replace("\r\n", "\n");
    let save = read_file(&text).unwrap();
    assert_eq!(text_of(&save), text);
    assert_eq!(Format::Postcard.write(&save), include_bytes!("fixtures/format_1.postcard"));
}

#[test]
fn only_format_1_leaves_a_row_under_the_transient_parent_that_it_has() {
    let old = read_file(include_bytes!("fixtures/format_1.ron")).unwrap();
    let mut game = loaded::<Sequel>(&old);
    let new = game.save().unwrap();
    let (lift, root) = (game.add(Lift), game.handles::<Everything>().next().unwrap());
    let child = game.children(root).next().unwrap();
    for (save, parent) in [(old, Some(lift.into())), (new, None)] {
        game.set_parent(root, lift).unwrap();
        game.set_parent(child, lift).unwrap();
        game.load(&save).unwrap();
        assert_eq!((game.parent(root), game.parent(child)), (parent, Some(root.into())));
    }
}

#[test]
fn format_2_opens_for_ever() {
    let fixtures: [(_, &[u8]); 4] = [
        (Format::File, include_bytes!("fixtures/format_2.ron")),
        (Format::Ron, include_bytes!("fixtures/format_2.ron")),
        (Format::Json, include_bytes!("fixtures/format_2.json")),
        (Format::Postcard, include_bytes!("fixtures/format_2.postcard")),
    ];
    for (format, bytes) in fixtures {
        let save = format.read(bytes).unwrap();
        let mut game = loaded::<Sequel>(&save);
        assert_eq!((save.game_version(), game.game_time()), (7, 0.375));
        assert!(game.iter::<&Worth>().eq(&[6, 2, 4]));
        let coins: Vec<_> = game.handles::<Coin>().map(AnyHandle::from).collect();
        let all = game.handles::<Everything>().next().unwrap();
        assert_eq!(game.with_mut(all, |all| all.clone()), Some(everything(coins[1])));

        // The map rode a transient lift, whose parent was a coin.
        let map = game.handles::<Map>().next().unwrap();
        assert!(game.get(map).unwrap().tiles.iter().copied().eq(0..=255));
        assert_eq!(game.parent(map), Some(coins[0]));

        let added = [0; 8].map(|_| AnyHandle::from(game.add(Map { tiles: Vec::new() })));
        assert_eq!(added.map(|map| map.rank() as u32), [4, 5, 6, 3, 2, 1, 7, 8]);
        game.set_game_time_paused(false);
        game.process(0.25).unwrap();
        assert!(game.extra_of::<Diary>().unwrap().lines.contains(&"first 6".into()));
    }
}
