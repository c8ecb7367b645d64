//! [`CameraTarget`], and the images that cameras draw into.

use mangle_assets::{Asset, Assets};
use mangle_core::Identity;
use mangle_core::prelude::*;

use super::Canvas;
use crate::base::Image;
use crate::d2::camera::Camera2d;
#[cfg(feature = "3d")]
use crate::d3::camera::Camera3d;

/// Makes the [`Camera2d`] or the `Camera3d` beside it draw into an image, and not onto the screen. A
/// sprite, a tileset, a shader or a 3D material shows the image by its name, like any other.
///
/// The image takes the place of the screen: at a zoom of 1, a unit of the 2D world is one of its pixels.
/// It is transparent where nothing is drawn, unless the camera has a background. A camera that sees
/// its own image sees the previous frame's.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Satellite(Transform2d, Camera2d, CameraTarget);
/// #[derive(Mangle)]
/// struct Minimap(Transform2d, Sprite, OnScreen);
///
/// let camera = Camera2d::default().with_zoom(0.1).with_background(Color::BLACK);
/// let satellite = Satellite(Transform2d::IDENTITY, camera, CameraTarget::new("map", 200, 120));
/// let sprite = Sprite::new("map").with_anchor(Anchor::TOP_RIGHT);
/// let minimap = Minimap(Transform2d::IDENTITY, sprite, OnScreen(Anchor::TOP_RIGHT));
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct CameraTarget {
    /// The image's name, which hides any file of that name for as long as the camera exists.
    pub image: Asset<Image>,
    /// The image's size in pixels. Each side is clamped, from 1 to 4096.
    pub size: UVec2,
}

impl CameraTarget {
    /// An image with this name and size.
    pub fn new(image: impl Into<Asset<Image>>, width: u32, height: u32) -> Self {
        Self { image: image.into(), size: uvec2(width, height) }
    }
}

/// The images that stand for cameras' pictures among the assets. Only their copies on the GPU are
/// drawn into.
#[derive(Default)]
pub(crate) struct TargetImages(Vec<TargetImage>);

struct TargetImage {
    image: Asset<Image>,
    size: UVec2,
    /// Whether a camera has named the image in this frame.
    is_claimed: bool,
}

impl TargetImages {
    /// Makes sure that the image exists. If cameras share an image, the first camera gives the size.
    fn claim(&mut self, target: &CameraTarget, assets: &Assets) {
        let index = self.0.iter().position(|it| it.image == target.image).unwrap_or_else(|| {
            let image = target.image.clone();
            self.0.push(TargetImage { image, size: UVec2::ZERO, is_claimed: false });
            self.0.len() - 1
        });
        let TargetImage { image, size, is_claimed } = &mut self.0[index];
        if !std::mem::replace(is_claimed, true) {
            let wanted = target.size.clamp(UVec2::ONE, UVec2::splat(4096));
            if std::mem::replace(size, wanted) != wanted || !assets.is_inserted(image) {
                // Opaque, so that picking finds a sprite that shows the image.
                assets.insert(image.clone(), Image::from_fn(size.x, size.y, |_, _| [0, 0, 0, 255]));
            }
        }
    }

    /// Unloads the images that no camera has claimed since the last call.
    pub(super) fn release_unclaimed(&mut self, assets: &Assets) {
        let unclaimed = self.0.extract_if(.., |it| !std::mem::take(&mut it.is_claimed));
        unclaimed.for_each(|it| assets.unload(&it.image));
    }
}

/// Includes hidden cameras, whose images keep their last pictures.
#[system(optional, stage = Render)]
pub(super) fn claim_targets<C: Identity<Value = C>>(
    target: &CameraTarget,
    _: &C,
    #[extra] canvas: &mut Canvas,
) {
    canvas.cameras.target_images.claim(target, &canvas.assets);
}

#[cfg(feature = "3d")]
#[system(optional, stage = Render)]
pub(super) fn warn_missing_camera<R: Schema>(
    _: &CameraTarget,
    _: Without<Camera2d>,
    _: Without<Camera3d>,
    #[extra] canvas: &mut Canvas,
    cx: Context<R>,
) {
    canvas.warnings.missing_field::<CameraTarget>(cx.shape().name(), "Camera2d` or `Camera3d");
}

#[cfg(not(feature = "3d"))]
#[system(optional, stage = Render)]
pub(super) fn warn_missing_camera<R: Schema>(
    _: &CameraTarget,
    _: Without<Camera2d>,
    #[extra] canvas: &mut Canvas,
    cx: Context<R>,
) {
    canvas.warnings.missing_field::<CameraTarget>(cx.shape().name(), "Camera2d");
}
