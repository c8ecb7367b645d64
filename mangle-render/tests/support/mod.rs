//! Draws with a real OpenGL driver, and reads the pixels back.
#![allow(dead_code, unused_imports, reason = "each test program uses a part")]

use std::rc::Rc;

pub(crate) use mangle_core::prelude::*;
pub(crate) use mangle_render::*;

/// The screen's width and height. Its origin is the corner between pixels 31 and 32.
pub(crate) const SIDE: u32 = 64;
pub(crate) const STEP: f32 = 1.0 / 60.0;

pub(crate) type Pixel = [u8; 4];
pub(crate) const BLACK: Pixel = [0, 0, 0, 255];
pub(crate) const WHITE: Pixel = [255; 4];
pub(crate) const RED: Pixel = [255, 0, 0, 255];
pub(crate) const GREEN: Pixel = [0, 255, 0, 255];
pub(crate) const BLUE: Pixel = [0, 0, 255, 255];
pub(crate) const MAGENTA: Pixel = [255, 0, 255, 255];

pub(crate) fn color([r, g, b, alpha]: Pixel) -> Color {
    Color::hex(u32::from_be_bytes([0, r, g, b])).with_alpha(f32::from(alpha) / 255.0)
}

pub(crate) fn start<R: Schema>(registry: &mut Registry<R>) -> Runner<'_, R> {
    App::new("Test").size(SIDE, SIDE).headless().start(registry).unwrap()
}

/// Runs one frame, and gives its picture.
pub(crate) fn frame<R: Schema>(runner: &mut Runner<'_, R>) -> Image {
    runner.step(STEP).unwrap();
    runner.screenshot().unwrap()
}

pub(crate) fn assets<R: Schema>(registry: &Registry<R>) -> Assets {
    registry.extra_of::<Assets>().unwrap().clone()
}

pub(crate) fn canvas<'a, R: Schema>(runner: &'a mut Runner<'_, R>) -> &'a Canvas {
    runner.registry_mut().extra_of().unwrap()
}

/// An image from rows of pixels.
pub(crate) fn image<const WIDTH: usize>(rows: &[[Pixel; WIDTH]]) -> Image {
    Image::from_pixels(WIDTH as u32, rows.len() as u32, rows.as_flattened().to_vec()).unwrap()
}

type Drawing = Rc<dyn Fn(&mut Canvas)>;

#[derive(Mangle, Default)]
#[mangle(leaf)]
pub(crate) struct Script(Option<Drawing>);

#[system(stage = Render)]
fn follow(#[extra] script: &Script, #[extra] canvas: &mut Canvas) {
    script.0.iter().for_each(|draw| draw(canvas));
}

/// A game that draws only what [`sketch`] tells it to.
#[derive(Schema)]
#[mangle(systems(follow), extra(Script), plugins(RenderPlugin))]
pub(crate) struct Sketch;

pub(crate) fn sketch(
    runner: &mut Runner<'_, Sketch>,
    draw: impl Fn(&mut Canvas) + 'static,
) -> Image {
    runner.registry_mut().extra_mut().0 = Some(Rc::new(draw));
    frame(runner)
}

/// The picture of a single frame.
pub(crate) fn drawn(draw: impl Fn(&mut Canvas) + 'static) -> Image {
    sketch(&mut start(&mut Registry::default()), draw)
}

pub(crate) trait Pixels {
    /// The pixel that a point of the screen lies in, at one pixel a unit.
    fn at(&self, x: f32, y: f32) -> Pixel;
    fn count(&self, pixel: Pixel) -> usize;
    /// The smallest part of the screen that holds all pixels that pass a test.
    fn bounds(&self, test: impl Fn(Pixel) -> bool) -> Option<Rect>;
    /// How many pixels' worth of red light there is.
    fn light(&self) -> f32;
}

impl Pixels for Image {
    fn at(&self, x: f32, y: f32) -> Pixel {
        let UVec2 { x, y } = (self.size().as_vec2() / 2.0 + vec2(x, -y)).as_uvec2();
        self.pixel(x, y)
    }

    fn count(&self, pixel: Pixel) -> usize {
        self.pixels().iter().filter(|&&it| it == pixel).count()
    }

    fn bounds(&self, test: impl Fn(Pixel) -> bool) -> Option<Rect> {
        let (size, found) = (self.size(), (0..).zip(self.pixels()).filter(|(_, it)| test(**it)));
        let corner = |index| uvec2(index % size.x, size.y - 1 - index / size.x).as_vec2();
        let corners = found.map(|(index, _)| corner(index) - size.as_vec2() / 2.0);
        let each = corners.map(|corner| Rect::new(corner, corner + 1.0));
        each.reduce(|a, b| Rect::new(a.min.min(b.min), a.max.max(b.max)))
    }

    fn light(&self) -> f32 {
        self.pixels().iter().map(|pixel| f32::from(pixel[0]) / 255.0).sum()
    }
}

pub(crate) fn rect(left: f32, bottom: f32, right: f32, top: f32) -> Option<Rect> {
    Some(Rect::new(vec2(left, bottom), vec2(right, top)))
}

/// Drivers may round a blend either way.
#[track_caller]
pub(crate) fn assert_near(found: Pixel, expected: Pixel) {
    let is_near = found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2);
    assert!(is_near, "found {found:?}, expected {expected:?}");
}
