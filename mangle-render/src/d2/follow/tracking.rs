//! Where a following camera goes in a frame: the dead zone, the look-ahead, the bounds and the lag.

use mangle_core::prelude::*;

use super::Follow2d;
use super::pixels::{PixelGrid, WholePixels};
use crate::base::Rect;

/// How many seconds the look-ahead lags, so that a turn doesn't jerk the view.
const LOOK_AHEAD_LAG: f32 = 0.4;

/// What a camera remembers of the previous frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) struct Tracking {
    row: AnyHandle,
    /// The centre of the dead zone, which the target drags along.
    zone: Vec2,
    /// How far the camera looks ahead.
    lead: Vec2,
    /// Where the camera would be with no lag.
    goal: Vec2,
    /// Where the camera is, before it is moved to a whole pixel.
    center: Vec2,
    pixels: Option<WholePixels>,
}

/// What a camera follows in this frame.
pub(super) struct Target {
    pub(super) row: AnyHandle,
    pub(super) position: Vec2,
    /// `Some` in pixel art.
    pub(super) grid: Option<PixelGrid>,
}

/// Exponential smoothing, which is exact for a goal that moved steadily during the frame.
fn trail(value: Vec2, [last_goal, goal]: [Vec2; 2], seconds: f32, lag: f32) -> Vec2 {
    if lag <= 0.0 || lag.is_nan() {
        return goal;
    }
    let lags = seconds / lag;
    if lags == 0.0 {
        return value;
    }
    let kept = (-lags).exp_m1();
    goal + (value - last_goal) * (1.0 + kept) + (goal - last_goal) * (kept / lags)
}

/// Unlike `Vec2::clamp`, this can't panic.
pub(super) fn confine(point: Vec2, area: Rect) -> Vec2 {
    point.max(area.min).min(area.max)
}

impl Follow2d {
    /// Where the centre of a view of this size may be.
    pub(super) fn room(&self, view: Vec2) -> Rect {
        let Some(bounds) = self.bounds else {
            return Rect::new(Vec2::NEG_INFINITY, Vec2::INFINITY);
        };
        let (min, max) = (bounds.min + view / 2.0, bounds.max - view / 2.0);
        let [min, max] = [min, max].map(|it| Vec2::select(min.cmple(max), it, bounds.center()));
        Rect::new(min, max)
    }

    /// Returns the camera's position in the world.
    pub(super) fn track(&mut self, target: &Target, view: Vec2, seconds: f32) -> Vec2 {
        let (room, row) = (self.room(view), target.row);
        let last = self.tracking.filter(|it| it.row == row && it.center.is_finite());
        let mut now = match last {
            Some(last) => {
                let reach = Rect::around(target.position, self.dead_zone.max(Vec2::ZERO));
                let zone = confine(last.zone, reach);
                let mut lead = last.lead;
                if seconds > 0.0 {
                    let ahead = (zone - last.zone) / seconds * self.look_ahead;
                    let ahead = confine(ahead, Rect::around(Vec2::ZERO, view / 2.0));
                    lead = trail(lead, [ahead; 2], seconds, LOOK_AHEAD_LAG);
                }
                let goal = confine(zone + lead + self.offset, room);
                let center =
                    confine(trail(last.center, [last.goal, goal], seconds, self.lag), room);
                Tracking { row, zone, lead, goal, center, pixels: last.pixels }
            }
            None => {
                let (zone, goal) = (target.position, confine(target.position + self.offset, room));
                Tracking { row, zone, lead: Vec2::ZERO, goal, center: goal, pixels: None }
            }
        };
        let mut position = now.center;
        now.pixels = target.grid.map(|grid| {
            let pixels = WholePixels::after(now.pixels, grid, target.position, now.center, room);
            position = confine(pixels.position(), room);
            pixels
        });
        self.tracking = Some(now);
        position
    }
}
