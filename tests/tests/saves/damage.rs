//! A damaged save is refused and changes nothing, or loads as a game that runs.

use crate::game::{Game, Rock, Ship, new_game, observe, play};
use crate::support::*;

const NUMBERS: [&str; 12] =
    ["0", "1", "2", "3", "-1", "", "0.5", "1e30", "1048575", "1048576", "4294967294", "4294967295"];

fn damage_text(text: &str, seed: &mut u64) -> String {
    let kind = roll(seed, 6);
    if kind < 3 {
        let digit = |at: usize| text.as_bytes()[at].is_ascii_digit();
        let starts: Vec<_> = (1..text.len()).filter(|&at| digit(at) && !digit(at - 1)).collect();
        let (before, rest) = text.split_at(starts[roll(seed, starts.len())]);
        let after = rest.trim_start_matches(|it: char| it.is_ascii_digit());
        return [before, NUMBERS[roll(seed, NUMBERS.len())], after].concat();
    }
    let separator = ["\n", "\n", "\"", ","][roll(seed, 4)];
    let mut parts: Vec<_> = text.split(separator).collect();
    let (one, other) = (roll(seed, parts.len()), roll(seed, parts.len()));
    match kind {
        3 => _ = parts.remove(one),
        4 => parts.insert(one, parts[one]),
        _ => parts[one] = parts[other],
    }
    parts.join(separator)
}

fn damage_bytes(bytes: &[u8], seed: &mut u64) -> Vec<u8> {
    let (mut bytes, at) = (bytes.to_vec(), roll(seed, bytes.len()));
    match roll(seed, 4) {
        0 => _ = bytes.remove(at),
        1 => bytes[at] = roll(seed, 256) as u8,
        _ => bytes[at] ^= 1 << roll(seed, 3),
    }
    bytes
}

fn assert_placed(error: &FileError) {
    assert!(error.line().is_some() || error.message().contains("format"), "{error}");
}

fn assert_sound(game: &mut Registry<Game>) {
    let ships = game.handles::<Ship>().map(AnyHandle::from);
    let mut rows: Vec<_> = ships.chain(game.handles::<Rock>().map(AnyHandle::from)).collect();
    for &row in &rows {
        assert!(game.contains(row) && game.ancestors(row).take(999).count() < 999);
        assert!(game.children(row).all(|it| game.contains(it) && game.parent(it) == Some(row)));
    }
    rows.sort();
    assert!(rows.windows(2).all(|pair| pair[0] != pair[1]));
    let save = game.save().unwrap();
    assert_eq!(loaded::<Game>(&save).save(), Ok(save));
}

#[test]
fn damage_never_panics_or_half_loads() {
    let mut game = new_game(3);
    play(&mut game, 0..90);
    let save = game.save().unwrap();
    let (text, bytes) = (text_of(&save), Format::Postcard.write(&save));
    play(&mut game, 90..100);
    let (later, seen) = (game.save().unwrap(), observe(&game));

    let (mut seed, mut outcomes) = (0, [0; 3]);
    for case in 0..600 {
        let damaged = match case % 3 {
            0 => Format::Postcard.read(&damage_bytes(&bytes, &mut seed)).ok(),
            _ => (read_file(damage_text(&text, &mut seed))).inspect_err(assert_placed).ok(),
        };
        let outcome = damaged.map(|damaged| game.load(&damaged));
        outcomes[outcome.as_ref().map_or(0, |it| 1 + usize::from(it.is_ok()))] += 1;
        match outcome {
            None => {}
            Some(Err(error)) => {
                assert!(case % 3 == 0 || error.line().is_some(), "{error}");
                assert!(observe(&game) == seen && game.save().unwrap() == later, "{error}");
            }
            Some(Ok(())) => {
                assert_sound(&mut game);
                play(&mut game, 0..15);
                assert_sound(&mut game);
                game.load(&later).unwrap();
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 40), "unread, refused, loaded: {outcomes:?}");
}
