//! A game in a window, and the player in front of it.

use std::path::Path;
use std::process::Command;

pub(crate) use mangle_core::prelude::*;
pub(crate) use mangle_render::prelude::*;

pub(crate) use crate::heard::{Heard, Range, TARGET, heard, range};
use crate::xvfb;

pub(crate) const RED: u32 = 0xff0000;
pub(crate) const BLUE: u32 = 0x0000ff;

/// The window's size in points.
pub(crate) const SIZE: UVec2 = uvec2(320, 180);

pub(crate) fn app() -> App {
    App::new("Range").size(SIZE.x, SIZE.y)
}

#[track_caller]
pub(crate) fn xdotool(words: &str) -> String {
    xvfb::run(Command::new("xdotool").args(words.split(' ')))
}

/// The top left corner and the size of the box around all pixels of a colour on the X screen.
pub(crate) fn find(rgb: u32) -> Option<(UVec2, UVec2)> {
    let (width, pixels) = xvfb::screen(Path::new("."));
    let (mut min, mut max) = (UVec2::MAX, UVec2::ZERO);
    for (y, row) in (0..).zip(pixels.chunks(width)).filter(|(_, row)| row.contains(&rgb)) {
        let left = row.iter().position(|&it| it == rgb)? as u32;
        let right = row.iter().rposition(|&it| it == rgb)? as u32;
        (min, max) = (min.min(uvec2(left, y)), max.max(uvec2(right, y) + 1));
    }
    min.cmplt(max).all().then(|| (min, max - min))
}

pub(crate) struct Desk<'a> {
    pub(crate) runner: Runner<'a, Range>,
    /// X's number for the window.
    pub(crate) id: String,
}

impl<'a> Desk<'a> {
    /// Opens the window away from the cursor, and waits until it shows and has the focus.
    pub(crate) fn open(app: App, registry: &'a mut Registry<Range>) -> Self {
        xdotool("mousemove 1279 719");
        let runner = app.start(registry).unwrap();
        let id = xdotool("search --sync --onlyvisible --name Range");
        xdotool(&format!("windowactivate --sync {id}"));
        let mut desk = Self { runner, id };
        desk.until("the picture shows", |_| find(RED).is_some());
        heard(desk.runner.registry_mut());
        desk
    }

    pub(crate) fn get<T: 'static>(&mut self) -> &mut T {
        self.runner.registry_mut().extra_of_mut().unwrap()
    }

    #[track_caller]
    pub(crate) fn until(&mut self, what: &str, mut is_so: impl FnMut(&mut Self) -> bool) {
        xvfb::wait_until(what, || {
            self.runner.next_frame().unwrap();
            is_so(self)
        });
    }

    /// Plays until an event that starts so is heard, and gives all since the last call.
    #[track_caller]
    pub(crate) fn hear(&mut self, last: &str) -> Vec<String> {
        self.until(last, |desk| desk.get::<Heard>().events.iter().any(|it| it.starts_with(last)));
        heard(self.runner.registry_mut())
    }

    /// Plays until the window has one size, and the picture in it another.
    #[track_caller]
    pub(crate) fn expect_sizes(&mut self, pixels: UVec2, picture: UVec2) {
        self.until(&format!("a picture of {picture} shows in {pixels}"), |desk| {
            desk.get::<Window>().pixels() == pixels && find(BLUE).is_some_and(|it| it.1 == picture)
        });
    }

    /// Puts the real cursor on the sprite as it shows, and checks that the game agrees.
    #[track_caller]
    pub(crate) fn aim(&mut self) {
        xdotool("mousemove 1279 719");
        self.until("the cursor is away", |desk| {
            !desk.get::<Mouse>().is_in_window() || desk.get::<Mouse>().position().x > 100.0
        });
        let (corner, size) = find(RED).unwrap();
        let UVec2 { x, y } = corner + size / 2;
        xdotool(&format!("mousemove {x} {y}"));
        self.until("the cursor is on the sprite", |desk| {
            let mouse = desk.get::<Mouse>();
            mouse.is_in_window() && mouse.world_position().distance(TARGET) < 0.4
        });
        heard(self.runner.registry_mut());
    }
}
