//! A driver may take another path to a window than to an off-screen framebuffer.

use std::path::Path;

use crate::desk::*;
use crate::xvfb;

const CELL: Region = Region::new(4, 0, 4, 4);

#[system(stage = Render)]
fn draw_everything(#[extra] canvas: &mut Canvas) {
    canvas.set_background(Color::hex(0x203040));
    for (y, filter) in [(50.0, Filter::Linear), (-5.0, Filter::Nearest)] {
        let sheet = Sprite::new("sheet").with_filter(filter).with_size(vec2(60.0, 40.0));
        canvas.draw(&sheet, vec2(-120.0, y));
        canvas
            .draw(sheet.clone().with_color(Color::rgba(1.0, 0.6, 0.2, 0.7)), vec2(-70.3, y + 5.4));
        let cell = sheet.with_region(CELL).with_size(Vec2::splat(13.3));
        for index in 0..12 {
            canvas.draw(&cell, vec2(0.37, y - 13.0) + uvec2(index % 4, index / 4).as_vec2() * 13.3);
        }
    }
    let glass = Color::rgba(0.2, 0.9, 1.0, 0.5);
    canvas.draw(Circle::new(25.0, Color::hex(0xffd040)).with_outline(6.0), vec2(110.0, 45.0));
    canvas.draw(Rectangle::new(vec2(70.0, 30.0), glass).with_corner_radius(9.0), vec2(100.0, 20.0));
    canvas.draw(Line::new(vec2(-200.0, -120.0), vec2(200.0, -20.0), 3.0, glass), Vec2::ZERO);
    canvas.draw_on_screen(Text::new("Same both ways").with_size(20.0), vec2(-60.0, -55.0));
    canvas.draw(Sprite::new("sheet").with_size(Vec2::splat(80.0)), vec2(150.0, -80.0));
}

#[derive(Schema)]
#[mangle(systems(draw_everything), plugins(RenderPlugin))]
struct Gallery;

/// How many pixels of the X screen's corner are more than a rounding away from the picture's.
fn differences(picture: &Image) -> usize {
    let (width, screen) = xvfb::screen(Path::new("."));
    let rows = picture.pixels().chunks(picture.size().x as usize).zip(screen.chunks(width));
    let differs = |(ours, shown): &(&[u8; 4], &u32)| {
        ours.iter().zip(&shown.to_be_bytes()[1..]).any(|(ours, &shown)| ours.abs_diff(shown) > 3)
    };
    rows.flat_map(|(ours, shown)| ours.iter().zip(shown)).filter(differs).count()
}

pub(crate) fn the_window_shows_what_a_screenshot_does() {
    let mut registry = Registry::<Gallery>::default();
    // A red cell between green ones, with a dark dot in each.
    let sheet = Image::from_fn(12, 4, |x, y| {
        let light = if (x % 4, y) == (1, 1) { 90 } else { 255 };
        if x / 4 == 1 { [light, 0, 0, 255] } else { [0, light, 0, 255] }
    });
    registry.extra_of::<Assets>().unwrap().insert("sheet", sheet);
    xdotool("mousemove 1279 719");
    let mut runner = app().start(&mut registry).unwrap();
    xdotool("search --sync --onlyvisible --name Range windowmove %1 0 0");

    // As it opens, then at fractional zooms with bars at the sides, and above and below.
    for size in [SIZE, uvec2(600, 247), uvec2(531, 400)] {
        runner.registry_mut().extra_of_mut::<Window>().unwrap().set_size(size.x, size.y);
        xvfb::wait_until(&format!("the window shows its screenshot at {size}"), || {
            runner.next_frame().unwrap();
            let picture = runner.screenshot().unwrap();
            picture.size() == size && differences(&picture) <= 10
        });
    }
}

pub(crate) fn it_does_on_opengl_es_too() {
    the_window_shows_what_a_screenshot_does();
}
