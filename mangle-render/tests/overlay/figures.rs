//! What it measures.

use std::time::Duration;

use crate::reading::*;
use crate::support::*;

#[derive(Mangle)]
struct Ant(u8);
#[derive(Mangle)]
struct Lamp(Transform2d, Circle);

#[derive(Mangle, Default)]
struct Naps(Duration);

mod kinds {
    pub(super) struct Long;
}

#[system(stage = PostUpdate)]
#[expect(clippy::extra_unused_type_parameters, reason = "it is there to be named")]
fn doze<T: 'static>(#[extra] nap: &Duration) {
    std::thread::sleep(*nap);
}

#[derive(Schema)]
#[mangle(types(Lamp, Ant), systems(doze::<kinds::Long>), extra(Naps), plugins(RenderPlugin))]
struct Game;

const SLOW: Pixel = [0xff, 0x5c, 0x5c, 255];

fn game() -> Registry<Game> {
    let mut registry = Registry::default();
    (0..1234).for_each(|_| _ = registry.add(Ant(0)));
    let lamp = || Lamp(Transform2d::at(vec2(200.0, -200.0)), Circle::new(9.0, color(BLUE)));
    (0..57).for_each(|_| _ = registry.add(lamp()));
    registry
}

#[test]
fn it_counts_rows_draw_calls_and_the_games_own_quads() {
    let mut registry = game();
    let runner = &mut open(&mut registry, 640, 720);
    let picture = after(runner, 4);
    for (label, value) in
        [("Rows", "1,291"), ("Ant", "1,234"), ("Lamp", "57"), ("Quads", "57"), ("Draw calls", "2")]
    {
        assert!(picture.pairs(label, value), "{label}");
    }
    assert!(picture.line_of("Ant") < picture.line_of("Lamp"));
}

#[test]
fn gpu_time_is_a_dash_until_it_is_known() {
    let mut registry = game();
    let runner = &mut open(&mut registry, 320, 240);
    // Whether anything is drawn in the rightmost figures of that line, above where a dash is.
    let has_digits = |picture: Image| {
        let top = picture.line_of("GPU, ms");
        (3..6).any(|y| (130..152).any(|x| picture.pixel(x, top + y)[0] > 128))
    };
    assert!(!has_digits(frame(runner)));
    assert!((0..10).any(|_| has_digits(frame(runner))));
}

#[test]
fn figures_stand_still_for_half_a_second() {
    let mut registry = game();
    let runner = &mut open(&mut registry, 640, 720);
    (0..2).for_each(|_| runner.step(0.5).unwrap());
    let mut add_ant = |seconds| {
        runner.registry_mut().add(Ant(0));
        runner.registry_mut().process(seconds).unwrap();
        runner.screenshot().unwrap()
    };
    // Each of these is held up by the wall clock too, which a loaded machine may run down.
    let held = (0..10).any(|_| {
        let (before, after) = (add_ant(0.5), add_ant(0.0));
        let line = before.line_of("Ant");
        (0..12).all(|y| (0..250).all(|x| before.pixel(x, line + y) == after.pixel(x, line + y)))
    });
    assert!(held);
    let picture = add_ant(0.5);
    let ants = runner.registry_mut().len::<Ant>();
    assert!(picture.pairs("Ant", &format!("1,{}", ants - 1000)));
}

#[test]
fn the_costliest_system_comes_first_and_stages_keep_their_order() {
    let mut registry = game();
    registry.extra_mut().0 = Duration::from_millis(400);
    let picture = after(&mut open(&mut registry, 640, 720), 2);
    assert_eq!(picture.line_of("doze<Long>"), picture.line_of("Systems, ms") + 15);
    assert!(
        ["Stages, ms", "First", "PostUpdate", "Render", "Last"]
            .map(|it| picture.line_of(it))
            .is_sorted()
    );
    // The bar behind a stage shows its share.
    let has_bar = |stage| picture.pixel(130, picture.line_of(stage) + 7)[2] > 70;
    assert_eq!([has_bar("PostUpdate"), has_bar("Render")], [true, false]);
}

#[test]
fn the_graph_follows_the_wall_clock_and_moves_left() {
    let mut registry = game();
    let runner = &mut open(&mut registry, 640, 720);
    assert_eq!(frame(runner).count(SLOW), 0);
    runner.registry_mut().extra_mut().0 = Duration::from_millis(50);
    let [few, more] =
        [after(runner, 3), after(runner, 4)].map(|it| it.bounds(|it| it == SLOW).unwrap());
    assert_eq!(few.max.x, more.max.x);
    assert!(few.size().x >= 4.0 && more.size().x >= few.size().x + 8.0, "{few:?}, {more:?}");
}

#[test]
fn a_system_that_matches_rows_says_how_it_runs() {
    #[system]
    fn dawdle(_: &u8, _: AnyHandle) {
        std::thread::sleep(Duration::from_millis(20));
    }
    #[derive(Schema)]
    #[mangle(types(Ant), systems(dawdle), plugins(RenderPlugin))]
    struct Colony;

    let mut registry = Registry::<Colony>::default();
    registry.add(Ant(0));
    assert!(after(&mut open(&mut registry, 640, 720), 3).shows("dawdle (plain: handle)"));
}
