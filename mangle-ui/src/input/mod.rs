//! What the player does with the widgets. Input goes by the last frame's widgets, which are those
//! on the screen, and this frame's widgets then ask for the results.

mod buttons;
mod editing;
mod focus;
mod pointer;

use mangle_core::prelude::*;
use mangle_render::{Canvas, Input, Text, Window};

use self::buttons::Held;
pub(crate) use self::editing::{Edit, Editing};
use self::pointer::Press;
use crate::theme::Theme;
use crate::tree::{Id, Tree};
use crate::ui::Ui;

/// What a [control](Ui::control) answers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sense {
    /// Clicks.
    Click,
    /// Also left and right, which then change the control and don't move the focus.
    Adjust,
}

/// What the player is doing with a [control](Ui::control).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Interaction {
    /// See [`Element::clicked`](crate::Element::clicked).
    pub is_clicked: bool,
    /// Whether the control has the focus or is under the cursor.
    pub is_focused: bool,
    /// Whether the mouse or a finger is down on the control.
    pub is_held: bool,
    /// With [`Sense::Adjust`], the presses of right since the last frame, less those of left.
    pub steps: i32,
    /// The drag that began on the control, up to and with the frame that ends it. A finger that may
    /// yet scroll doesn't count.
    pub drag: Option<Drag>,
}

/// A drag of the mouse or a finger, in screen coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drag {
    /// Where the drag began.
    pub start: Vec2,
    /// Where the drag is now.
    pub position: Vec2,
}

/// An event for each thing that the player does, to play a sound to. It is posted in `First`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UiFeedback {
    /// The focus has moved.
    Focused,
    /// A control was clicked, or adjusted by a step.
    Pressed,
    /// The player went [back](Ui::back).
    Left,
}

#[derive(Default)]
pub(crate) struct InputState {
    pub(crate) focus: Option<Id>,
    hovered: Option<Id>,
    cursor: Vec2,
    /// Whether the cursor is in the window, isn't captured, and wasn't left there by a finger.
    is_hovering: bool,
    press: Option<Press>,
    held: Held,
    /// The focus of each menu that has given way to another.
    remembered: Vec<(Id, Id)>,
    /// Whether to scroll the focus into sight.
    must_reveal: bool,
    /// The control whose drop-down is open.
    pub(crate) open: Option<Id>,
    /// The control that waits for a button to bind.
    pub(crate) listener: Option<Listener>,
    pub(crate) editing: Editing,
    /// Seconds since the caret last moved.
    caret_age: f32,
    /// The control that a test has pressed, for the next frame.
    pub(crate) scripted: Vec<Id>,

    // The rest is what has happened since the last frame.
    clicked: Vec<Id>,
    steps: Vec<(Id, i32)>,
    drag: Option<(Id, Drag)>,
    /// The scope that the player has asked to leave.
    pub(crate) left: Option<Id>,
    pub(crate) edits: Vec<(Id, Edit)>,
    pub(crate) heard: Option<(Id, Input)>,
    pub(crate) feedback: Vec<UiFeedback>,
}

#[derive(Clone, Copy)]
pub(crate) struct Listener {
    pub(crate) control: Id,
    /// Whether the control waits for a gamepad, and not for a key or the mouse.
    pub(crate) wants_gamepad: bool,
    pub(crate) seconds_left: f32,
}

impl InputState {
    pub(crate) fn interaction(&self, id: Id) -> Interaction {
        let press = self.press.filter(|press| press.control == Some(id));
        let ended = self.drag.filter(|&(control, _)| control == id).map(|(_, drag)| drag);
        Interaction {
            is_clicked: self.clicked.contains(&id),
            is_focused: self.focus == Some(id) || self.hovered == Some(id),
            is_held: press.is_some(),
            steps: self.steps.iter().filter(|it| it.0 == id).map(|it| it.1).sum(),
            drag: press.and_then(Press::drag).or(ended),
        }
    }

    pub(crate) fn shows_caret(&self) -> bool {
        self.caret_age.fract() < 0.6
    }

    fn click(&mut self, control: Id) {
        self.clicked.push(control);
        self.feedback.push(UiFeedback::Pressed);
    }

    pub(crate) fn end_frame(&mut self) {
        self.clicked.clear();
        self.steps.clear();
        self.edits.clear();
        (self.drag, self.left, self.heard) = Default::default();
    }
}

/// Gives one frame's input to the widgets on the screen.
pub(crate) struct Router<'a> {
    tree: &'a mut Tree,
    state: &'a mut InputState,
    theme: &'a Theme,
    pen: &'a mut Text,
    canvas: &'a mut Canvas,
    window: &'a mut Window,
}

impl<'a> Router<'a> {
    pub(crate) fn new(ui: &'a mut Ui, canvas: &'a mut Canvas, window: &'a mut Window) -> Self {
        let Ui { shown: tree, input: state, theme, pen, .. } = ui;
        Self { tree, state, theme, pen, canvas, window }
    }

    /// Does what time alone brings about, before the frame's input.
    pub(crate) fn pass_time(&mut self, seconds: f32) {
        self.state.caret_age = (self.state.caret_age + seconds).fract();
        let listener = self.state.listener.take().filter(|it| it.seconds_left > seconds);
        self.state.listener =
            listener.map(|it| Listener { seconds_left: it.seconds_left - seconds, ..it });
        self.repeat_held_direction(seconds);
        self.finish_pasting();
        self.state.is_hovering &= !self.window.is_cursor_captured();
        for place in 0..self.state.scripted.len() {
            let index = self.tree.index(Some(self.state.scripted[place]));
            if let Some(index) = index {
                self.focus_by_pointer(Some(index));
                self.state.must_reveal = true;
                if self.tree.field_in(index).is_none() {
                    self.state.click(self.tree.nodes[index].id);
                }
            }
        }
        self.state.scripted.clear();
    }

    /// Returns whether the widgets take the input.
    pub(crate) fn route(&mut self, input: Input) -> bool {
        self.state.held.track(input);
        self.listen(input) || self.point(input) || self.press(input)
    }

    /// Follows the buttons and the cursor of a frozen game, and takes nothing.
    pub(crate) fn overlook(&mut self, input: Input) -> bool {
        self.state.held.track(input);
        self.state.press = None;
        if let Input::MouseMoved(point) = input {
            self.state.cursor = point;
        }
        false
    }

    /// Gives a press to the control that waits for one. Escape, or a click or touch that the control
    /// doesn't wait for, ends the wait.
    fn listen(&mut self, input: Input) -> bool {
        let Some(Listener { control, wants_gamepad, .. }) = self.state.listener else {
            return false;
        };
        let is_wanted = match input {
            Input::KeyPressed(mangle_render::Key::Escape) | Input::FingerPressed(..) => false,
            Input::KeyPressed(_) | Input::MousePressed(_) | Input::MouseScrolled(_) => {
                !wants_gamepad
            }
            Input::GamepadPressed(..) => wants_gamepad,
            // The left stick and the triggers also come as buttons.
            Input::GamepadMoved(_, axis, value) if wants_gamepad && value.abs() > 0.6 => {
                use mangle_render::GamepadAxis::{RightX, RightY};
                if !matches!(axis, RightX | RightY) {
                    return true;
                }
                true
            }
            Input::KeyRepeated(_) | Input::Text(_) | Input::GamepadMoved(..) => return true,
            _ => return false,
        };
        self.state.held.ignore(input);
        (self.state.listener, self.state.heard) = (None, is_wanted.then_some((control, input)));
        self.state.feedback.push(if is_wanted { UiFeedback::Pressed } else { UiFeedback::Left });
        true
    }
}
