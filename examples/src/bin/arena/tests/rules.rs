use super::support::{FAR, Game};
use crate::boss::{Boss, Turret};
use crate::combat::Burning;
use crate::director::Portal;
use crate::enemies::{Carrier, Chaser, Gunner};
use crate::guns::Bullet;
use crate::missiles::{Missile, Target};
use crate::pickups::Pickup;
use crate::prelude::*;

#[test]
fn the_gun_shoots_down_what_comes_near_and_scores() {
    let mut game = Game::calm();
    let chaser = game.0.add(Chaser::new(Vec2::X * 400.0));
    game.play(90);
    assert!(!game.0.contains(chaser));
    assert_eq!((game.0.extra().score.points, game.health(game.player())), (10, 100.0));
}

#[test]
fn a_bullet_hits_once_even_in_the_longest_frames() {
    let mut game = Game::calm();
    let twins = [(); 2].map(|()| {
        let chaser = game.0.add(Chaser::new(Vec2::X * 225.0));
        game.park(chaser)
    });
    game.0.each::<&mut Gun>(|gun| gun.period = 100.0);
    for _ in 0..6 {
        game.0.process(0.1).unwrap();
    }
    assert_eq!(twins.map(|twin| game.health(twin)), [14.0, 22.0]);
    assert_eq!(game.0.len::<Bullet>(), 0);
}

#[test]
fn burning_hurts_for_a_while_and_then_goes_out() {
    let mut game = Game::calm();
    let carrier = game.0.add(Carrier::new(FAR));
    let carrier = game.park(carrier);
    game.0.emit(Attack { ignites: true, ..Attack::around(FAR, 1.0, Team::Player, 0.0) }).unwrap();
    game.play(60);
    assert!((game.health(carrier) - (190.0 - 14.0)).abs() < 0.1);
    assert_eq!(game.0.iter::<&Burning>().count(), 1);
    game.play(240);
    assert!((game.health(carrier) - (190.0 - 3.0 * 14.0)).abs() < 0.5);
    assert_eq!(game.0.iter::<&Burning>().count(), 0);
}

#[test]
fn a_dash_passes_through_an_enemy_unhurt_and_ignites_it() {
    let mut game = Game::calm();
    let carrier = game.0.add(Carrier::new(Vec2::Y * 90.0));
    game.park(carrier);
    game.tap(Key::LeftShift);
    game.play(20);
    assert!(game.position(game.player()).y > 150.0);
    assert_eq!(game.health(game.player()), 100.0);
    assert!(game.0.peek::<&Burning>(carrier).is_some());
}

#[test]
fn missiles_find_a_new_target_when_theirs_is_gone() {
    let mut game = Game::calm();
    let first = game.0.add(Gunner::new(FAR));
    game.tap(Key::Space);
    game.play(5);
    let targets = |game: &Game| Vec::from_iter(game.0.iter::<&Target>().copied());
    assert_eq!(targets(&game), [Some(first.into()); 4]);

    game.0.remove(first).unwrap();
    let second = game.0.add(Carrier::new(-FAR));
    let second = game.park(second);
    game.play(2);
    assert_eq!(targets(&game), [Some(second); 4]);
    game.play(120);
    assert_eq!(game.0.len::<Missile>(), 0);
    assert!(game.health(second) < 190.0 - 4.0 * 12.0);
    assert!(game.0.peek::<&Burning>(second).is_some());
}

#[test]
fn the_boss_loses_its_turrets_one_by_one_and_only_then_can_be_hurt() {
    let mut game = Game::calm();
    let boss = game.0.add(Boss::new(Vec2::new(450.0, 0.0)));
    let boss = game.park(boss);
    game.play(1);

    for left in (1..=5).rev() {
        assert_eq!(game.0.peek::<&Vec<Turret>>(boss).unwrap().len(), left);
        assert!(game.0.peek::<&Gun>(boss).is_none());
        let centre = game.position(boss);
        game.attack(Team::Player, centre, 500.0);
        assert_eq!(game.health(boss), 1500.0);

        // An owner is visited before what it owns.
        let turret = game.0.iter::<(&Enemy, &Transform2d)>().nth(1).unwrap().1.world_position();
        assert!((turret.distance(game.position(boss)) - 112.0).abs() < 0.01);
        game.attack(Team::Player, turret, 500.0);
    }
    assert_eq!(game.0.extra().score.points, 500);

    game.play(35);
    assert!(game.0.peek::<&Gun>(boss).is_some());
    let centre = game.position(boss);
    game.attack(Team::Player, centre, 1500.0);
    assert!(!game.0.contains(boss));
}

#[test]
fn a_carrier_bursts_into_chasers() {
    let mut game = Game::calm();
    game.0.add(Carrier::new(FAR));
    game.attack(Team::Player, FAR, 1000.0);
    assert_eq!((game.0.len::<Carrier>(), game.0.len::<Chaser>()), (0, 5));
}

#[test]
fn a_streak_multiplies_the_score_until_the_player_is_hit() {
    let mut game = Game::calm();
    for _ in 0..7 {
        game.0.add(Chaser::new(FAR));
        game.attack(Team::Player, FAR, 1000.0);
    }
    assert_eq!(game.0.extra().score.points, 6 * 10 + 20);
    game.attack(Team::Enemies, Vec2::ZERO, 10.0);
    assert_eq!(game.0.extra().score.multiplier(), 1);
}

#[test]
fn a_crowd_hurts_the_player_only_once_at_a_time() {
    let mut game = Game::calm();
    game.0.extend([(); 3].map(|()| Carrier::new(Vec2::X)));
    game.play(30);
    assert_eq!(game.health(game.player()), 85.0);
}

#[test]
fn pickups_repair_and_arm_the_player() {
    let mut game = Game::calm();
    game.attack(Team::Enemies, Vec2::ZERO, 10.0);
    game.0.extend(
        [Gift::Repair, Gift::Firepower].map(|it| Pickup::new(it, Vec2::X * 90.0, Vec2::ZERO)),
    );
    game.play(60);
    assert_eq!((game.0.len::<Pickup>(), game.health(game.player())), (0, 100.0));
    assert_eq!(game.0.peek::<&Gun>(game.player()).unwrap().barrels, 2);
}

#[test]
fn after_game_over_enter_starts_afresh_and_keeps_the_best_score() {
    let mut game =
        Game::with_waves(r#"[(name: "A", groups: [(enemy: Dart, count: 9, every: 0.2)])]"#);
    game.0.add(Chaser::new(FAR));
    game.attack(Team::Player, FAR, 1000.0);
    game.play(110);
    game.0.add(Carrier::new(FAR));
    game.0.add(Boss::new(-FAR));
    let first_player = game.player();
    game.attack(Team::Enemies, Vec2::ZERO, 100.0);
    game.play(1);
    assert_eq!((game.phase(), game.0.len::<Player>()), (Phase::Lost, 0));
    assert_ne!(game.0.len::<Portal>(), 0);

    game.play(60);
    game.choose(Key::Enter);
    assert_eq!((game.phase(), game.0.iter::<&Velocity>().count()), (Phase::Playing, 1));
    assert!(!game.0.contains(first_player));
    assert_eq!(game.health(game.player()), 100.0);
    assert_eq!((game.0.extra().score.points, game.0.extra().score.best), (0, 10));
}

#[test]
fn restarting_twice_in_one_frame_leaves_one_player() {
    let mut game = Game::calm();
    game.keys().press(Key::R);
    game.keys().release(Key::R);
    game.choose(Key::R);
    assert_eq!(game.0.len::<Player>(), 1);
}

#[test]
fn a_wave_ends_with_its_last_enemy_and_the_last_wave_wins() {
    let wave = r#"(name: "A", groups: [(enemy: Carrier, count: 1)])"#;
    let mut game = Game::with_waves(&format!("[{wave}, {wave}]"));
    let nuke = |game: &mut Game| {
        game.0.emit(Attack::around(Vec2::ZERO, 2000.0, Team::Player, 1000.0)).unwrap();
        game.play(2);
    };
    for number in [1, 2] {
        game.play(160);
        nuke(&mut game);
        // The carrier's brood still counts.
        assert_eq!((game.0.extra().director.wave_number(), game.phase()), (number, Phase::Playing));
        nuke(&mut game);
    }
    game.play(1);
    assert_eq!(game.phase(), Phase::Won);
}

#[test]
fn a_huge_wave_arrives_a_few_at_a_time() {
    let mut game = Game::with_waves(r#"[(name: "A", groups: [(enemy: Boss, count: 500)])]"#);
    game.play(240);
    assert!((10..=20).contains(&game.0.len::<Boss>()), "{}", game.0.len::<Boss>());
}

#[test]
fn the_autopilot_can_win_the_built_in_waves_and_then_plays_again() {
    // The last bit of a sine differs between platforms and can turn one game, so it gets several.
    let wins = |seed| {
        let mut game = Game::demo(seed);
        let ending = (0..60 * 240).find_map(|_| {
            game.play(1);
            Some(game.phase()).filter(|phase| *phase != Phase::Playing)
        });
        game.play(200);
        assert_eq!((game.phase(), game.0.extra().director.wave_number()), (Phase::Playing, 1));
        ending == Some(Phase::Won)
    };
    assert!((0..5).any(wins));
}
