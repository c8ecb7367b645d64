//! A tween's value as a function of its first value and the time. Nothing adds up, so nothing drifts.

use crate::field::ValueOf;
use crate::{Repeat, Tween, TweenStep, TweenTarget, Tweenable, not_negative};

impl<V, Change> TweenStep<V, Change> {
    fn seconds(&self) -> f64 {
        match *self {
            Self::To(_, seconds) | Self::By(_, seconds) | Self::Wait(seconds) => {
                not_negative(seconds)
            }
            Self::From(_) | Self::Ease(_) => 0.0,
        }
    }

    fn changes_value(&self) -> bool {
        !matches!(self, Self::Wait(_) | Self::Ease(_))
    }
}

impl Repeat {
    /// How many times the steps are passed, in either direction.
    fn passes(self) -> f64 {
        match self {
            Self::Once => 1.0,
            Self::Times(times) => times.into(),
            Self::PingPongTimes(times) => 2.0 * f64::from(times),
            Self::Forever | Self::PingPong => f64::INFINITY,
        }
    }

    fn turns_back(self) -> bool {
        matches!(self, Self::PingPong | Self::PingPongTimes(_))
    }
}

/// A tween's steps, with the times that each look-up needs.
pub(crate) struct Timeline<'a, X: TweenTarget> {
    tween: &'a Tween<X>,
    /// The seconds of one pass.
    length: f64,
    /// When in a pass the value first and last changes. A pass back mirrors only that part.
    active: [f64; 2],
}

/// A time, as a pass and the seconds into the steps.
#[derive(Clone, Copy)]
struct Moment {
    pass: f64,
    seconds: f64,
}

impl<'a, X: TweenTarget> Timeline<'a, X> {
    pub(crate) fn of(tween: &'a Tween<X>) -> Self {
        let (mut length, mut first, mut last) = (0.0, None, 0.0);
        for step in &tween.steps {
            let (begin, end) = (length, length + step.seconds());
            if step.changes_value() && end > 0.0 {
                (first, last) = (first.or(Some(begin)), end);
            }
            length = end;
        }
        Self { tween, length, active: [first.unwrap_or(0.0), last] }
    }

    /// The seconds of all the passes.
    pub(crate) fn duration(&self) -> f64 {
        match self.tween.repeat.passes() {
            passes @ (0.0 | f64::INFINITY) => passes,
            passes => passes * self.length,
        }
    }

    fn moment(&self, time: f64) -> Moment {
        let last_pass = self.tween.repeat.passes() - 1.0;
        let (pass, seconds) = if self.length == 0.0 {
            (0.0, 0.0)
        } else if time >= self.duration() {
            (last_pass, self.length)
        } else if time < self.length {
            (0.0, time.max(0.0))
        } else {
            let pass = (time / self.length).floor().min(last_pass);
            (pass, (time - pass * self.length).max(0.0))
        };
        let [first, last] = self.active;
        match self.tween.repeat.turns_back() && pass as u64 % 2 == 1 {
            // A jump at `first` is undone when the pass back reaches it.
            true if seconds >= last => Moment { pass, seconds: 0.0 },
            true => Moment { pass, seconds: first + (last - seconds) },
            false => Moment { pass, seconds },
        }
    }

    pub(crate) fn value_at(&self, start: ValueOf<X>, time: f64) -> ValueOf<X> {
        if self.tween.repeat.passes() == 0.0 {
            return start;
        }
        self.value_in_pass(start, self.moment(time).seconds)
    }

    fn value_in_pass(&self, mut value: ValueOf<X>, seconds: f64) -> ValueOf<X> {
        let (mut steps, mut begin) = (self.tween.steps.iter(), 0.0);
        while let Some(step) = steps.next() {
            let end = begin + step.seconds();
            if seconds < end {
                let own_ease = steps.find_map(|later| match *later {
                    TweenStep::Ease(ease) => Some(ease),
                    _ => None,
                });
                let ease = own_ease.unwrap_or(self.tween.ease);
                let fraction = ((seconds - begin) / step.seconds()) as f32;
                return match *step {
                    TweenStep::To(goal, _) => ease.between(value, goal, fraction),
                    TweenStep::By(change, _) => value.moved(change, ease.at(fraction)),
                    _ => value,
                };
            }
            value = match *step {
                TweenStep::From(goal) | TweenStep::To(goal, _) => goal,
                TweenStep::By(change, _) => value.moved(change, 1.0),
                _ => value,
            };
            begin = end;
        }
        value
    }

    /// Whether the value may jump between two times, so that a blend of its two values would be wrong.
    pub(crate) fn jumps(&self, start: ValueOf<X>, earlier: f64, later: f64) -> bool {
        let [earlier, later] = [earlier, later].map(|time| self.moment(time));
        let (mut low, mut high) =
            (earlier.seconds.min(later.seconds), earlier.seconds.max(later.seconds));
        if earlier.pass != later.pass {
            (low, high) = (0.0, self.length);
            let end = self.value_in_pass(start, self.length);
            if !self.tween.repeat.turns_back() && end != self.value_in_pass(start, 0.0) {
                return true;
            }
        }
        let mut end = 0.0;
        self.tween.steps.iter().any(|step| {
            end += step.seconds();
            step.changes_value() && step.seconds() == 0.0 && low < end && end <= high
        })
    }
}
