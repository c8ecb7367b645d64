//! What quads look like.

use std::thread;

use mangle_core::prelude::*;
use mangle_render::{App, Canvas, Color, Quad, RenderPlugin};

use crate::{Picture, SIDE, app};

const RED: Color = Color::hex(0xff0000);
const GREEN: Color = Color::hex(0x00ff00);
const BLUE: Color = Color::hex(0x0000ff);

type Paint = Box<dyn FnMut(&mut Canvas)>;

#[derive(Mangle)]
struct Painter {
    paint: Paint,
}

#[system(stage = Render)]
fn paint(#[extra] painter: &mut Painter, #[extra] canvas: &mut Canvas) {
    (painter.paint)(canvas);
}

#[derive(Schema)]
#[mangle(systems(paint), extra(Painter), plugins(RenderPlugin))]
struct Studio;

/// The second of two frames.
fn painted(resize: fn(App) -> App, paint: impl FnMut(&mut Canvas) + 'static) -> Picture {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.png");
    let mut registry = Registry::<Studio>::new(Painter { paint: Box::new(paint) });
    if let Err(error) = resize(app(Some(2), Some(&path))).run(&mut registry) {
        panic!("{error}");
    }
    Picture::load(&path)
}

fn drawn(quads: impl IntoIterator<Item = Quad>) -> Picture {
    let quads = Vec::from_iter(quads);
    painted(|app| app, move |canvas| quads.iter().for_each(|&quad| canvas.draw(quad)))
}

fn square(side: f32, color: Color) -> Quad {
    Quad::new(Vec2::ZERO, Vec2::splat(side), color)
}

#[track_caller]
fn assert_near(found: [u8; 3], expected: [u8; 3]) {
    let near = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 1);
    assert!(near, "found {found:?}, expected {expected:?}");
}

#[test]
fn a_quad_covers_exactly_its_pixels_with_y_up() {
    let picture = drawn([Quad::new(Vec2::new(10.0, 20.0), Vec2::new(8.0, 4.0), RED)]);
    assert_eq!(picture.count([255, 0, 0]), 8 * 4);
    assert_eq!(picture.count([0, 0, 0]), 64 * 64 - 8 * 4);
    assert_eq!([picture.at(38, 10), picture.at(45, 13)], [[255, 0, 0]; 2]);
}

#[test]
fn an_odd_canvas_has_its_size_and_background() {
    let picture = painted(
        |app| app.size(33, 7),
        |canvas| {
            assert_eq!(canvas.size(), Vec2::new(33.0, 7.0));
            canvas.set_background(Color::hex(0x123456).with_alpha(0.0));
            canvas.draw(Quad::new(Vec2::new(16.0, -3.0), Vec2::ONE, GREEN));
        },
    );
    assert_eq!(picture.size, (33, 7));
    assert_eq!(picture.count([0x12, 0x34, 0x56]), 33 * 7 - 1);
    assert_eq!(picture.at(32, 6), [0, 255, 0]);
}

#[test]
fn rotation_is_anticlockwise_and_keeps_the_area() {
    for turns in [0.125, 1000.125] {
        let bar = Quad::new(Vec2::ZERO, Vec2::new(50.0, 6.0), RED);
        let picture = drawn([bar.rotated(turns * std::f32::consts::TAU)]);
        assert_eq!([picture.at(46, 17), picture.at(17, 46)], [[255, 0, 0]; 2]);
        assert_eq!([picture.at(17, 17), picture.at(46, 46)], [[0, 0, 0]; 2]);

        let reds = || picture.pixels().iter().map(|pixel| pixel[0]);
        let area = reds().map(f32::from).sum::<f32>() / 255.0;
        assert!((area - 300.0).abs() < 15.0, "{area}");
        assert!(reds().any(|red| red > 0 && red < 255), "the edges are not smoothed");
    }
}

#[test]
fn upright_neighbours_leave_no_seam() {
    let tile = |index: i8| {
        let x = 0.31 + 3.3 * f32::from(index);
        Quad::new(Vec2::X * x, Vec2::new(3.3, 64.0), RED.with_alpha(0.5))
    };
    let picture = drawn((-11..=11).map(tile));
    assert_near(picture.at(0, 0), [128, 0, 0]);
    assert_eq!(picture.count(picture.at(0, 0)), 64 * 64);
}

#[test]
fn alpha_blends_over_what_is_behind() {
    let picture = drawn([square(40.0, RED), square(20.0, BLUE.with_alpha(0.25))]);
    assert_near(picture.at(32, 32), [191, 0, 64]);
}

#[test]
fn an_additive_quad_adds_its_light() {
    let picture = drawn([square(40.0, RED), square(20.0, BLUE.with_alpha(0.25)).additive()]);
    assert_near(picture.at(32, 32), [255, 0, 64]);
}

#[test]
fn a_higher_layer_covers_a_lower_one_whenever_it_was_drawn() {
    let picture = drawn([
        square(10.0, RED).on_layer(1),
        square(20.0, GREEN),
        square(30.0, BLUE).on_layer(-1),
    ]);
    let outwards = [picture.at(32, 32), picture.at(40, 32), picture.at(45, 32)];
    assert_eq!(outwards, [[255, 0, 0], [0, 255, 0], [0, 0, 255]]);
}

#[test]
fn within_a_layer_later_quads_cover_earlier_ones() {
    // Nested squares, shuffled among enough other layers to upset an unstable sort.
    let nested = (0..32_u8).flat_map(|ring| {
        let others = (0..20).map(|layer| square(0.0, RED).on_layer(layer * 7 % 5 - 2));
        others.chain([square(f32::from(64 - 2 * ring), Color::hex(ring.into()))])
    });
    let picture = drawn(nested);
    for ring in 0..32 {
        assert_eq!(picture.at(ring.into(), 32), [0, 0, ring]);
    }
}

#[test]
fn every_one_of_very_many_quads_is_drawn() {
    let dot = |index: u32| {
        let cell = UVec2::new(index % 400, index / 400).as_vec2();
        Quad::new(cell + 0.5 - Vec2::new(200.0, 100.0), Vec2::ONE, GREEN)
    };
    let picture = painted(
        |app| app.size(400, 200),
        move |canvas| (0..80_000).for_each(|index| canvas.draw(dot(index))),
    );
    assert_eq!(picture.count([0, 255, 0]), 80_000);
}

#[test]
fn nonsense_numbers_spoil_nothing_else() {
    let plain = square(20.0, GREEN);
    let picture = drawn([
        square(-20.0, Color::rgba(-3.0, 7.0, 0.0, 2.0)),
        square(f32::NAN, RED),
        square(f32::INFINITY, RED),
        square(30.0, RED).rotated(f32::NAN),
        square(30.0, RED.with_alpha(f32::NAN)),
        square(0.0, RED).rotated(1.0),
        Quad::new(Vec2::NAN, Vec2::splat(30.0), RED),
    ]);
    assert_eq!(picture.count([0, 255, 0]), 400);
    assert!(picture == drawn([plain]));
}

#[test]
fn a_frame_shows_nothing_of_the_last() {
    let mut quads = [square(40.0, RED), square(10.0, GREEN)].into_iter();
    let picture = painted(|app| app, move |canvas| canvas.draw(quads.next().unwrap()));
    assert_eq!((picture.count([255, 0, 0]), picture.count([0, 255, 0])), (0, 100));
}

#[test]
fn apps_on_several_threads_keep_their_own_pictures() {
    let runs = [1, 2, 3, 4].map(|blue| {
        thread::spawn(move || drawn([square(64.0, Color::hex(blue.into()))]).count([0, 0, blue]))
    });
    assert_eq!(runs.map(|run| run.join().unwrap()), [(SIDE * SIDE) as usize; 4]);
}

#[test]
fn an_app_run_from_inside_a_system_leaves_the_outer_one_whole() {
    let picture = painted(
        |app| app,
        |canvas| {
            assert_eq!(drawn([square(10.0, RED)]).count([255, 0, 0]), 100);
            canvas.draw(square(20.0, GREEN));
        },
    );
    assert_eq!((picture.count([255, 0, 0]), picture.count([0, 255, 0])), (0, 400));
}
