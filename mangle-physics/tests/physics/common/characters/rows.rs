//! A character as a field: drawing, parents, options, saves and errors.

use mangle_core::{Save, Scene};

use super::*;

#[test]
fn it_is_drawn_between_its_steps_also_as_a_child() {
    for is_child in [false, true] {
        let (game, floor) = game_with_floor();
        let mut play = Play::standing(game, 0.0, 1.0, &shapes()[1]);
        if is_child {
            play.game.set_parent(play.hero, floor).unwrap();
            play.transform().position.y += 0.5;
        }
        play.walk(6.0, 3);
        play.game.process(STEP * 0.25).unwrap();
        assert_near(play.game.extra().drawn.last().unwrap().position.x, 0.225, 1e-3);
        assert_near(play.at().x, 0.3, 1e-5);
    }
}

#[test]
fn a_turn_in_a_step_is_drawn_over_that_step_and_a_turn_between_steps_at_once() {
    #[derive(Mangle)]
    struct Dancer(Transform, Character);
    #[derive(Mangle, Default)]
    struct Drawn(f32);
    #[system(stage = FixedUpdate)]
    fn dance(transform: &mut Transform, character: &Character) {
        if character.velocity.x > 0.0 {
            transform.rotation = turn(1.0);
        }
    }
    #[system(stage = Render)]
    fn draw(transform: &Transform, _: &Character, #[extra] drawn: &mut Drawn) {
        drawn.0 = transform.local().x_axis.y.asin();
    }
    #[derive(Schema)]
    #[mangle(types(Dancer, Thing), extra(Drawn), systems(dance, draw), plugins(PhysicsPlugin))]
    struct Game;
    for is_child in [false, true] {
        let mut game = Registry::<Game>::default();
        let dancer = game.add(Dancer(Transform::IDENTITY, Character::default()));
        let parent = game.add(Thing::default());
        is_child.then(|| game.set_parent(dancer, parent).unwrap());
        game.process(1.5 * STEP).unwrap();
        game.get_mut(dancer).unwrap().0.rotation = turn(0.6);
        for angle in [0.6, 0.8] {
            game.process(STEP).unwrap();
            assert_near(game.extra().0, angle, 0.01);
            game.get_mut(dancer).unwrap().1.velocity.x = 1.0;
        }
    }
}

#[test]
fn a_saved_one_goes_on_standing_on_the_transient_ground_of_a_new_registry() {
    #[derive(Mangle)]
    #[mangle(transient)]
    struct Floor(Transform, Body, Collider);
    #[derive(Schema)]
    #[mangle(types(Floor, Hero), plugins(PhysicsPlugin))]
    struct Game;
    let [mut game, mut loaded] = [(); 2].map(|()| {
        let mut game = Registry::<Game>::default();
        game.add(Floor(Transform::at(xy(0.0, -0.5)), Body::fixed(), slab(9.0, 1.0)));
        game
    });
    let hero = game.add(hero(0.0, 0.0, &shapes()[0]));
    (0..5).for_each(|_| game.process(STEP).unwrap());
    loaded.load(&game.save().unwrap()).unwrap();
    loaded.process(STEP).unwrap();
    let (transform, character) = loaded.peek::<(&Transform, &Character)>(hero).unwrap();
    assert_eq!(transform.position, game.get(hero).unwrap().transform.position);
    assert!(!character.just_landed() && loaded.contains(character.ground().unwrap().row));
}

#[test]
fn writing_its_transform_teleports_it_and_queries_find_it_where_it_is() {
    let mut play = Play::on_floor(&shapes()[0]);
    solid(&mut play.game, 3.0, 0.0, slab(1.0, 20.0));
    play.transform().position = xy(9.0, 4.0);
    play.character().jump(9.0);
    play.walk(60.0, 1);
    assert_at(play.at(), 10.0, 4.0, 0.01);
    assert!(!play.character().is_grounded() && !play.character().just_jumped());
    assert_near(play.game.extra().drawn.last().unwrap().position.x, 9.0, 0.01);
    assert_eq!(physics(&play.game).rows_at(xy(10.0, 5.0), QueryFilter::default()), [play.hero]);
}

#[test]
fn a_child_walks_in_the_world_whatever_its_parent_does() {
    let (mut game, _) = game_with_floor();
    let mut transform = Transform::at(xy(5.0, 2.0));
    transform.scale *= 2.0;
    let parent = game.add(Thing { transform, ..Thing::default() });
    let mut play = Play::new(game, 0.0, -0.9, &shapes()[1]);
    play.game.set_parent(play.hero, parent).unwrap();
    play.until(0.0, 30, Character::is_grounded);
    play.walk(6.0, 10);
    assert_at(play.at(), 0.5, -1.0, SKIN);
    transform_mut(&mut play.game, parent).position += xy(4.0, 4.0);
    play.walk(0.0, 1);
    assert_at(play.at(), -1.5, -3.0, SKIN);
    assert!(play.character().is_grounded());
}

#[test]
fn it_can_be_cleared_and_set_and_mirrored_and_shaped_by_parts() {
    let mut play = Play::on_floor(&shapes()[0]);
    play.character().velocity.x = 6.0;
    let character = play.game.get_mut(play.hero).unwrap().character.take();
    run(&mut play.game, 3);
    assert_eq!((play.at().x, counts(&play.game)[0]), (0.0, 1));
    let hero = play.game.get_mut(play.hero).unwrap();
    (*hero.character, *hero.collider) = (character, None);
    *hero.limbs = vec![limb(0.0, 0.3, Collider::ball(0.3)), limb(0.0, 1.5, slab(1.0, 0.6))];
    solid(&mut play.game, 3.0, 0.0, slab(1.0, 9.0));
    for _ in 0..10 {
        play.transform().scale.x *= -1.0;
        play.stride(6.0, 1, 1e-4);
    }
    play.until(6.0, 20, Character::is_on_wall);
    assert_at(play.at(), 2.0, 0.0, SKIN);
    play.game.remove(play.hero);
    run(&mut play.game, 1);
    assert_eq!(counts(&play.game), [2, 2, 0]);
}

#[test]
fn with_no_shape_it_falls_through_everything() {
    let mut play = Play::on_floor(&shapes()[0]);
    *play.game.get_mut(play.hero).unwrap().collider = None;
    assert_at(play.walk(0.0, 31), 0.0, -1.25, 1e-3);
}

#[test]
fn a_kinematic_body_may_be_beside_it_and_no_other() {
    let (mut game, _) = game_with_floor();
    let character = Character::default().with_velocity(xy(3.0, 0.0));
    let shape = slab(1.0, 1.0);
    let knight = game.add(Knight(Transform::at(xy(0.0, 0.6)), Body::kinematic(), shape, character));
    run(&mut game, 20);
    assert_at(game.peek::<&Transform>(knight).unwrap().position, 1.0, 0.5, SKIN);
    game.find::<&mut Body>(knight).unwrap().kind = BodyKind::Dynamic;
    let error = game.process(STEP).unwrap_err().to_string();
    assert!(error.contains("Knight") && error.contains("a kinematic body or none"), "{error}");
}

#[test]
fn a_bad_number_is_an_error_until_it_is_put_right() {
    type Spoil = fn(&mut Character);
    let spoilers: [(Spoil, &str); 4] = [
        (|it| it.velocity.x = f32::NAN, "character's velocity"),
        (|it| it.jump(f32::NAN), "jump speed"),
        (|it| it.max_slope = 45.0, "max slope is 45.0"),
        (|it| it.step_height = Some(-1.0), "step height"),
    ];
    for (spoil, cause) in spoilers {
        let mut play = Play::on_floor(&shapes()[0]);
        let (good, at) = (play.character().clone(), play.at());
        spoil(play.character());
        let error = play.game.process(STEP).unwrap_err().to_string();
        assert!(error.contains("Hero") && error.contains(cause), "{error}");
        assert_eq!(play.at(), at);
        *play.character() = good;
        play.stride(3.0, 2, 1e-4);
    }
}

#[test]
fn it_waits_while_physics_is_paused_and_is_refused_in_a_part() {
    #[derive(Mangle)]
    struct Rider(Transform, Character);
    #[derive(Mangle)]
    struct Horse(Transform, Vec<Rider>);
    #[derive(Mangle, Default)]
    struct Session {
        playing: bool,
    }
    fn playing(session: &Session) -> bool {
        session.playing
    }
    #[derive(Schema)]
    #[mangle(types(Rider, Horse), extra(Session), plugins(when(playing => PhysicsPlugin)))]
    struct Game;
    let new_rider = || Rider(Transform::IDENTITY, Character::default().with_velocity(xy(6.0, 0.0)));
    let mut game = Registry::<Game>::default();
    let rider = game.add(new_rider());
    for (playing, x) in [(true, 0.1), (false, 0.1), (true, 0.2)] {
        game.extra_mut().playing = playing;
        game.process(STEP).unwrap();
        assert_near(game.peek::<&Transform>(rider).unwrap().position.x, x, 1e-5);
    }
    game.add(Horse(Transform::IDENTITY, vec![new_rider()]));
    assert!(game.process(STEP).unwrap_err().to_string().contains("a part of it is a character"));
}

#[test]
fn a_scene_need_give_no_field() {
    let text = "(version: 1, objects: [Hero(character: ()), Hero(character: (step_height: 2))])";
    let mut game = new_game();
    game.load_scene(&Scene::parse("heroes", text).unwrap()).unwrap();
    let found: Vec<_> = game.iter::<&Character>().cloned().collect();
    assert_eq!(found, [Character::default(), Character::default().with_step_height(2.0)]);
}

/// Plays with uneven frames, and tells all that could be seen.
fn replay(game: &mut Registry<Game>, frames: std::ops::Range<u64>) -> Vec<String> {
    let frame = |frame| {
        let mut dice = fastrand::Rng::with_seed(frame / 7);
        game.each::<&mut Character>(|character| random::steer(character, &mut dice));
        game.process(STEP * [0.7, 1.4, 0.9][frame as usize % 3]).unwrap();
        let rows: Vec<_> = game.iter::<(&Transform, Option<&Body>, Option<&Character>)>().collect();
        let rows = format!("{rows:?} {:?}", game.extra().drawn);
        format!("{rows} {:?}", std::mem::take(&mut game.extra_mut().heard))
    };
    frames.map(frame).collect()
}

#[test]
fn a_save_and_a_snapshot_go_on_bit_for_bit() {
    let (mut game, floor) = game_with_floor();
    game.add(thing(
        -4.0,
        0.0,
        Body::kinematic().with_velocity(xy(0.5, 0.3)),
        slab(4.0, 0.2).one_way(),
    ));
    game.add(thing(0.0, 1.0, None, Collider::ball(1.0)));
    [1.0, 3.0, 5.0].into_iter().for_each(|x| _ = game.add(block(x, 0.5)));
    let heroes = [(-4.0, 0.6), (0.0, 0.6), (2.0, 0.6), (5.0, 1.6)]
        .map(|(x, y)| game.add(hero(x, y, &shapes()[usize::from(x > 1.0)])));
    game.set_parent(heroes[1], floor).unwrap();
    for start in [0, 45, 90] {
        replay(&mut game, start..start + 15);
        let (save, snapshot) = (game.save().unwrap(), game.snapshot().unwrap());
        let straight = replay(&mut game, start + 15..start + 45);

        let folder = tempfile::tempdir().unwrap();
        save.write(folder.path().join("save.ron")).unwrap();
        let mut loaded = Registry::<Game>::default();
        loaded.load(&Save::read(folder.path().join("save.ron")).unwrap()).unwrap();
        game.restore(&snapshot).unwrap();
        for (name, game) in [("save", &mut loaded), ("snapshot", &mut game)] {
            let again = replay(game, start + 15..start + 45);
            assert_eq!(again.iter().zip(&straight).position(|(a, b)| a != b), None, "{name}");
        }
    }
}
