//! Buttons, toggles and sliders.

use std::fmt::Display;
use std::ops::RangeInclusive;

use mangle_render::Window;

use crate::element::Element;
use crate::input::{Interaction, Sense};
use crate::paint::knob_size;
use crate::style::Alignment;
use crate::tree::Content;
use crate::ui::Ui;

/// How many presses of left or right take a slider from end to end.
const SLIDER_STEPS: f64 = 20.0;

/// A number that a [slider](Ui::slider) can set: any float, or any integer of up to 64 bits.
pub trait SliderValue: Copy + PartialEq {
    /// Whether the slider stops only at whole numbers.
    const IS_WHOLE: bool;

    /// Converts the value.
    fn to_f64(self) -> f64;

    /// Converts a number that lies in the slider's range.
    fn from_f64(number: f64) -> Self;
}

macro_rules! slider_values {
    ($is_whole:literal: $($type:ty)+) => {$(
        impl SliderValue for $type {
            const IS_WHOLE: bool = $is_whole;

            fn to_f64(self) -> f64 {
                self as f64
            }

            fn from_f64(number: f64) -> Self {
                number as Self
            }
        }
    )+};
}

slider_values!(false: f32 f64);
slider_values!(true: u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

impl Ui {
    /// Shows the label of the control that is being filled.
    pub(crate) fn own_label(&mut self) -> Element<'_> {
        let label = self.current().label.clone();
        self.stored_label(label)
    }

    /// Like `own_label`, for a line whose value is at the right. An empty label takes no room.
    pub(crate) fn line_label(&mut self) {
        if !self.current().label.is_empty() {
            let (size, gap) = (self.theme.text.size, self.theme.gap);
            self.own_label().grow(1.0);
            self.content(Content::Nothing).width((size - 2.0 * gap).max(0.0));
        }
    }

    /// A button. Ask the result whether it was [`clicked`](Element::clicked).
    #[track_caller]
    pub fn button(&mut self, label: impl Display) -> Element<'_> {
        self.control(label, Sense::Click, |ui, _| _ = ui.own_label().align(Alignment::Center))
    }

    /// A switch, which a click flips.
    #[track_caller]
    pub fn toggle(&mut self, label: impl Display, is_on: &mut bool) -> Element<'_> {
        let before = *is_on;
        let line = self.control(label, Sense::Click, |ui, player| {
            *is_on ^= player.is_clicked;
            let height = ui.theme.text.size.round();
            ui.line_label();
            ui.content(Content::Switch(*is_on)).width(2.0 * height).height(height);
        });
        line.into_line(*is_on != before)
    }

    /// A switch between a window and the full screen.
    #[track_caller]
    pub fn fullscreen(&mut self, label: impl Display, window: &mut Window) -> Element<'_> {
        let mut is_on = window.is_fullscreen();
        let toggle = self.toggle(label, &mut is_on);
        if toggle.changed() {
            window.set_fullscreen(is_on);
        }
        toggle
    }

    /// A slider, which is dragged, or moved by left and right in steps of a twentieth. It shows a
    /// range from 0 to 1 as a percentage. A value outside the range stays until the player moves it.
    #[track_caller]
    pub fn slider<T: SliderValue>(
        &mut self,
        label: impl Display,
        value: &mut T,
        range: RangeInclusive<T>,
    ) -> Element<'_> {
        let (start, end) = (range.start().to_f64(), range.end().to_f64());
        let mut has_changed = false;
        let line = self.control(label, Sense::Adjust, |ui, player| {
            let (width, height) = (ui.theme.control_width, ui.theme.text.size.round());
            ui.line_label();
            let track = ui.content(Content::Nothing).width(width).height(height);
            let (index, rect) = (track.index, track.rect());
            let asked = asked_fraction(player, rect).map(|it| start + it * (end - start));
            let asked = asked.or_else(|| stepped::<T>(value.to_f64(), player.steps, start, end));
            if let Some(asked) = asked.filter(|it| it.is_finite()) {
                let asked = asked.max(start.min(end)).min(start.max(end));
                let new = T::from_f64(if T::IS_WHOLE { asked.round() } else { asked });
                has_changed = std::mem::replace(value, new) != new;
            }
            let number = value.to_f64();
            let fraction =
                crate::layout::limited(((number - start) / (end - start)) as f32).min(1.0);
            ui.tree.nodes[index].content = Content::Bar { fraction, has_knob: true };
            // The widest number sets the width, so that the track stays in place.
            let widest = start.abs().max(end.abs()).copysign(start.min(end));
            let widest = ui.store(shown::<T>(widest, start, end));
            ui.label(shown::<T>(number, start, end)).align(Alignment::End).node().widest = widest;
        });
        line.into_line(has_changed)
    }
}

/// A slider's number as the player reads it, with about three digits.
fn shown<T: SliderValue>(number: f64, start: f64, end: f64) -> impl Display {
    let decimals = if T::IS_WHOLE { 0.0 } else { 2.0 - (end - start).abs().log10().floor() };
    std::fmt::from_fn(move |out| match !T::IS_WHOLE && (start, end) == (0.0, 1.0) {
        true => write!(out, "{:.0}%", number * 100.0),
        false => write!(out, "{number:.*}", decimals.min(6.0) as usize),
    })
}

/// Where along its track a slider is being dragged. A drag that began on the label doesn't count.
fn asked_fraction(player: Interaction, track: Option<mangle_render::Rect>) -> Option<f64> {
    let (drag, track) = (player.drag?, track?);
    let knob = knob_size(track).x;
    let fraction = (drag.position.x - track.min.x - knob / 2.0) / (track.size().x - knob);
    (track.min.x - knob..=track.max.x + knob).contains(&drag.start.x).then_some(fraction.into())
}

/// The value after some presses of left or right, which lands on a whole number of steps.
fn stepped<T: SliderValue>(value: f64, steps: i32, start: f64, end: f64) -> Option<f64> {
    let step = (end - start) / SLIDER_STEPS;
    let step = if T::IS_WHOLE { step.abs().round().max(1.0).copysign(step) } else { step };
    let place = if value.is_finite() { ((value - start) / step).round() } else { 0.0 };
    (steps != 0).then_some(start + (place + f64::from(steps)) * step)
}
