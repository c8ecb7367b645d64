//! The mouse and fingers.

use mangle_core::prelude::*;
use mangle_render::{FingerId, Input, MouseButton};

use super::{Drag, Edit, Router, UiFeedback};
use crate::tree::{Id, Tree};

/// How far a finger may wander before it counts as moving, in font sizes.
const SLOP: f32 = 0.5;
/// How far a notch of the wheel scrolls, in font sizes.
const NOTCH: f32 = 3.0;

/// The left button, or a finger, that is down on the widgets.
#[derive(Clone, Copy)]
pub(super) struct Press {
    pub(super) finger: Option<FingerId>,
    pub(super) control: Option<Id>,
    /// The scrolling node that the press moves, or may come to move.
    scroller: Option<Id>,
    mode: Mode,
    drag: Drag,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// A finger hasn't yet shown whether it means to scroll.
    Undecided,
    OnControl,
    /// The contents follow the finger.
    Scrolling,
    OnScrollBar,
}

impl Press {
    /// A finger that has done its work, and mustn't go on to click as the mouse.
    pub(super) fn idle(finger: FingerId) -> Self {
        let drag = Drag { start: Vec2::ZERO, position: Vec2::ZERO };
        Self { finger: Some(finger), control: None, scroller: None, mode: Mode::OnControl, drag }
    }

    pub(super) fn drag(self) -> Option<Drag> {
        (self.mode == Mode::OnControl).then_some(self.drag)
    }
}

impl Tree {
    /// The nearest node at or around `index` that has more contents than room.
    fn scroller_of(&self, index: usize) -> Option<usize> {
        self.outwards(index).find(|&it| self.nodes[it].scroll_range() >= 1.0)
    }

    pub(super) fn control_at(&self, point: Vec2) -> Option<usize> {
        self.control_of(self.solid_at(point)?)
    }
}

impl Router<'_> {
    /// Returns whether the widgets take the input.
    pub(super) fn point(&mut self, input: Input) -> bool {
        let pressing = self.state.press.map(|press| press.finger);
        match input {
            Input::FingerPressed(_, point) if pressing.is_some() => {
                self.tree.solid_at(point).is_some()
            }
            Input::FingerPressed(finger, point) => self.begin_press(Some(finger), point),
            Input::FingerMoved(finger, point) if pressing == Some(Some(finger)) => {
                self.move_press(point);
                true
            }
            Input::FingerReleased(finger) => {
                if pressing == Some(Some(finger)) {
                    self.end_press();
                }
                self.state.is_hovering = false;
                false
            }
            _ if self.window.is_cursor_captured() => false,
            Input::MouseMoved(point) => {
                self.state.cursor = point;
                match pressing {
                    None => self.hover(point),
                    Some(None) => self.move_press(point),
                    // The mouse only imitates the finger.
                    Some(Some(_)) => {}
                }
                false
            }
            Input::MouseLeft => {
                self.state.is_hovering = false;
                false
            }
            Input::MousePressed(MouseButton::Left) if pressing.is_none() => {
                self.begin_press(None, self.state.cursor)
            }
            Input::MousePressed(_) => self.tree.solid_at(self.state.cursor).is_some(),
            Input::MouseReleased(MouseButton::Left) if pressing == Some(None) => {
                self.end_press();
                false
            }
            Input::MouseScrolled(wheel) => {
                let Some(hit) = self.tree.solid_at(self.state.cursor) else {
                    return false;
                };
                self.tree.scroll_around(hit, f64::from(-wheel.y * NOTCH * self.theme.text.size));
                true
            }
            _ => false,
        }
    }

    /// In a menu the focus follows the cursor, but not into or out of a text field.
    fn hover(&mut self, point: Vec2) {
        self.state.is_hovering = true;
        let Some(control) = self.tree.control_at(point) else { return };
        let (node, focus) = (&self.tree.nodes[control], self.tree.index(self.state.focus));
        let is_field = |index| self.tree.field_in(index).is_some();
        if self.tree.takes_focus(control)
            && !(is_field(control) || focus.is_some_and(is_field) || self.state.listener.is_some())
            && self.state.focus.replace(node.id) != Some(node.id)
        {
            self.state.feedback.push(UiFeedback::Focused);
        }
    }

    /// Outside menus only a text field takes the focus, so that the game keeps the keyboard.
    pub(super) fn focus_by_pointer(&mut self, control: Option<usize>) {
        match control.filter(|&it| self.tree.takes_focus(it)) {
            Some(index) => self.state.focus = Some(self.tree.nodes[index].id),
            None if self.tree.scope.is_none() => self.state.focus = None,
            None => {}
        }
    }

    fn begin_press(&mut self, finger: Option<FingerId>, point: Vec2) -> bool {
        let hit = self.tree.solid_at(point);
        let control = hit.and_then(|hit| self.tree.control_of(hit));
        self.focus_by_pointer(control);
        let Some(hit) = hit else { return false };
        let (scroller, node) = (self.tree.scroller_of(hit), &self.tree.nodes[hit]);
        // A click beside an open drop-down closes it.
        if node.is_scope && self.state.open.is_some() {
            self.state.open = None;
        }
        let bar_edge = node.resolved.rect.max.x - 2.0 * self.theme.bar_width();
        let mode = match scroller {
            Some(scroller) if scroller == hit && point.x >= bar_edge => Mode::OnScrollBar,
            Some(_) if finger.is_some() => Mode::Undecided,
            _ => Mode::OnControl,
        };
        let id = |index: usize| self.tree.nodes[index].id;
        let (control, scroller) = (control.map(id), scroller.map(id));
        let drag = Drag { start: point, position: point };
        self.state.press = Some(Press { finger, control, scroller, mode, drag });
        if mode == Mode::OnScrollBar
            && let Some(thumb) = node.thumb(self.theme.bar_width())
            && !(thumb.min.y..=thumb.max.y).contains(&point.y)
        {
            self.drag_thumb(hit, thumb.center().y - point.y);
        }
        self.place_caret(control, point, self.state.held.shift());
        true
    }

    fn move_press(&mut self, point: Vec2) {
        let Some(mut press) = self.state.press else { return };
        let moved = (point - press.drag.start).abs();
        if press.mode == Mode::Undecided && moved.max_element() > SLOP * self.theme.text.size {
            press.mode = if moved.y > moved.x { Mode::Scrolling } else { Mode::OnControl };
        }
        let rise = point.y - std::mem::replace(&mut press.drag.position, point).y;
        match (press.mode, self.tree.index(press.scroller)) {
            (Mode::Scrolling, Some(scroller)) => {
                press.control = None;
                self.tree.scroll_around(scroller, rise.into());
            }
            (Mode::OnScrollBar, Some(scroller)) => self.drag_thumb(scroller, -rise),
            (Mode::OnControl, _) => self.place_caret(press.control, point, true),
            _ => {}
        }
        self.state.press = Some(press);
    }

    fn drag_thumb(&mut self, scroller: usize, downwards: f32) {
        let node = &mut self.tree.nodes[scroller];
        if let Some(thumb) = node.thumb(self.theme.bar_width()) {
            let travel = node.resolved.size.y - thumb.size().y;
            node.scroll_by(f64::from(downwards / travel) * node.scroll_range());
        }
    }

    fn end_press(&mut self) {
        let Some(Press { control: Some(control), drag, .. }) = self.state.press.take() else {
            return;
        };
        self.state.drag = Some((control, drag));
        // Losing the window's focus releases the button too, which is no click.
        if let Some(index) =
            self.tree.control_at(drag.position).filter(|_| self.window.is_focused())
            && self.tree.nodes[index].id == control
            && self.tree.field_in(index).is_none()
        {
            self.state.click(control);
        }
    }

    /// Moves a text field's caret to a point of the screen.
    fn place_caret(&mut self, control: Option<Id>, point: Vec2, selects: bool) {
        let Some(index) = self.tree.index(control) else { return };
        let Some(field) = self.tree.field_in(index) else { return };
        let (id, editing) = (self.tree.nodes[index].id, &self.state.editing);
        let shift = if editing.control == Some(id) { editing.shift } else { 0.0 };
        let text =
            crate::layout::write(self.pen, self.tree.label(field), field.resolved.text_size, None);
        let inside = vec2(point.x - field.inner().min.x + shift, field.resolved.natural.y / 2.0);
        let caret = self.canvas.index_at(text, inside);
        self.edit(id, Edit::MoveTo { caret, selects });
    }
}
