use std::fs;
use std::time::{Duration, Instant};

use super::support::{CALM, FAR, Game, scene};
use crate::boss::Turret;
use crate::enemies::Chaser;
use crate::guns::Bullet;
use crate::level::{Gate, Pillar, Solid};
use crate::outposts::{Dynamo, Emplacement, Generator};
use crate::prelude::*;

const OUTPOST: &str = r#"
    (name: "pad", object: Emplacement(transform: (position: (520, 200)), health: 50)),
    Generator(transform: (position: (-520, 200)), shields: "pad"),"#;

fn pillars(game: &Game) -> Vec<(Vec2, f32)> {
    let pillars = game.0.iter::<(&Solid, &Transform2d, &Radius)>();
    pillars.map(|(_, transform, &radius)| (transform.world_position(), radius)).collect()
}

#[test]
fn the_built_in_level_has_a_carousel_and_three_outposts() {
    let mut game = Game::demo(0);
    let counts = (game.0.len::<Gate>(), game.0.len::<Emplacement>(), game.0.len::<Generator>());
    assert_eq!(counts, (6, 3, 4));
    game.play(1);
    let before = pillars(&game);
    game.play(110);
    let moved = pillars(&game).into_iter().filter(|pillar| !before.contains(pillar)).count();
    assert_eq!((moved, game.0.len::<Turret>(), game.0.len::<Dynamo>()), (3, 1, 1));
}

#[test]
fn the_player_begins_at_the_start_and_enemies_come_by_their_gates() {
    let objects = "(object: Pivot(transform: (position: (-400, 0))), children: [Start()]),
        Gate(transform: (position: (500, 200)), sends: [Dart]),
        Gate(transform: (position: (500, -200))),
        Gate(transform: (position: (-350, 0))),";
    let mut game = Game::started(r#"[(name: "A", groups: [(enemy: Chaser, count: 9)])]"#, objects);
    game.play(120);
    assert_eq!(game.position(game.player()), vec2(-400.0, 0.0));
    let portals = game.0.iter::<(&EnemyKind, &Transform2d)>();
    assert_eq!(
        portals.filter(|(_, at)| at.position.distance(vec2(500.0, -200.0)) < 30.0).count(),
        9
    );
}

#[test]
fn a_pillar_stops_bullets_and_ships() {
    let mut game = Game::started(CALM, "Pillar(transform: (position: (100, 0)), radius: 30)");
    let chaser = game.0.add(Chaser::new(Vec2::X * 300.0));
    let chaser = game.park(chaser);
    game.keys().press(Key::D);
    game.play(1);
    assert_ne!(game.0.len::<Bullet>(), 0);
    game.play(90);
    assert_eq!(game.health(chaser), 22.0);
    assert!(game.position(game.player()).distance(vec2(100.0 - 30.0 - 12.0, 0.0)) < 0.01);
}

#[test]
fn a_turret_rises_after_the_lull_and_is_shielded_while_its_dynamo_stands() {
    let mut game = Game::started(CALM, OUTPOST);
    game.tap(Key::P);
    game.play(120);
    game.tap(Key::P);
    game.play(60);
    assert_eq!(game.0.len::<Turret>(), 0, "a pause holds the lull");
    game.play(60);
    game.attack(Team::Player, FAR, 1000.0);
    assert_eq!((game.0.len::<Turret>(), game.0.len::<Dynamo>()), (1, 1));

    game.attack(Team::Player, vec2(-520.0, 200.0), 1000.0);
    game.play(35);
    game.attack(Team::Player, FAR, 50.0);
    assert_eq!((game.0.iter::<&Enemy>().count(), game.0.len::<Emplacement>()), (0, 1));

    // Only the last game's turret rises.
    for _ in 0..2 {
        game.tap(Key::R);
        game.play(30);
    }
    game.play(90);
    assert_eq!((game.0.len::<Turret>(), game.0.len::<Dynamo>()), (1, 1));
}

#[test]
fn a_value_that_makes_no_game_is_refused() {
    for (object, cause) in [
        ("Pillar(radius: -3)", "from 5 to 300"),
        ("Pivot(spin: NaN)", "from -10 to 10"),
        ("Emplacement(health: 0)", "from 1 to 10000"),
        ("Emplacement(gun: (bullet_speed: 0))", "from 20 to 2000"),
        ("Generator()", "shields"),
        (r#"(name: "a", object: Pillar()), Generator(shields: "a")"#, "Emplacement"),
    ] {
        let scene = mangle_core::Scene::parse("a.ron", &scene(object)).unwrap();
        let error = Game::calm().0.load_scene(&scene).unwrap_err();
        assert!(error.line() == Some(2) && error.message().contains(cause), "{error}");
    }
}

#[test]
fn an_edit_shows_in_the_running_game_and_a_bad_one_keeps_the_last_good_level() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, objects: &str| fs::write(folder.path().join(name), scene(objects)).unwrap();
    write("arena.ron", &format!(r#"{OUTPOST} (include: "rock.ron")"#));
    write("rock.ron", "Pillar(transform: (position: (0, 200)))");
    let mut game = Game::with_files(CALM, Source::folder(&folder), 0, false);
    game.tap(Key::Enter);
    game.play(100);
    let player = game.player();

    let error = |game: &Game| game.0.iter::<&SceneInstance>().next()?.error().map(String::from);
    let mut edit = |objects, is_done: &dyn Fn(&Game) -> bool| {
        write("rock.ron", objects);
        let start = Instant::now();
        while !is_done(&game) {
            assert!(start.elapsed() < Duration::from_secs(60), "{objects} was never noticed");
            std::thread::sleep(Duration::from_millis(10));
            game.0.process(0.0).unwrap();
        }
        game.play(2);
        assert_eq!((game.player(), game.0.len::<Turret>()), (player, 1));
        (pillars(&game), error(&game))
    };
    let moved = "Pillar(transform: (position: (0, -200)), radius: 9), Gate()";
    let good = vec![(vec2(0.0, -200.0), 9.0)];
    assert_eq!(edit(moved, &|game| game.0.len::<Gate>() == 1), (good.clone(), None));
    for (bad, place) in [("Pillar(radios: 9)", "rock.ron:2:8: "), ("Pillar(,)", "rock.ron:2:8: ")] {
        let (kept, message) = edit(bad, &|game| error(game).is_some());
        assert!(kept == good && message.as_ref().unwrap().contains(place), "{message:?}");
        assert_eq!(edit(moved, &|game| error(game).is_none()).0, good);
    }
    assert_eq!(game.0.len::<Pillar>(), 1);
}
