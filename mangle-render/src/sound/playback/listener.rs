//! Where the player's ears are, and how loud a place sounds from there.

use mangle_core::prelude::*;

use crate::base::Rect;
use crate::canvas::Canvas;

/// The default range in 3D, in metres.
const RANGE_3D: f32 = 40.0;
/// A sound that is wholly in one ear is unpleasant in headphones.
const MAX_PAN: f32 = 0.8;

/// Makes the transform beside it the place from which sounds are heard, in place of the camera.
///
/// Left and right remain the camera's, so that they match the picture. With several listeners, each
/// sound is heard from the listener to which it is loudest.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_render::prelude::*;
/// #[derive(Mangle)]
/// struct Hero(Transform2d, Sprite, SoundListener);
/// ```
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[mangle(leaf)]
pub struct SoundListener;

#[cfg(feature = "scene")]
crate::base::serialization::as_variant!(SoundListener);

/// A point in the 2D or the 3D world. A `Vec2` or a `Vec3` converts into it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum SoundPosition {
    /// A point that the 2D cameras see.
    Plane(Vec2),
    /// A point that the 3D cameras see.
    Space(Vec3),
}

impl From<Vec2> for SoundPosition {
    fn from(point: Vec2) -> Self {
        Self::Plane(point)
    }
}

impl From<Vec3> for SoundPosition {
    fn from(point: Vec3) -> Self {
        Self::Space(point)
    }
}

impl SoundPosition {
    /// The point, and whether it is in 3D.
    fn split(self) -> (Vec3, bool) {
        match self {
            Self::Plane(point) => (point.extend(0.0), false),
            Self::Space(point) => (point, true),
        }
    }
}

/// What a sound's position does to it.
#[derive(Clone, Copy)]
pub(super) struct Heard {
    pub(super) gain: f32,
    pub(super) pan: f32,
}

#[derive(Clone, Copy)]
struct Ear {
    is_3d: bool,
    position: Vec3,
    /// A unit vector.
    right: Vec3,
    /// The default range, which in 2D is the length of the view's longer side.
    range: f32,
}

impl Ear {
    fn hear(&self, point: Vec3, range: f32) -> Heard {
        let range = if range > 0.0 { range } else { self.range };
        let offset = point - self.position;
        let (distance, across) = (offset.length(), offset.dot(self.right));
        let rolloff = (1.0 - (distance / range).powi(2)).max(0.0).powi(2);
        let (gain, side) = if self.is_3d {
            // The inverse distance law, from a tenth of the range on.
            (rolloff * (0.1 * range / distance).min(1.0), across / distance.max(1.0))
        } else {
            (rolloff, 2.0 * across / self.range)
        };
        Heard { gain, pan: MAX_PAN * side.clamp(-1.0, 1.0) }
    }
}

#[derive(Default)]
pub(super) struct Ears {
    /// This frame's `SoundListener`s, until `update` takes them.
    pub(super) listeners: Vec<SoundPosition>,
    ears: Vec<Ear>,
}

impl Ears {
    pub(super) fn update(&mut self, canvas: &Canvas) {
        self.ears.clear();
        self.add_cameras(canvas.cameras.views().iter().map(|view| {
            let to_world = view.to_screen.inverse();
            let position = to_world.transform_point2(view.area.center()).extend(0.0);
            let right = to_world.x_axis.normalize_or_zero().extend(0.0);
            let range = to_world.x_axis.length() * view.area.size().max_element();
            (view.area, Ear { is_3d: false, position, right, range })
        }));
        let origin = Ear { is_3d: true, position: Vec3::ZERO, right: Vec3::X, range: RANGE_3D };
        #[cfg(feature = "3d")]
        self.add_cameras(
            (canvas.frame_3d.views.iter())
                .filter(|view| !view.is_reflection && view.image.is_none())
                .map(|it| {
                    (it.area, Ear { position: it.eye, right: it.rotation * Vec3::X, ..origin })
                }),
        );
        if !self.ears.iter().any(|ear| ear.is_3d) {
            self.ears.push(origin);
        }
        self.move_to_listeners();
    }

    /// Takes each side of a split screen, but no small inset, and no camera that draws over another.
    fn add_cameras(&mut self, views: impl Iterator<Item = (Rect, Ear)> + Clone) {
        let size = |area: Rect| area.size().element_product();
        let largest = views.clone().map(|(area, _)| size(area)).fold(0.0, f32::max);
        let large = views.filter(|(area, _)| size(*area) > 0.4 * largest);
        for (index, (area, ear)) in large.clone().enumerate() {
            if !large.clone().take(index).any(|(below, _)| below.contains(area.center())) {
                self.ears.push(ear);
            }
        }
    }

    fn move_to_listeners(&mut self) {
        let mut cameras = self.ears.len();
        for listener in &self.listeners {
            let (position, is_3d) = listener.split();
            let distance = |ear: &Ear| ear.position.distance_squared(position);
            let alike = self.ears[..cameras].iter().filter(|ear| ear.is_3d == is_3d);
            let nearest = alike.min_by(|a, b| distance(a).total_cmp(&distance(b))).copied();
            self.ears.extend(nearest.map(|camera| Ear { position, ..camera }));
        }
        while cameras > 0 {
            cameras -= 1;
            if self.listeners.iter().any(|it| it.split().1 == self.ears[cameras].is_3d) {
                self.ears.remove(cameras);
            }
        }
        self.listeners.clear();
    }

    /// A position with a NaN is silent.
    pub(super) fn hear(&self, position: Option<SoundPosition>, range: f32) -> Heard {
        let Some((point, is_3d)) = position.map(SoundPosition::split) else {
            return Heard { gain: 1.0, pan: 0.0 };
        };
        let heard = self.ears.iter().filter(|it| it.is_3d == is_3d).map(|it| it.hear(point, range));
        heard.fold(Heard { gain: 0.0, pan: 0.0 }, |a, b| if b.gain > a.gain { b } else { a })
    }
}
