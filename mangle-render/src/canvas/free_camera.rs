//! Looking at the world otherwise than the game does.

use mangle_transform::Placement2d;

use super::Canvas;
use crate::d2::camera::Camera2d;

impl Canvas {
    /// Shows the world through this camera alone, in place of the game's, from the next `Render` on.
    /// No row is touched, and the game need have no camera. `None` gives the view back.
    ///
    /// ```
    /// use mangle_core::prelude::*;
    /// use mangle_render::prelude::*;
    ///
    /// # #[derive(Schema)] #[mangle(plugins(RenderPlugin))] struct Game;
    /// # let mut registry = Registry::<Game>::default();
    /// let photo_mode = (Camera2d::default().with_zoom(2.0), vec2(500.0, 0.0).into());
    /// let canvas = registry.extra_of_mut::<Canvas>().unwrap();
    /// canvas.set_free_camera(Some(photo_mode));
    /// canvas.set_screen_visible(false);
    /// registry.process(0.0)?;
    /// let canvas = registry.extra_of::<Canvas>().unwrap();
    /// assert_eq!(canvas.world_to_screen(vec2(510.0, 0.0)), vec2(20.0, 0.0));
    /// # Ok::<(), mangle_core::Error>(())
    /// ```
    pub fn set_free_camera(&mut self, camera: Option<(Camera2d, Placement2d)>) {
        self.free_camera = camera;
    }

    /// Like [`set_free_camera`](Self::set_free_camera), in place of the game's 3D cameras. An
    /// [`OrbitCamera`](crate::OrbitCamera) ignores the mouse meanwhile.
    #[cfg(feature = "3d")]
    pub fn set_free_camera_3d(
        &mut self,
        camera: Option<(crate::d3::camera::Camera3d, mangle_transform::Placement3d)>,
    ) {
        self.space.free_camera = camera;
    }

    /// Shows or leaves out all that the game draws on the screen layer, from the next frame on. The
    /// [`Overlay`](crate::Overlay) still shows.
    pub fn set_screen_visible(&mut self, visible: bool) {
        self.is_screen_hidden = !visible;
    }
}
