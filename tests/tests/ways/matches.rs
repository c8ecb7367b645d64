//! In an optimised build `#[system]` adds arms to each `match`, which must change no result.

use mangle_core::prelude::*;

use crate::TUNINGS;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mood {
    Idle,
    Chase { left: f32 },
    Flee(f32),
    Dead,
}

#[derive(Alias, Clone, Copy, Debug, PartialEq)]
struct State(Mood);

#[derive(Alias, Clone, Copy, Debug, PartialEq)]
struct Score(i32);

#[derive(Mangle)]
struct Guard(State, Score);

/// Declares one body as a system, and as a function that no macro has touched.
macro_rules! twice {
    ($system:ident, $plain:ident, |$mood:ident, $score:ident| $body:block) => {
        #[system]
        fn $system($mood: &mut State, $score: &mut Score) $body

        fn $plain($mood: &mut Mood, $score: &mut i32) $body
    };
}

twice!(think, think_plainly, |mood, score| {
    match mood {
        Mood::Idle if *score % 7 == 0 => *mood = Mood::Chase { left: 2.0 },
        Mood::Idle => *score += 1,
        Mood::Chase { left } | Mood::Flee(left) if *left > 0.0 => *left -= 0.75,
        Mood::Chase { .. } => *mood = Mood::Flee(1.0),
        #[cfg(false)]
        Mood::Flee(_) => unreachable!(),
        Mood::Flee(_) => {
            *score += 3;
            *mood = match *score % 5 {
                0 => Mood::Dead,
                1..=3 => Mood::Idle,
                _ => Mood::Flee(0.5),
            }
        }
        Mood::Dead => {}
    }
    let bonus = const {
        match Mood::Dead {
            Mood::Idle => 1,
            _ => 2,
        }
    };
    if !matches!(mood, Mood::Dead) {
        *score += match (*mood, *score > 20) {
            (Mood::Flee(_), true) => -bonus,
            (Mood::Chase { .. }, false) => return,
            _ => 0,
        };
    }
});

#[derive(Schema)]
#[mangle(types(Guard), systems(think))]
struct Guards;

#[test]
fn a_match_gives_the_same_result_in_every_way() {
    for tuning in TUNINGS {
        let moods = [Mood::Idle, Mood::Chase { left: 1.0 }, Mood::Flee(f32::NAN), Mood::Dead];
        let mut model: Vec<_> = (0..101).map(|row| (moods[row % 4], row as i32 % 37)).collect();
        let mut registry = Registry::<Guards>::default();
        registry.set_tuned(tuning);
        registry.extend(model.iter().map(|&(mood, score)| Guard(State(mood), Score(score))));
        for _ in 0..if cfg!(miri) { 2 } else { 30 } {
            registry.process(0.0).unwrap();
            model.iter_mut().for_each(|(mood, score)| think_plainly(mood, score));
            let rows: Vec<_> = registry.iter::<(&State, &Score)>().collect();
            assert_eq!(format!("{rows:?}"), format!("{model:?}"), "{tuning:?}");
        }
    }
}

#[derive(Mangle, Default)]
struct Log {
    lines: Vec<String>,
}

#[system]
fn note(#[extra] lines: &mut Vec<String>) {
    macro_rules! count {
        () => { 0 };
        ($first:tt $($rest:tt)*) => { 1 + count!($($rest)*) };
    }
    let moved = match lines.pop() {
        Some(line) if line.is_empty() => "empty".to_owned(),
        Some(line) => line,
        None => "none".to_owned(),
    };
    lines.push(format!("{moved} {}", count! { A => 1, B => 2 }));
}

#[derive(Schema)]
#[mangle(extra(Log), systems(note))]
struct Notes;

#[test]
fn an_arm_can_move_its_value_and_a_macro_gets_its_tokens_as_written() {
    let mut registry = Registry::<Notes>::default();
    (0..2).for_each(|_| registry.process(0.0).unwrap());
    assert_eq!(registry.extra().lines, ["none 7 7"]);
}
