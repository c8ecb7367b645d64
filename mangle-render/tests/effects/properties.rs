//! What must hold for any emitter, checked on seeded random ones.

use fastrand::Rng;

use crate::stage::*;

/// `number` makes each number, given a typical magnitude.
fn random_emitter(random: &mut Rng, number: fn(&mut Rng, f32) -> f32) -> Emitter2d {
    let mut chance = random.fork();
    let mut next = |typical| number(random, typical);
    let shape = match chance.u8(..4) {
        0 => SpawnShape::Point,
        1 => SpawnShape::Box { size: vec2(next(30.0), next(30.0)) },
        2 => SpawnShape::Ring { radius: next(20.0) },
        _ => SpawnShape::Ball { radius: next(20.0) },
    };
    let burst = Burst::new(chance.u32(..20)).with_time(next(0.5));
    let mut emitter = Emitter2d::stream(next(100.0))
        .with_seed(chance.u32(..))
        .with_bursts([burst, burst.with_time(next(0.5)).with_every(0.05 + next(0.5))])
        .with_warm_up(next(1.0))
        .with_shape(shape)
        .with_local(chance.bool())
        .with_life(next(1.0)..0.5 + next(1.0))
        .with_direction(vec2(next(1.0), next(1.0)))
        .with_spread(next(4.0))
        .with_speed(next(10.0)..next(30.0))
        .with_outward_speed(next(10.0))
        .with_gravity(vec2(next(9.0), -next(20.0)))
        .with_drag(next(3.0))
        .with_size(next(4.0)..next(8.0))
        .with_size_over_life([next(1.0), next(2.0), next(1.0)])
        .with_aspect(0.5 + next(1.0))
        .with_spin(next(1.0)..next(9.0))
        .with_color_over_life([Color::RED, Color::rgba(next(1.0), 1.0, next(1.0), next(1.0))]);
    emitter.duration = chance.bool().then(|| 1.5 + next(1.0));
    emitter.streak = chance.bool().then(|| next(0.3));
    emitter.trail = chance.bool().then(|| Trail::new(next(0.5)).with_segments(chance.u32(..4)));
    emitter
}

fn ordinary(random: &mut Rng, typical: f32) -> f32 {
    random.f32() * typical
}

#[test]
fn the_frame_rate_does_not_change_the_picture() {
    let (mut random, mut lit) = (Rng::with_seed(1), 0);
    for round in 0..16 {
        let emitter = random_emitter(&mut random, ordinary);
        let [slow, fast] = [1, 97].map(|frames| {
            let (mut game, _) = game_of(thing(emitter.clone()));
            (1..frames).for_each(|_| game.process(1.0 / 128.0).unwrap());
            picture_after(&mut game, 1.5 - (frames - 1) as f32 / 128.0)
        });
        let pairs = slow.pixels().as_flattened().iter().zip(fast.pixels().as_flattened());
        // Rounding can move a trail's hard edge over a pixel's centre.
        assert!(pairs.filter(|(a, b)| a.abs_diff(**b) > 3).count() <= 3, "round {round}");
        lit += usize::from(slow.count(BLACK) < 4050);
    }
    assert!(lit > 10, "{lit}");
}

#[test]
fn a_save_and_a_snapshot_go_on_exactly() {
    let mut random = Rng::with_seed(2);
    for round in 0..8 {
        let mut source = random_emitter(&mut random, ordinary).with_inherit_velocity(0.25);
        source.seed = None;
        let (mut game, row) = game_of(thing(source));
        let play = |game: &mut Game, seed| {
            let mut random = Rng::with_seed(seed);
            for _ in 0..20 {
                transform(game, row).position += vec2(random.f32(), random.f32()) - 0.5;
                game.process(random.f32() / 20.0).unwrap();
                emitter(game, row).burst(random.u32(..3));
            }
            (bounds_after(game, row, 0.0), ron::to_string(&game.save().unwrap()).unwrap())
        };
        let (_, save) = play(&mut game, round);
        let (snapshot, mut loaded) = (game.snapshot().unwrap(), Game::default());
        let straight = play(&mut game, 99);
        loaded.load(&ron::from_str(&save).unwrap()).unwrap();
        game.restore(&snapshot).unwrap();
        assert!(straight.0.is_some());
        assert!(play(&mut loaded, 99) == straight && play(&mut game, 99) == straight, "{round}");
    }
}

#[test]
fn a_save_does_not_grow_with_the_particles() {
    let (mut game, row) = game_of(thing(Emitter2d::stream(5000.0).with_speed(0.0)));
    let quads = (0..90).map(|_| quads_after(&mut game, STEP)).last().unwrap();
    let length = ron::to_string(emitter(&mut game, row)).unwrap().len();
    assert!(quads.abs_diff(5000) <= 1 && length < 1200, "{quads} particles, {length} bytes");
}

#[test]
fn odd_numbers_never_stop_an_emitter_from_ending_or_from_being_saved() {
    fn odd(random: &mut Rng, typical: f32) -> f32 {
        const ODD: [f32; 8] =
            [0.0, -1.0, 1e-40, 1e30, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
        ODD.get(random.usize(..32)).copied().unwrap_or(random.f32() * typical)
    }
    let mut random = Rng::with_seed(3);
    for round in 0..150 {
        // Another test reaches the limit on particles, which takes long in a debug build.
        let mut source = random_emitter(&mut random, odd).with_bursts([Burst::new(9)]);
        source.rate = if source.rate > 1.0 { 1.0 } else { source.rate };
        let (mut game, row) = game_of(thing(source));
        for _ in 0..4 {
            *transform(&mut game, row) = Transform2d::at(vec2(odd(&mut random, 9.0), 0.0))
                .with_scale(Vec2::splat(odd(&mut random, 2.0)));
            *game.extra_of_mut().unwrap() = AnimationSpeed(odd(&mut random, 2.0));
            game.process(STEP).unwrap();
        }
        let save = game.save().unwrap();
        game.load(&save).unwrap();
        *game.extra_of_mut().unwrap() = AnimationSpeed(1.0);
        emitter(&mut game, row).emitting = false;
        let quads = quads_after(&mut game, 3601.0);
        assert!(quads == 0 && emitter(&mut game, row).is_finished(), "round {round}");
    }
}
