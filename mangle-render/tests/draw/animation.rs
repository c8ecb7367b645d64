//! Animations show their cells in time, and say so.

use AnimationEvent::{Finished, Looped, Reached};

use crate::support::*;

#[derive(Mangle)]
struct Actor(Transform2d, Sprite, Animation);

#[derive(Mangle, Default)]
#[mangle(leaf)]
struct Heard(Vec<AnimationEvent>);

#[system]
fn listen(#[event] event: &AnimationEvent, _: &Animation, #[extra] heard: &mut Heard) {
    heard.0.push(*event);
}

#[derive(Schema)]
#[mangle(types(Actor), systems(listen), extra(Heard), plugins(RenderPlugin))]
struct Game;

/// Cells of 2 by 2 pixels, whose red is their number.
const SHEET: SpriteSheet = SpriteSheet::new(2, 2, 3).with_margin(1).with_spacing(1);

fn game(animation: Animation) -> (Registry<Game>, Handle<Actor>) {
    let mut registry = Registry::default();
    let sheet = Image::from_fn(9, 9, |x, y| match (x % 3, y % 3) {
        (0, _) | (_, 0) => GREEN,
        _ => [(x / 3 + y / 3 * 3) as u8, 0, 0, 255],
    });
    let sprite = Sprite::new(assets(&registry).insert("sheet", sheet));
    let actor = registry.add(Actor(Transform2d::IDENTITY, sprite, animation));
    (registry, actor)
}

#[test]
fn each_mode_shows_its_cells_and_posts_its_events() {
    let modes = [
        (LoopMode::Loop, [3, 4, 2, 3, 4, 2], vec![Reached(3), Looped(2), Reached(3), Looped(2)]),
        (LoopMode::Once, [3, 4, 4, 4, 4, 4], vec![Reached(3), Finished(4)]),
        (
            LoopMode::PingPong,
            [3, 4, 3, 2, 3, 4],
            vec![Reached(3), Reached(3), Looped(2), Reached(3)],
        ),
    ];
    for (mode, cells, events) in modes {
        let (mut registry, _) =
            game(Animation::new(SHEET, 2..5, 10.0).with_mode(mode).with_mark(3));
        let mut runner = start(&mut registry);
        let mut before = 2;
        for cell in cells {
            let shown = [(); 6].map(|()| frame(&mut runner).at(0.0, 0.0)[0]);
            assert_eq!(shown, [before, before, before, before, before, cell], "{mode:?}");
            before = cell;
        }
        assert_eq!(runner.registry_mut().extra().0, events, "{mode:?}");
    }
}

#[test]
fn a_long_frame_skips_no_mark_but_an_hour_posts_few() {
    let (mut registry, actor) = game(Animation::new(SHEET, 0..4, 8.0).with_mark(0).with_mark(2));
    registry.process(0.625).unwrap();
    assert_eq!(registry.extra().0, [Reached(0), Reached(2), Looped(0), Reached(0)]);
    registry.process(3600.125).unwrap();
    assert_eq!(registry.peek::<&Animation>(actor).unwrap().cell(), 2);
    assert!(registry.extra().0.len() < 12);
}

#[test]
fn playing_the_same_cells_goes_on_and_a_speed_of_zero_pauses() {
    let (mut registry, actor) = game(Animation::new(SHEET, 0..4, 1.0));
    let mut cell_after = |cells, speed| {
        *registry.extra_of_mut().unwrap() = AnimationSpeed(speed);
        registry.find::<&mut Animation>(actor).unwrap().play(cells, LoopMode::Loop);
        registry.process(1.0).unwrap();
        registry.peek::<&Animation>(actor).unwrap().cell()
    };
    assert_eq!([cell_after(0..4, 1.0), cell_after(0..4, 2.0), cell_after(0..4, 0.0)], [1, 3, 3]);
    assert_eq!([cell_after(5..8, 1.0), cell_after(5..8, f32::NAN)], [6, 6]);
    assert_eq!([cell_after(1..2, 1e30), cell_after(7..7, 1.0)], [1, 7]);
}

#[test]
fn a_row_that_comes_late_in_the_frame_shows_only_its_first_cell() {
    let (mut registry, _) = game(Animation::new(SHEET, 4..6, 1.0));
    let mut runner = start(&mut registry);
    runner.registry_mut().run(Stage::First, 0.0).unwrap();
    runner.registry_mut().run(Stage::Render, 0.0).unwrap();
    let picture = runner.screenshot().unwrap();
    assert_eq!((picture.count([4, 0, 0, 255]), picture.count(GREEN)), (4, 0));
}
