//! Named mixes of clips, such as idle, walk and run by speed.

use std::sync::Arc;

/// Clips that an [`Animator`](crate::Animator) mixes by one number, and plays under one name.
///
/// The two clips on either side of the number are mixed. They are stretched to a common length, so
/// that their feet stay in step, and each should therefore be one cycle that starts on the same foot.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct ClipBlend {
    /// The name to play it by. It hides a clip of that name.
    pub name: Arc<str>,
    /// Each clip's name, and the value at which that clip plays alone. The order is free.
    pub clips: Vec<(Arc<str>, f32)>,
    /// The number to mix by. Beyond the outermost clip's value, that clip plays alone.
    pub value: f32,
    /// How many seconds the mix lags behind `value`, so that a sudden stop doesn't jerk. Defaults
    /// to 0.08.
    pub lag: f32,
    /// `value`, after the lag.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "Option::is_none"))]
    eased: Option<f32>,
}

impl ClipBlend {
    /// A blend of these clips, at a value of zero.
    pub fn new<'a>(name: &str, clips: impl IntoIterator<Item = (&'a str, f32)>) -> Self {
        let clips = clips.into_iter().map(|(clip, value)| (clip.into(), value)).collect();
        Self { name: name.into(), clips, value: 0.0, lag: 0.08, eased: None }
    }

    pub(super) fn ease(&mut self, seconds: f32) {
        let left = if self.lag > 0.0 { (-seconds.abs() / self.lag).exp() } else { 0.0 };
        let gap = self.eased.map_or(0.0, |eased| (eased - self.value) * left);
        let eased = if gap.abs() > 1e-4 { self.value + gap } else { self.value };
        self.eased = Some(eased).filter(|it| it.is_finite());
    }

    /// The clips on either side of the value, the heavier first, and the share of the lighter.
    pub(super) fn pair(&self) -> Option<([&Arc<str>; 2], f32)> {
        let value = self.eased.unwrap_or(self.value);
        let order = |a: &&(_, f32), b: &&(_, f32)| a.1.total_cmp(&b.1);
        let below = self.clips.iter().filter(|it| it.1 <= value).max_by(order);
        let above = self.clips.iter().filter(|it| it.1 > value).min_by(order);
        let (below, above) = match (below, above) {
            (Some(below), Some(above)) => (below, above),
            _ => return below.or(above).or(self.clips.first()).map(|it| ([&it.0; 2], 0.0)),
        };
        Some(match (value - below.1) / (above.1 - below.1) {
            share @ 0.5.. => ([&above.0, &below.0], 1.0 - share),
            share => ([&below.0, &above.0], share.max(0.0)),
        })
    }
}

impl Default for ClipBlend {
    fn default() -> Self {
        Self::new("", [])
    }
}
