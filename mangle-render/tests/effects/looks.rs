//! How particles look in 2D.

use std::f32::consts::FRAC_PI_2;

use crate::stage::*;

/// A particle of 16 by 16 that shows the first of [`two_cells`], changed by `change`.
fn pictured(seconds: f32, change: impl FnOnce(Emitter2d) -> Emitter2d) -> Image {
    let mut game = Game::default();
    let (image, sheet) = two_cells(&game);
    let emitter = dot().with_image(image).with_cells(sheet, 0..1).with_filter(Filter::Nearest);
    game.add(thing(change(emitter.with_size(16.0))));
    picture_after(&mut game, seconds)
}

#[test]
fn curves_set_the_size_and_the_colour() {
    let grown = dot().with_size(10.0).with_size_over_life([0.0, 1.0, 3.0]);
    let tinted = grown.with_color_over_life([Color::WHITE, Color::RED, Color::BLUE]);
    let picture = picture_after(&mut game_of(thing(tinted)).0, 3.0);
    assert_eq!(picture.bounds(is_lit), rect(-10.0, -10.0, 10.0, 10.0));
    assert_near(picture.at(0.0, 0.0), [128, 0, 128, 255]);
    assert_eq!(picture.at(9.0, 9.0), BLACK, "the default particle is a disc");
}

#[test]
fn an_image_is_upright_and_keeps_its_proportions() {
    let picture = pictured(STEP, |mut it| {
        it.sheet = None;
        it
    });
    assert_eq!(picture.bounds(|it| it == RED), rect(-16.0, 0.0, 0.0, 8.0));
    assert_eq!(picture.bounds(|it| it == BLUE), rect(0.0, -8.0, 16.0, 8.0));
    let broken = pictured(STEP, |it| it.with_image("missing.png"));
    assert_ne!(broken.count(MAGENTA), 0);
    let outside = pictured(STEP, |it| it.with_cells(SpriteSheet::new(2, 2, 2), 7..9));
    assert_eq!(outside.bounds(is_lit), None);
}

#[test]
fn spin_and_streaks_turn_a_particle() {
    let spun = pictured(2.0, |it| it.with_rotation(FRAC_PI_2 / 2.0).with_spin(FRAC_PI_2 / 4.0));
    assert_eq!(spun.bounds(|it| it == RED), rect(-8.0, -8.0, 0.0, 8.0));
    let streak = pictured(1.0, |it| it.with_speed(-4.0).with_streak(2.0));
    assert_eq!(streak.bounds(|it| it == RED), rect(0.0, -16.0, 8.0, 8.0));
}

#[test]
fn cells_play_over_a_life_or_are_picked_at_random() {
    let both = |mut it: Emitter2d| {
        it.cells = 0..2;
        it
    };
    assert_eq!([1.9, 2.1].map(|seconds| pictured(seconds, both).count(BLUE)), [0, 256]);
    let crowd = pictured(STEP, |it| scattered(both(it)).with_random_cell(true));
    assert!(crowd.count(BLUE).abs_diff(crowd.count(RED) + crowd.count(GREEN)) < 400);
    assert!(crowd.count(BLUE) > 1000);
}

fn scattered(emitter: Emitter2d) -> Emitter2d {
    let everywhere = SpawnShape::Box { size: Vec2::splat(SIDE as f32) };
    emitter.with_bursts([Burst::new(4000)]).with_shape(everywhere).with_size(2.0)
}

#[test]
fn each_particle_takes_one_colour_of_the_palette() {
    let palette = [Color::RED, Color::GREEN, Color::BLUE];
    let mut game = Game::default();
    let white = assets(&game).insert("white", image(&[[WHITE]]));
    game.add(thing(scattered(dot()).with_image(white).with_palette(palette)));
    let picture = picture_after(&mut game, STEP);
    let counts = [RED, GREEN, BLUE].map(|it| picture.count(it));
    assert!(counts.iter().all(|count| (1100..1600).contains(count)), "{counts:?}");
}

#[test]
fn a_trail_follows_the_path_and_fades_without_seams() {
    let thrown = dot().with_direction(Vec2::X).with_speed(50.0).with_trail(Trail::new(0.8));
    let transform = Transform2d::at(vec2(-25.0, 0.0));
    let picture = picture_after(&mut game_of(Thing { transform, ..thing(thrown.clone()) }).0, 1.0);
    let along = Vec::from_iter((-9..20).map(|x| picture.at(x as f32, 0.0)[0]));
    assert!(along.is_sorted() && along[0] > 0 && along[0] < 64 && along[28] > 192, "{along:?}");
    assert_eq!([picture.at(-16.0, 0.0), picture.at(-5.0, 2.5)], [BLACK; 2]);

    let falling = thrown.with_gravity(vec2(0.0, -50.0));
    let picture = picture_after(&mut game_of(Thing { transform, ..thing(falling) }).0, 1.0);
    assert!(is_lit(picture.at(5.0, -9.0)) && !is_lit(picture.at(5.0, -14.0)));
}

#[test]
fn particles_share_the_sprites_draw_call_and_keep_their_depth() {
    let mut game = Game::default();
    let sprite = Sprite::new(assets(&game).insert("blue", image(&[[BLUE; 4]; 4])));
    game.add(thing(dot().with_color(Color::RED).with_blend(Blend::Additive).with_size(20.0)));
    for (x, depth) in [(-4.0, 0.0), (4.0, 1.0)] {
        let transform = Transform2d::at(vec2(x, 0.0)).with_depth(depth);
        game.add(Thing { transform, sprite: Some(sprite.clone()), ..Thing::default() });
    }
    let mut runner = start(&mut game);
    let picture = frame(&mut runner);
    assert_eq!([-4.0, 0.0, 4.0].map(|x| picture.at(x, 0.0)), [MAGENTA, RED, BLUE]);
    assert_eq!(canvas(&mut runner).stats().draw_calls, 1);
}
