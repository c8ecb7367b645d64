//! Settings that rows share, so that comparing alike rows reads little memory.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::body::Body;
use super::collider::{Collider, ColliderPrint};
use crate::BodyKind;
use crate::words::{join, unlike};

/// The fields of a body and a collider that are not in `Motion`.
#[derive(PartialEq, Hash)]
pub(super) struct Settings {
    kind: Option<BodyKind>,
    /// The body's numbers. The forces are always zero, and are included to fill the vectors.
    numbers: Numbers,
    /// No other list can get an address in the print, since each row's record keeps the collider.
    collider: ColliderPrint,
}

type Numbers = [u32; either!(9, 15)];

#[inline(always)]
fn numbers(body: &Body) -> Numbers {
    let Body { gravity_scale, damping, angular_damping, .. } = *body;
    let Body { force, torque, impulse, angular_impulse, .. } = *body;
    either!(
        join!(force, impulse, gravity_scale, damping, angular_damping, torque, angular_impulse),
        join!(gravity_scale, damping, angular_damping, force, torque, impulse, angular_impulse),
    )
}

impl Settings {
    pub(super) fn of(body: Option<&Body>, collider: Option<&Collider>) -> Self {
        Self {
            kind: body.map(|body| body.kind),
            numbers: body.map(numbers).unwrap_or_default(),
            collider: collider.map_or(ColliderPrint::NONE, Collider::print),
        }
    }

    #[inline(always)]
    pub(super) fn matches(&self, body: Option<&Body>, collider: Option<&Collider>) -> bool {
        let is_same_body = match body {
            Some(body) => {
                self.kind == Some(body.kind) && unlike(&self.numbers, &numbers(body)) == 0
            }
            None => self.kind.is_none(),
        };
        is_same_body
            && match collider {
                Some(collider) => self.collider.matches(collider),
                None => self.collider.is_none(),
            }
    }
}

/// The most recent settings for each value of a one-byte hash. A clash only costs some sharing.
#[derive(Clone, Default)]
pub(super) struct SettingsPool(Vec<Option<Arc<Settings>>>);

impl SettingsPool {
    pub(super) fn share(&mut self, settings: Settings) -> Arc<Settings> {
        let mut hasher = std::hash::DefaultHasher::new();
        settings.hash(&mut hasher);
        self.0.resize(1 << u8::BITS, None);
        let place = &mut self.0[usize::from(hasher.finish() as u8)];
        place.take_if(|old| **old != settings);
        place.get_or_insert_with(|| Arc::new(settings)).clone()
    }
}
