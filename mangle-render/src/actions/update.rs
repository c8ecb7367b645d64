//! Works out the actions from the input that the game got.

use mangle_core::prelude::*;

use super::bind::Direction;
use super::seats::{self, Seat};
use super::{Actions, Binding, SharedActionsPlugin};
use crate::input::{BUTTON_THRESHOLDS, Change, Devices, Input, Phase};

type Cx<'a> = Context<'a, SharedActionsPlugin>;

/// More notches than this in one turn are not taps that a game could use.
const MAX_NOTCHES: f32 = 8.0;

impl Actions {
    /// The actions are judged again after every press and release, so that none of them is missed.
    pub(super) fn update(&mut self, devices: &Devices, cx: &mut Cx<'_>) {
        self.has_started = true;
        self.enter_phase(Phase::FrameStart);
        self.seat_gamepads(devices);
        for change in devices.delivered() {
            match change {
                Change::Input(Input::MouseScrolled(wheel)) => self.tap_notches(wheel, devices, cx),
                Change::Input(input) if self.signals.follow(input) => self.judge(devices, cx),
                _ => {}
            }
        }
        self.signals.drop_stale(devices);
        while let Some((entry, push)) = self.touch.changes.pop_front() {
            self.touch.set_push(entry, push);
            self.judge(devices, cx);
        }
        while let Some((player, entry, push)) = self.direct.pop_front() {
            self.trackers[player][entry].direct = push;
            self.judge(devices, cx);
        }
        self.judge(devices, cx);
        self.add_motion(devices);
    }

    pub(super) fn enter_phase(&mut self, phase: Phase) {
        self.trackers.iter_mut().flatten().for_each(|tracker| tracker.enter_phase(phase));
    }

    fn seat_gamepads(&mut self, devices: &Devices) {
        for change in devices.delivered() {
            if let Change::Disconnect(id) = change {
                seats::unplug(&mut self.seats, id);
            }
        }
        let is_new =
            |id| devices.delivered().any(|it| matches!(it, Change::Connect(new) if new == id));
        seats::assign(&mut self.seats, &devices.gamepads, is_new);
    }

    fn tap_notches(&mut self, turn: Vec2, devices: &Devices, cx: &mut Cx<'_>) {
        let sum = self.signals.wheel + turn;
        self.signals.wheel = sum - sum.trunc();
        for way in [Direction::Up, Direction::Down, Direction::Left, Direction::Right] {
            for _ in 0..way.share(sum).min(MAX_NOTCHES) as u32 {
                for is_held in [true, false] {
                    self.signals.set(Binding::Wheel(way), None, is_held);
                    self.judge(devices, cx);
                }
            }
        }
    }

    /// Sets each action's push, presses or releases it, and posts the events.
    fn judge(&mut self, devices: &Devices, cx: &mut Cx<'_>) {
        let Self { bindings, trackers, seats, signals, touch, .. } = self;
        for (player, trackers) in trackers.iter_mut().enumerate() {
            let seat = seats.get(player);
            let is_alone = seats.len() == 1 && seat != Some(&Seat::Closed);
            let owns = |pad| is_alone || seat.and_then(Seat::gamepad) == Some(pad);
            for (index, (entry, tracker)) in bindings.entries.iter().zip(trackers).enumerate() {
                let dead_zone = entry.info.dead_zone.unwrap_or(devices.gamepads.dead_zone());
                let mut push =
                    tracker.direct + if player == 0 { touch.push(index) } else { Vec2::ZERO };
                for (row, part) in entry.rows.clone().zip(entry.info.parts) {
                    let pushes = bindings
                        .of_row(player, row)
                        .map(|binding| signals.push(binding, dead_zone, owns, devices));
                    push += part.direction * pushes.fold(0.0, f32::max);
                }
                // A player who has left lets go of everything.
                tracker.push = seat.map_or(Vec2::ZERO, |_| push.clamp_length_max(1.0));
                let (down, up) = BUTTON_THRESHOLDS;
                let threshold = if tracker.button.state(0).held { up } else { down };
                let is_held = tracker.push.length() > threshold;
                if tracker.button.set(0, is_held) {
                    (entry.post)(entry.variant, player, is_held, cx);
                }
            }
        }
    }

    fn add_motion(&mut self, devices: &Devices) {
        let (motion, wheel) = (devices.mouse.motion(), devices.mouse.wheel());
        let share = |binding| match binding {
            Binding::Motion(way) => way.share(motion),
            Binding::Wheel(way) => way.share(wheel),
            _ => 0.0,
        };
        for (player, trackers) in self.trackers.iter_mut().enumerate().take(self.seats.len()) {
            for (row, &(entry, part)) in self.bindings.rows.iter().enumerate() {
                let direction = self.bindings.entries[entry].info.parts[part].direction;
                let amount: f32 = self.bindings.of_row(player, row).map(share).sum();
                trackers[entry].motion.record(|sum| *sum += direction * amount);
            }
        }
    }
}
