//! Any run of edits can be undone and redone, and the rows are always what the text says.

use fastrand::Rng;
use mangle_core::Scene;

use crate::game::*;

/// Every field of every row, with handles and parents as the rows' places.
fn survey(registry: &mut AnyRegistry, rows: &[AnyHandle]) -> Vec<String> {
    registry.with_world(follow_parents_2d::<Game>).unwrap();
    let describe = |mut world: World<Game>| {
        let place = |row| rows.iter().position(|&it| Some(it) == row);
        let mut lines: Vec<_> =
            rows.iter().map(|&row| format!("{:?}", place(world.parent(row)))).collect();
        let reflect = world.reflect();
        for (&row, line) in rows.iter().zip(&mut lines) {
            for name in reflect.field_names(reflect.type_of(row).unwrap()).unwrap() {
                let mut value = reflect.field(row, name).unwrap();
                value.map_handles(|handle| {
                    *line += &format!(" to {:?}", place(Some(handle)));
                    AnyHandle::default()
                });
                // Where a part's owner is follows from the rest, a frame later.
                value
                    .as_list_mut()
                    .into_iter()
                    .flatten()
                    .for_each(|gem| _ = gem.get_mut("transform").unwrap().remove("owner"));
                *line += &format!(" {name}: {value}");
            }
        }
        lines
    };
    registry.with_world(describe).unwrap()
}

/// The text and the rows, which it checks against each other.
fn state(folder: &Folder, game: &mut Registry<Game>) -> (String, Vec<String>) {
    let text = editor(game).text().to_owned();
    let rows = editor(game).objects().to_vec();
    let reader = |path: &str| {
        Ok::<_, String>(if path == "level.ron" { text.clone() } else { folder.read(path) })
    };
    let mut fresh = Registry::<Game>::default();
    let loaded = fresh.load_scene(&Scene::read_with("level.ron", reader).unwrap()).unwrap();
    let live = survey(game, &rows);
    assert_eq!(live, survey(&mut fresh, loaded.rows()), "{text}");
    (text, live)
}

fn edit(editor: &mut Editor, dice: &mut Rng) -> Result<(), Error> {
    let [a, b, c] = [(); 3].map(|()| dice.choice(editor.objects()).copied().unwrap_or_default());
    let (parent, number) = (dice.bool().then_some(c), dice.i8(..));
    match dice.u8(..12) {
        0 => editor.create(dice.choice(["Block", "Chest"]).unwrap(), parent).map(drop),
        1 => editor.add_prefab("parts/fort.ron", parent),
        2 => editor.duplicate(&[a, b]),
        3 => editor.delete(&[a]),
        4 => editor.reparent(&[a, b], parent),
        5 => editor.rename(a, dice.choice(["", "door", "wall", "Ünï \"code\""]).unwrap()),
        6 => editor
            .set_field(a, "target", &b.into())
            .or_else(|_| editor.set_field(a, "key", &b.into())),
        7 => editor.set_field(
            a,
            "speed",
            &if number < 0 { Value::Option(None) } else { number.into() },
        ),
        8 => editor.set_field(a, "coins", &number.into()),
        9 => {
            let grow = |gems: &mut Vec<Gem>| gems.resize(dice.usize(..4), Gem::default());
            editor.change(a, grow).ok_or(Error::NotInScene)
        }
        _ => {
            for row in [a, b, a] {
                editor.change(row, |it: &mut Transform2d| {
                    (it.position.x, it.rotation) = (number.into(), dice.f32())
                });
            }
            Ok(())
        }
    }?;
    editor.commit_edit()
}

#[test]
fn undoing_any_run_of_edits_restores_the_scene() {
    let (folder, mut game) = opened(LEVEL);
    let mut steps = 0;
    for seed in 0..30 {
        let (mut dice, mut states) = (Rng::with_seed(seed), vec![state(&folder, &mut game)]);
        assert_eq!(states[0].0, LEVEL);
        for _ in 0..14 {
            let outcome = edit(&mut editor(&mut game), &mut dice);
            let now = state(&folder, &mut game);
            if states.last() != Some(&now) {
                assert!(outcome.is_ok(), "seed {seed}: a refused edit changed the scene");
                states.push(now);
            }
            match dice.u8(..10) {
                0 if states.len() > 1 => {
                    editor(&mut game).undo().unwrap();
                    states.pop();
                }
                1 => {
                    editor(&mut game).play().unwrap();
                    game.process(0.1).unwrap();
                    editor(&mut game).stop().unwrap();
                }
                _ => {}
            }
            assert_eq!(states.last(), Some(&state(&folder, &mut game)), "seed {seed}");
        }
        let undone = states.iter().rev().skip(1).map(|state| (true, state));
        let redone = states[1..].iter().map(|state| (false, state));
        for (is_undo, expected) in undone.clone().chain(redone).chain(undone) {
            if is_undo { editor(&mut game).undo() } else { editor(&mut game).redo() }.unwrap();
            assert_eq!(&state(&folder, &mut game), expected, "seed {seed}");
        }
        let editor = editor(&mut game);
        assert!(!editor.can_undo() && !editor.is_modified(), "seed {seed}");
        steps += states.len();
    }
    assert!(steps > 150, "only {steps} edits were made");
}
