//! Tweens of colours.

use crate::support::*;

#[derive(Mangle)]
struct Sign {
    transform: Transform2d,
    board: Rectangle,
    knob: Circle,
    tint: Tween<Tint>,
    fade: Tween<Opacity>,
}

#[derive(Schema)]
#[mangle(types(Sign), plugins(RenderPlugin))]
struct Game;

fn game(tint: Tween<Tint>, fade: Tween<Opacity>) -> Registry<Game> {
    let board = Rectangle::new(Vec2::splat(40.0), Color::RED);
    let (transform, knob) = (Transform2d::IDENTITY, Circle::new(4.0, Color::BLUE));
    let mut registry = Registry::<Game>::default();
    registry.add(Sign { transform, board, knob, tint, fade });
    registry
}

fn colors_after(mut registry: Registry<Game>, frames: u32) -> [Color; 2] {
    (0..frames).for_each(|_| registry.process(1.0 / 144.0).unwrap());
    let (board, knob) = registry.iter::<(&Rectangle, &Circle)>().next().unwrap();
    [board.color, knob.color]
}

#[test]
fn opacity_fades_every_drawable_and_keeps_their_hues() {
    let [board, knob] = colors_after(game(Tween::new(), Tween::new().to(0.0, 1.0)), 72);
    assert!((board.a - 0.5).abs() < 1e-6);
    assert_eq!([board, knob], [Color::RED, Color::BLUE].map(|it| it.with_alpha(board.a)));
}

#[test]
fn a_tint_and_an_opacity_together_end_exactly() {
    let registry = game(Tween::new().to(Color::GREEN, 0.1), Tween::new().from(0.0).to(1.0, 0.1));
    assert_eq!(colors_after(registry, 30), [Color::GREEN; 2]);
}

#[test]
fn what_fades_in_is_not_seen_before_its_first_step() {
    let mut registry = game(Tween::new(), Tween::new().from(0.0).to(1.0, 0.1));
    let mut runner = App::new("Test").size(64, 64).headless().start(&mut registry).unwrap();
    assert_eq!(frame(&mut runner).count(BLACK), 64 * 64);
}
