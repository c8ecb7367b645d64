//! What the player does with the widgets. Input goes by the last frame's widgets, which are those
//! on the screen, and this frame's widgets then ask for the results.

mod buttons;
mod editing;
mod focus;
mod pointer;

use mangle_core::prelude::*;
use mangle_render::{Binding, Canvas, DeviceClass, Input, Key, Text, Window};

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
    /// The control that the game wants to have the focus.
    pub(crate) requested: Option<Id>,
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
    /// The slot whose new binding was refused, and the row that needs that binding.
    pub(crate) refusal: Option<(Id, usize)>,
    /// Whether the latest press was a gamepad's, and whether the list of bindings shows gamepads'.
    pub(crate) uses_gamepad: bool,
    pub(crate) lists_gamepad: bool,
    pub(crate) editing: Editing,
    /// Seconds since the caret last moved.
    caret_age: f32,
    /// The controls that a test has pressed, for the next frame.
    pub(crate) scripted: Vec<Id>,

    // The rest is what has happened since the last frame.
    clicked: Vec<Id>,
    steps: Vec<(Id, i32)>,
    drag: Option<(Id, Drag)>,
    /// The scope that the player has asked to leave.
    pub(crate) left: Option<Id>,
    pub(crate) edits: Vec<(Id, Edit)>,
    /// A slot's new binding, or `None` to empty the slot.
    pub(crate) heard: Option<(Id, Option<Binding>)>,
    pub(crate) feedback: Vec<UiFeedback>,
}

#[derive(Clone, Copy)]
pub(crate) struct Listener {
    pub(crate) control: Id,
    pub(crate) class: DeviceClass,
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

    pub(crate) fn begin_frame(&mut self) {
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
        if self.window.is_cursor_captured() {
            self.state.is_hovering = false;
            self.state.press.take_if(|press| press.finger.is_none());
        }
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
        if let Some(binding) = Binding::from_input(input) {
            self.state.uses_gamepad = binding.class() == DeviceClass::Gamepad;
        }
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

    /// Gives a press to the slot that waits for one. Escape, a touch, or a press on another class of
    /// device ends the wait.
    fn listen(&mut self, input: Input) -> bool {
        let Some(Listener { control, class, .. }) = self.state.listener else { return false };
        let binding = match (input, Binding::from_input(input)) {
            (Input::KeyPressed(Key::Escape) | Input::FingerPressed(..), _) => None,
            (_, Some(binding)) => Some(binding).filter(|it| it.class() == class),
            (Input::KeyRepeated(_) | Input::Text(_) | Input::GamepadMoved(..), _) => return true,
            _ => return false,
        };
        if let Input::FingerPressed(finger, _) = input {
            self.state.press = Some(Press::idle(finger));
        }
        self.state.held.ignore(input);
        (self.state.listener, self.state.heard) = (None, binding.map(|it| (control, Some(it))));
        self.state.feedback.push(if binding.is_some() {
            UiFeedback::Pressed
        } else {
            UiFeedback::Left
        });
        true
    }
}
