//! The rows belong to the map's row.

use crate::game::*;
use crate::logs::logged;

fn heard(game: &mut Registry<Game>) -> Vec<(bool, usize)> {
    std::mem::take(&mut game.extra_of_mut::<Heard>().unwrap().0)
}

#[test]
fn the_rows_are_there_when_the_map_is_announced_and_are_remade_on_a_reload() {
    let folder = Folder::new(&coins([1, 2, 3]));
    let (mut game, level) = folder.game();
    step(&mut game);
    assert_eq!(
        (heard(&mut game), tilemap(&mut game, level).spawned().len()),
        (vec![(false, 3)], 3)
    );

    collect(&mut game, 1);
    folder.edit(&mut game, &format!("\n\n{}", coins([1, 2, 3])));
    assert_eq!((heard(&mut game), worths(&game)), (vec![], vec![2, 3]), "only lines have moved");
    folder.edit(&mut game, &coins([1, 4]));
    assert_eq!((heard(&mut game), worths(&game)), (vec![(true, 2)], vec![1, 4]));

    collect(&mut game, 1);
    tilemap(&mut game, level).respawn();
    step(&mut game);
    assert_eq!((heard(&mut game), worths(&game)), (vec![(false, 2)], vec![1, 4]));
    folder.edit(&mut game, "");
    assert_eq!((heard(&mut game), worths(&game)), (vec![(true, 0)], vec![]));
}

#[test]
fn the_rows_go_with_the_row_its_state_its_field_or_its_map() {
    type End = fn(&mut Registry<Game>, Handle<Level>);
    let ends: [End; 6] = [
        |game, level| _ = game.remove(level),
        |game, _| game.clear(),
        |game, _| game.extra_of_mut::<States<Screen>>().unwrap().set(Screen::Title),
        |game, level| _ = game.with_mut(level, |it| it.tilemap = None),
        |game, level| *tilemap(game, level) = Tilemap::from_asset(MAP),
        |game, level| *tilemap(game, level) = spawning("missing.tmx"),
    ];
    let folder = Folder::new(&coins([1, 2]));
    for (index, end) in ends.into_iter().enumerate() {
        let (mut game, level) = folder.game();
        let own = game.add(Coin { transform: Transform2d::IDENTITY, worth: Worth(9) });
        end(&mut game, level);
        logged(|| step(&mut game));
        assert_eq!(game.len::<Coin>(), usize::from(game.contains(own)), "{index}");
    }
}

#[test]
fn each_tilemap_has_rows_of_its_own() {
    let (mut game, first) = Folder::new(&coins([1])).game();
    let copy = tilemap(&mut game, first).clone();
    game.add(level(copy));
    step(&mut game);
    assert_eq!(worths(&game), [1, 1]);
    game.remove(first);
    assert_eq!(worths(&game), [1]);
}

#[test]
fn a_map_that_a_fixed_step_adds_has_its_rows_in_the_next_step() {
    /// How many coins each step saw.
    #[derive(Mangle, Default)]
    struct Steps {
        coins: Vec<usize>,
    }

    #[system(stage = FixedUpdate)]
    fn add_level(mut world: World<Stepped>) {
        let coins = world.len::<Coin>();
        world.extra_mut().coins.push(coins);
        if world.is_empty::<Backdrop>() {
            world.append_deferred(Backdrop {
                transform: Transform2d::IDENTITY,
                tilemap: spawning(MAP),
            });
        }
    }

    #[derive(Schema)]
    #[mangle(types(Backdrop, Coin), systems(add_level), extra(Steps), plugins(RenderPlugin))]
    struct Stepped;

    let folder = Folder::new(&coins([1]));
    for frames in [1, 3] {
        let mut game = Registry::<Stepped>::default();
        assets(&game).set_source(folder.source());
        (0..frames).for_each(|_| game.process(0.055 / frames as f32).unwrap());
        assert_eq!(game.extra().coins, [0, 1, 1]);
    }
}

#[test]
fn maps_spawn_in_a_paused_or_frozen_game() {
    let folder = Folder::new(&coins([1]));
    for is_frozen in [false, true] {
        let mut game = folder.empty_game();
        game.set_frozen(is_frozen);
        game.set_paused(!is_frozen);
        game.add(level(spawning(MAP)));
        step(&mut game);
        assert_eq!(heard(&mut game), [(false, 1)]);
    }
}

#[test]
fn the_work_is_linear_and_a_settled_frame_allocates_nothing() {
    let [few, many] = [500, 2000].map(|count| {
        let crab = |id| object(id, "Crab", &["mood=Angry", "friends=[\"\"]", "home:object=1"]);
        let folder = Folder::new(&String::from_iter((1..=count).map(crab)));
        let mut game = folder.empty_game();
        game.add(level(spawning(MAP)));
        let work = allocation_counter::measure(|| step(&mut game));
        (0..2).for_each(|_| step(&mut game));
        assert_eq!(game.len::<Crab>(), count as usize);
        assert_eq!(allocation_counter::measure(|| step(&mut game)).count_total, 0);
        work.bytes_total
    });
    assert!(many < few * 5, "{few} and {many} bytes");
}
