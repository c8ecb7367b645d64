//! Which gamepad is whose.

use crate::input::{GamepadId, Gamepads};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Seat {
    /// The player has had no gamepad, and takes the next that is free.
    #[default]
    Open,
    /// The game wants the player to have none.
    Closed,
    /// The gamepad, and its name once that is known.
    Has(GamepadId, String),
    /// The gamepad was unplugged.
    Lost(GamepadId, String),
}

impl Seat {
    pub(super) fn gamepad(&self) -> Option<GamepadId> {
        if let Self::Has(id, _) = self { Some(*id) } else { None }
    }
}

pub(super) fn unplug(seats: &mut [Seat], gone: GamepadId) {
    for seat in seats {
        if let Seat::Has(id, name) = seat
            && *id == gone
        {
            *seat = Seat::Lost(gone, std::mem::take(name));
        }
    }
}

/// Gives out the gamepads that nobody has. A lost gamepad is replaced only by one that `is_new`, so
/// that a spare on the table doesn't take the seat.
pub(super) fn assign(seats: &mut [Seat], gamepads: &Gamepads, is_new: impl Fn(GamepadId) -> bool) {
    // Every gamepad looks for its old seat before any takes a stranger's.
    for round in 0..4 {
        for pad in gamepads.iter() {
            if seats.iter().any(|seat| seat.gamepad() == Some(pad.id())) {
                continue;
            }
            let seat = seats.iter_mut().find(|seat| match (round, &**seat) {
                (0, Seat::Lost(id, name)) => *id == pad.id() && name == pad.name(),
                (1, Seat::Lost(_, name)) => is_new(pad.id()) && name == pad.name(),
                (2, Seat::Open) => true,
                (3, Seat::Lost(..)) => is_new(pad.id()),
                _ => false,
            });
            if let Some(seat) = seat {
                *seat = Seat::Has(pad.id(), String::new());
            }
        }
    }
    for seat in seats {
        if let Seat::Has(id, name) = seat
            && let Some(pad) = gamepads.get(*id).filter(|_| name.is_empty())
        {
            name.push_str(pad.name());
        }
    }
}
