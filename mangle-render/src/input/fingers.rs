//! The fingers on a touch screen.

use mangle_core::prelude::*;

use super::arriving::{Change, Device, Input, Queue};
use super::{FingerMoved, FingerPressed, FingerReleased, InputPlugin};

/// Identifies a finger for as long as it touches the screen. A later finger may get the same number.
#[derive(Mangle, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(transparent))]
pub struct FingerId(pub u32);

/// One of the [`Fingers`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finger {
    /// Which finger this is.
    pub id: FingerId,
    /// The finger's position on the [screen](crate::Canvas::screen).
    pub position: Vec2,
    /// The point of the world under the finger, through the last frame's cameras.
    pub world_position: Vec2,
    /// Where on the screen the finger came down.
    pub start: Vec2,
}

/// The fingers on a touch screen, read through `#[extra] fingers: &Fingers`. Only a browser reports
/// them. A finger that comes down alone also acts as the mouse, with its left button held.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::{FingerId, Fingers, RenderPlugin};
///
/// let mut registry = Registry::<RenderPlugin>::default();
/// let fingers = registry.extra_of_mut::<Fingers>().unwrap();
/// fingers.move_to(FingerId(7), vec2(10.0, 0.0));
/// fingers.move_to(FingerId(7), vec2(10.0, 30.0));
/// registry.process(1.0 / 60.0)?;
///
/// let finger = registry.extra_of::<Fingers>().unwrap().iter().next().unwrap();
/// assert_eq!(finger.position - finger.start, vec2(0.0, 30.0));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Mangle, Debug, Default)]
#[mangle(leaf)]
pub struct Fingers {
    down: Vec<Finger>,
    pub(super) queue: Queue,
}

impl Fingers {
    /// The fingers that are down, the earliest first.
    pub fn iter(&self) -> impl Iterator<Item = &Finger> {
        self.down.iter()
    }

    /// The finger with this id, if it is down.
    pub fn get(&self, id: FingerId) -> Option<&Finger> {
        self.iter().find(|finger| finger.id == id)
    }

    /// Puts a finger down at a screen position, or moves it there, in the next frame. This is for
    /// tests and replays. A position that isn't finite is ignored. The mouse doesn't follow, as it
    /// does for a [`WindowSignal::FingerMoved`](crate::WindowSignal::FingerMoved).
    pub fn move_to(&mut self, id: FingerId, position: Vec2) {
        if position.is_finite() {
            self.queue.input(Input::FingerMoved(id, position));
        }
    }

    /// Lifts a finger in the next frame.
    pub fn release(&mut self, id: FingerId) {
        self.queue.input(Input::FingerReleased(id));
    }

    /// Lifts every finger in the next frame, as losing the focus does.
    pub fn release_all(&mut self) {
        self.queue.push(Change::ReleaseAll(Device::Fingers));
    }

    pub(super) fn place_in_world(&mut self, to_world: impl Fn(Vec2) -> Vec2) {
        self.down.iter_mut().for_each(|finger| finger.world_position = to_world(finger.position));
    }

    /// Applies an input if it is a finger's, and posts its event.
    pub(super) fn apply(
        &mut self,
        input: Input,
        to_world: impl Fn(Vec2) -> Vec2,
        cx: &mut Context<InputPlugin>,
    ) {
        let find = |id| self.down.iter().position(|finger| finger.id == id);
        match input {
            Input::FingerPressed(id, position) => {
                let world_position = to_world(position);
                let finger = Finger { id, position, world_position, start: position };
                self.down.push(finger);
                cx.post(FingerPressed { finger });
            }
            Input::FingerMoved(id, position) => {
                let Some(at) = find(id) else { return };
                let finger = &mut self.down[at];
                let motion = position - finger.position;
                (finger.position, finger.world_position) = (position, to_world(position));
                cx.post(FingerMoved { finger: *finger, motion });
            }
            Input::FingerReleased(id) => {
                let Some(at) = find(id) else { return };
                cx.post(FingerReleased { finger: self.down.remove(at) });
            }
            _ => {}
        }
    }
}
