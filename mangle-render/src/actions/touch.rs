//! The sticks and buttons on a touch screen: where they are, their fingers, and their looks.

use std::collections::VecDeque;

use mangle_core::prelude::*;
use mangle_transform::Transform2d;

use super::Bindings;
use crate::base::Color;
use crate::canvas::Canvas;
use crate::d2::drawables::Circle;
use crate::d2::text::Text;
use crate::input::{ArrivingInput, FingerId, Input};

/// On the screen layer, under a game's own texts and menus.
const DEPTH: f32 = -1000.0;
/// Sizes are fractions of the screen's shorter side.
const STICK_RADIUS: f32 = 0.16;
const BUTTON_RADIUS: f32 = 0.09;
const MARGIN: f32 = 0.06;
/// A thumb aims badly, so a control reaches this many radii from its centre.
const REACH: f32 = 1.3;
const STICK_DEAD_ZONE: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
struct Control {
    entry: usize,
    is_stick: bool,
    centre: Vec2,
    radius: f32,
}

#[derive(Debug, Default)]
pub(super) struct TouchControls {
    pub(super) is_hidden: bool,
    is_in_use: bool,
    /// Each finger on a control, with the control's entry.
    fingers: Vec<(FingerId, usize)>,
    /// This frame's changes of `pushes`, in order.
    pub(super) changes: VecDeque<(usize, Vec2)>,
    /// Indexed by entry.
    pushes: Vec<Vec2>,
}

impl TouchControls {
    pub(super) fn is_shown(&self) -> bool {
        self.is_in_use && !self.is_hidden
    }

    pub(super) fn push(&self, entry: usize) -> Vec2 {
        self.pushes.get(entry).copied().unwrap_or_default()
    }

    pub(super) fn set_push(&mut self, entry: usize, push: Vec2) {
        self.pushes.resize(self.pushes.len().max(entry + 1), Vec2::ZERO);
        self.pushes[entry] = push;
    }

    pub(super) fn take(&mut self, arriving: &mut ArrivingInput, bindings: &Bindings, screen: Vec2) {
        // A touch on a menu counts too.
        for input in arriving.all() {
            match input {
                Input::FingerPressed(..) => self.is_in_use = layout(bindings, screen).count() > 0,
                Input::KeyPressed(_) | Input::GamepadPressed(..) if self.fingers.is_empty() => {
                    self.is_in_use = false;
                }
                _ => {}
            }
        }
        if !self.is_shown() {
            return self.changes.extend(self.fingers.drain(..).map(|it| (it.1, Vec2::ZERO)));
        }
        arriving.take_if(|input| match input {
            Input::FingerPressed(id, at) => {
                let distance = |control: &Control| control.centre.distance(at) / control.radius;
                let near = layout(bindings, screen).filter(|it| distance(it) <= REACH);
                let nearest = near.min_by(|a, b| distance(a).total_cmp(&distance(b)));
                self.fingers.extend(nearest.map(|control| (id, control.entry)));
                self.follow(id, at, bindings, screen)
            }
            Input::FingerMoved(id, at) => self.follow(id, at, bindings, screen),
            Input::FingerReleased(id) => {
                let Some(at) = self.fingers.iter().position(|it| it.0 == id) else { return false };
                let (_, entry) = self.fingers.remove(at);
                if self.fingers.iter().all(|it| it.1 != entry) {
                    self.changes.push_back((entry, Vec2::ZERO));
                }
                true
            }
            _ => false,
        });
    }

    /// Returns whether the finger is on a control.
    fn follow(&mut self, id: FingerId, at: Vec2, bindings: &Bindings, screen: Vec2) -> bool {
        let mut controls = layout(bindings, screen);
        let Some(control) = controls.find(|it| self.fingers.contains(&(id, it.entry))) else {
            return false;
        };
        let offset = (at - control.centre) / control.radius;
        let dead_zone = bindings.entries[control.entry].info.dead_zone.unwrap_or(STICK_DEAD_ZONE);
        let length = ((offset.length() - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0);
        let push = if control.is_stick { offset.normalize_or_zero() * length } else { Vec2::X };
        self.changes.push_back((control.entry, push));
        true
    }

    pub(super) fn draw(&self, bindings: &Bindings, canvas: &mut Canvas) {
        if !self.is_shown() {
            return;
        }
        let at = |position| Transform2d::at(position).with_depth(DEPTH);
        let white = |alpha| Color::WHITE.with_alpha(alpha);
        for Control { entry, is_stick, centre, radius } in layout(bindings, canvas.size()) {
            let push = self.push(entry);
            let is_down = !is_stick && push != Vec2::ZERO;
            let fill = if is_down { white(0.4) } else { Color::BLACK.with_alpha(0.3) };
            canvas.draw_on_screen(Circle::new(radius, fill), at(centre));
            let rim = Circle::new(radius, white(0.6)).with_outline(radius / 24.0);
            canvas.draw_on_screen(rim, at(centre));
            if is_stick {
                let knob = Circle::new(radius * 0.4, white(0.5));
                canvas.draw_on_screen(knob, at(centre + push * radius * 0.6));
            } else {
                let label = Text::new(bindings.entries[entry].info.label).with_size(radius * 0.45);
                let fit = (radius * 1.6 / canvas.measure(&label).x).min(1.0);
                canvas.draw_on_screen(label.with_size(radius * 0.45 * fit), at(centre));
            }
        }
    }
}

/// Sticks take the lower corners in turn. Buttons fill rows of three from the lower right, above
/// any stick there.
fn layout(bindings: &Bindings, screen: Vec2) -> impl Iterator<Item = Control> + use<'_> {
    let touches = || {
        let entries = bindings.entries.iter().enumerate();
        entries.filter_map(|(entry, it)| Some((entry, it.info.touch?)))
    };
    let right_sticks = touches().filter(|(_, it)| it.is_stick && it.place.is_none()).count() / 2;
    let (side, stick_step) = (screen.min_element(), 2.0 * STICK_RADIUS + MARGIN);
    // On an upright screen, a third button would reach the left stick.
    let per_row = if screen.x > screen.y * 1.2 { 3 } else { 2 };
    let mut counts = [0, 0];
    touches().map(move |(entry, touch)| {
        let radius = if touch.is_stick { STICK_RADIUS } else { BUTTON_RADIUS };
        let centre = touch.place.map_or_else(
            || {
                let number = counts[usize::from(touch.is_stick)];
                counts[usize::from(touch.is_stick)] += 1;
                let inset = if touch.is_stick {
                    vec2(0.0, (number / 2) as f32 * stick_step)
                } else {
                    let cell = vec2((number % per_row) as f32, (number / per_row) as f32);
                    cell * 2.4 * radius + vec2(0.0, right_sticks as f32 * stick_step)
                };
                let is_left = touch.is_stick && number % 2 == 0;
                let corner = vec2(if is_left { -1.0 } else { 1.0 }, -1.0);
                corner * (screen / 2.0 - (inset + MARGIN + radius) * side)
            },
            |place| place * screen / 2.0,
        );
        Control { entry, is_stick: touch.is_stick, centre, radius: radius * side }
    })
}
