//! [`Layers`], which choose what each camera sees.

use mangle_core::prelude::*;

/// A set of the layers 0 to 31. A [`Camera2d`](crate::Camera2d) or a `Camera3d` shows what shares a
/// layer with it.
///
/// As a field, this puts the struct, its parts and a row's descendants on those layers. Everything
/// else, and every camera by default, is on layer 0. The screen is not seen through a camera, so
/// layers don't affect it.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// const MAP: Layers = Layers::only(1);
///
/// #[derive(Mangle)]
/// struct Marker(Transform2d, Circle, Layers);
///
/// let marker = Marker(Transform2d::IDENTITY, Circle::new(40.0, Color::RED), MAP);
/// let map_camera = Camera2d::default().with_zoom(0.1).with_layers(MAP.with(0));
/// assert!(map_camera.layers.contains(1) && !Camera2d::default().layers.contains(1));
/// ```
#[derive(Mangle, Clone, Copy, PartialEq, Eq, Hash)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(into = "Vec<u32>", try_from = "Vec<u32>"))]
pub struct Layers(u32);

impl Layers {
    /// No layer.
    pub const NONE: Self = Self(0);
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);

    /// One layer.
    ///
    /// # Panics
    ///
    /// If `layer` is over 31, as do [`with`](Self::with) and [`without`](Self::without).
    pub const fn only(layer: u32) -> Self {
        assert!(layer < u32::BITS, "layers are numbered from 0 to 31");
        Self(1 << layer)
    }

    /// These layers and one more.
    #[must_use]
    pub const fn with(self, layer: u32) -> Self {
        Self(self.0 | Self::only(layer).0)
    }

    /// These layers but one.
    #[must_use]
    pub const fn without(self, layer: u32) -> Self {
        Self(self.0 & !Self::only(layer).0)
    }

    /// Whether the set has a layer.
    pub const fn contains(self, layer: u32) -> bool {
        layer < u32::BITS && self.0 >> layer & 1 == 1
    }

    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn iter(self) -> impl Iterator<Item = u32> {
        (0..u32::BITS).filter(move |&layer| self.contains(layer))
    }
}

/// Layer 0.
impl Default for Layers {
    fn default() -> Self {
        Self::only(0)
    }
}

impl std::fmt::Debug for Layers {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}

/// The layers' numbers, as scenes and saves list them.
impl From<Layers> for Vec<u32> {
    fn from(layers: Layers) -> Self {
        layers.iter().collect()
    }
}

/// Fails if a number is over 31.
impl TryFrom<Vec<u32>> for Layers {
    type Error = mangle_core::BoxError;

    fn try_from(numbers: Vec<u32>) -> Result<Self, Self::Error> {
        numbers.into_iter().try_fold(Self::NONE, |layers, layer| match layer {
            0..u32::BITS => Ok(layers.with(layer)),
            _ => Err(format!("there is no layer {layer}: they are numbered from 0 to 31").into()),
        })
    }
}
