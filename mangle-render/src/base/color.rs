//! sRGB colours and blend modes.

use mangle_core::prelude::*;

use super::intrinsics::round_to_bytes;

/// An sRGB colour with straight (not premultiplied) alpha. Drawing clamps each channel to `0..=1`.
///
/// A scene writes `"#ff8000"`, `"#ff800080"`, or three or four numbers: `(1, 0.5, 0)`.
///
/// ```
/// use mangle_render::Color;
///
/// assert_eq!(Color::hex(0xff0000).with_alpha(0.5), Color::rgba(1.0, 0.0, 0.0, 0.5));
/// assert_eq!(Color::BLACK.mix(Color::WHITE, 0.25), Color::rgba(0.25, 0.25, 0.25, 1.0));
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity: 0 is invisible and 1 hides what is behind.
    pub a: f32,
}

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Pure red.
    pub const RED: Self = Self::hex(0xff0000);
    /// Pure green.
    pub const GREEN: Self = Self::hex(0x00ff00);
    /// Pure blue.
    pub const BLUE: Self = Self::hex(0x0000ff);
    /// Pure yellow.
    pub const YELLOW: Self = Self::hex(0xffff00);
    /// Halfway between black and white.
    pub const GRAY: Self = Self::hex(0x808080);
    /// Invisible.
    pub const TRANSPARENT: Self = Self::BLACK.with_alpha(0.0);

    /// An opaque colour from red, green and blue.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self::rgba(r, g, b, 1.0)
    }

    /// A colour from red, green, blue and alpha.
    pub const fn rgba(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from `0xRRGGBB`. Higher bits are ignored.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgba(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, 1.0)
    }

    /// The same colour with another opacity.
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// Interpolates each channel: `self` at an `amount` of 0, and `other` at 1.
    #[must_use]
    pub fn mix(self, other: Self, amount: f32) -> Self {
        let mixed = self.to_vec4().lerp(other.to_vec4(), amount);
        Self::rgba(mixed.x, mixed.y, mixed.z, mixed.w)
    }

    /// Packs the colour as premultiplied bytes, red lowest. Additive colours get an alpha of zero,
    /// so that both blend modes can share one draw call.
    #[inline]
    pub(crate) fn pack(self, blend: Blend) -> u32 {
        let color = self.to_vec4().max(Vec4::ZERO).min(Vec4::ONE);
        let packed = round_to_bytes(color.with_w(1.0) * (color.wwww() * 255.0));
        match blend {
            Blend::Alpha | Blend::Multiply => packed,
            Blend::Additive => packed & 0xff_ffff,
        }
    }

    /// Converts to linear RGB with straight alpha. Each channel is clamped, and NaN becomes zero.
    #[cfg(feature = "3d")]
    #[inline]
    pub(crate) fn to_linear(self) -> Vec4 {
        /// A polynomial for `x.powf(0.8)` from 0.3 to 1, with a relative error of 3e-5. Three
        /// `powf` calls would cost more than the rest of drawing a mesh.
        const TERMS: [f32; 6] = [0.087_975, -0.372_494, 0.678_427, -0.753_602, 1.322_429, 0.037_27];
        let channels = Vec4::select(self.to_vec4().cmpgt(Vec4::ZERO), self.to_vec4(), Vec4::ZERO);
        let channels = channels.min(Vec4::ONE);
        let base = (channels + 0.055) * (1.0 / 1.055);
        let root = base.map(f32::sqrt);
        let curve = base * base * TERMS.into_iter().fold(Vec4::ZERO, |sum, term| sum * root + term);
        let is_dark = channels.cmple(Vec4::splat(0.04045));
        Vec4::select(is_dark, channels * (1.0 / 12.92), curve.min(Vec4::ONE)).with_w(channels.w)
    }

    pub(crate) fn from_vec4(channels: Vec4) -> Self {
        Self::rgba(channels.x, channels.y, channels.z, channels.w)
    }

    #[inline]
    pub(crate) fn to_vec4(self) -> Vec4 {
        Vec4::new(self.r, self.g, self.b, self.a)
    }
}

/// White, which as a tint changes nothing.
impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

/// Tints one colour with another, channel by channel.
impl std::ops::Mul for Color {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::rgba(self.r * other.r, self.g * other.g, self.b * other.b, self.a * other.a)
    }
}

/// How a colour is combined with the colour behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Blend {
    /// Alpha blending: the more opaque the colour, the more it hides.
    #[default]
    Alpha,
    /// The colour is added to the background, as for a flame or a glow.
    Additive,
    /// The background is multiplied by the colour, as for a shadow or a stain. Each run of such
    /// quads takes a draw call.
    Multiply,
}

#[cfg(all(test, feature = "3d"))]
mod tests {
    use super::Color;

    #[test]
    fn light_follows_the_srgb_curve_and_white_is_exact() {
        for channel in (0..=1000).map(|step| step as f32 / 1000.0) {
            let exact = if channel <= 0.04045 {
                channel / 12.92
            } else {
                ((channel + 0.055) / 1.055).powf(2.4)
            };
            let found = Color::rgba(0.0, channel, 0.0, channel).to_linear();
            assert!((found.y - exact).abs() <= exact * 3e-5 && found.w == channel, "{channel}");
        }
        assert_eq!(
            Color::rgba(1.0, 9.0, f32::NAN, -1.0).to_linear().to_array(),
            [1.0, 1.0, 0.0, 0.0]
        );
    }
}
