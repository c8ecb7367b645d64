//! How drawables add their quads to the canvas.

use std::any::TypeId;

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::Canvas;
use super::cameras::{LowResolution, View};
use super::draw_list::{Layer, NO_TYPE};
use super::quad::{Corners, Paint, Quad};
use super::quad_state::DrawState;
use crate::base::{Blend, Rect};
use crate::d2::drawables::{Draw, Flash, Hidden, Modifiers, OnScreen};
use crate::shaders::frame::Shading;

/// How many pixels an antialiased edge may extend past its quad.
const ANTIALIAS_MARGIN: f32 = 2.0;

impl Canvas {
    /// Like [`visible`](Self::visible), with one rectangle for each camera.
    pub(crate) fn visible_each(&self) -> impl Iterator<Item = Rect> {
        self.visible_in(self.draw_list.layer)
    }

    fn visible_in(&self, layer: Layer) -> impl Iterator<Item = Rect> {
        // Pixel art, and a camera's image, have a pixel for each unit.
        let is_coarse = self.viewport.is_pixel_art || !self.cameras.image_views().is_empty();
        let scale = self.viewport.pixels_per_unit();
        let margin = ANTIALIAS_MARGIN / if is_coarse { scale.min(1.0) } else { scale };
        let screen = (layer == Layer::Screen).then(|| View::identity(self.screen()));
        let cameras = self.cameras.all_views().copied().filter(move |_| screen.is_none());
        cameras.chain(screen).map(move |view| view.visible(margin))
    }

    /// The transform from the current layer to pixels, through the camera with the greatest zoom.
    pub(crate) fn to_pixels(&self) -> Affine2 {
        if self.draw_list.layer == Layer::Screen {
            return self.viewport.to_pixels();
        }
        let on_screen = self.cameras.views().iter().map(|view| match self.low_resolution(view) {
            Some(small) => small.to_pixels,
            None => self.viewport.to_pixels() * view.to_screen,
        });
        let in_images = self.cameras.image_views().iter().map(|(view, slot)| {
            Affine2::from_translation(slot.region.size() / 2.0) * view.to_screen
        });
        // Of equals the last is taken, and the screen's pixels matter most.
        let zoom = |to_pixels: &Affine2| to_pixels.matrix2.determinant().abs();
        let most = in_images.chain(on_screen).max_by(|a, b| zoom(a).total_cmp(&zoom(b)));
        most.unwrap_or(self.viewport.to_pixels())
    }

    pub(crate) fn has_free_camera(&self) -> bool {
        #[cfg(feature = "3d")]
        if self.frame_3d.free_camera.is_some() {
            return true;
        }
        self.cameras.free_camera.is_some()
    }

    /// The small picture that a view of the world is drawn on, if the game is pixel art.
    pub(crate) fn low_resolution(&self, view: &View) -> Option<LowResolution> {
        self.viewport.is_pixel_art.then(|| view.low_resolution())
    }

    pub(super) fn with_state(&mut self, state: DrawState, draw: impl FnOnce(&mut Self)) {
        let state = Some(state).filter(|state| *state != DrawState::default());
        let outer = std::mem::replace(&mut self.draw_list.state, state);
        draw(self);
        self.draw_list.state = outer;
    }

    /// Calls `draw`, whose quads have colours that were packed with `blend`.
    #[inline(always)]
    pub(crate) fn blended(&mut self, blend: Blend, draw: impl FnOnce(&mut Self)) {
        // One call of `draw`, so that its code isn't inlined twice.
        let changes_state = blend == Blend::Multiply && self.set_multiplying(true);
        draw(self);
        if changes_state {
            self.set_multiplying(false);
        }
    }

    /// Returns whether that is a change.
    #[cold]
    #[inline(never)]
    fn set_multiplying(&mut self, multiplies: bool) -> bool {
        let old = self.draw_list.state.unwrap_or_default();
        self.draw_list.state =
            Some(DrawState { multiplies, ..old }).filter(|it| *it != DrawState::default());
        old.multiplies != multiplies
    }

    /// Whether a placement's axes line up with the framebuffer's, through every camera.
    #[inline]
    pub(crate) fn is_axis_aligned(&self, at: &Placement2d) -> bool {
        let is_view_rotated = self.cameras.any_rotated && self.draw_list.layer == Layer::World;
        at.x_axis.y == 0.0 && at.y_axis.x == 0.0 && !is_view_rotated
    }

    /// Adds a quad to the current layer, unless the quad is culled, transparent or not finite.
    #[inline(always)]
    pub(crate) fn push(&mut self, corners: Corners, paint: Paint, depth: f32) {
        self.draw_list.push(Quad { corners, paint }, depth);
    }

    /// Adds a drawable's [single quad](Draw::single_quad), and returns whether there was one.
    #[inline(always)]
    pub(crate) fn push_single(&mut self, what: &impl Draw, at: &Placement2d) -> bool {
        let Some(quad) = what.single_quad(self, at) else { return false };
        self.draw_list.push(quad, at.depth);
        true
    }

    /// Whether a field is visible, given its owner and ancestors. The calling system's own filter
    /// handles a `Hidden` directly beside the field.
    #[inline(always)]
    pub(crate) fn is_visible(&self, row: AnyHandle, owner_hidden: Option<&Hidden>) -> bool {
        owner_hidden.is_none() && !self.visibility.get(row).is_hidden
    }

    /// Like `is_visible`, for a light or an occluder, which does nothing on the screen layer.
    pub(crate) fn is_in_world(
        &self,
        row: AnyHandle,
        owner_hidden: Option<&Hidden>,
        owner_on_screen: Option<&OnScreen>,
    ) -> bool {
        self.is_visible(row, owner_hidden)
            && owner_on_screen.is_none()
            && self.visibility.get(row).on_screen.is_none()
    }

    /// Whether a row's field, if it has no modifiers, needs nothing of
    /// [`draw_field`](Self::draw_field) but to have its quad added to the world.
    #[inline(always)]
    pub(crate) fn is_plain_field(&self, field_type: TypeId, row: AnyHandle) -> bool {
        self.draw_list.plain_type == field_type && !self.visibility.affects(row)
    }

    /// Draws a row's field, with the modifiers that are given or inherited. Fields of one type and
    /// depth are ordered by `AnyHandle::rank`.
    #[inline]
    pub(crate) fn draw_field(
        &mut self,
        field: &dyn Draw,
        field_type: TypeId,
        mut at: Placement2d,
        Modifiers { on_screen, flash, layers, clip, shader, is_unlit, normal_map }: Modifiers<'_>,
        row: AnyHandle,
    ) {
        let inherited = self.visibility.get(row);
        if inherited.is_hidden {
            return;
        }
        let Some(shading) = shader.map_or(Some(Shading::default()), |it| it.record(self).0) else {
            return;
        };
        let normal_map = normal_map
            .and_then(|it| (self.lighting.find_normal_map?)(self, field.image()?, it))
            .unwrap_or(0);
        let (mut layer, mut shift) = (Layer::World, Vec2::ZERO);
        if let Some(OnScreen(anchor)) = on_screen.or(inherited.on_screen.as_ref()) {
            (layer, shift) = (Layer::Screen, anchor.0 * self.size());
            at.position += shift;
        }
        let state = DrawState {
            flash: flash.map(Flash::pack).or(inherited.flash).unwrap_or(0),
            layers: layers
                .copied()
                .or(inherited.layers)
                .filter(|_| layer == Layer::World)
                .unwrap_or_default(),
            clip: clip.or(self.visibility.clip(&inherited)).map(|clip| clip.to_square(shift)),
            multiplies: false,
            is_unlit: is_unlit || inherited.is_unlit,
            normal_map,
            shading,
        };
        self.draw_list.begin_field(field_type, layer, row);
        self.draw_list.plain_type = if self.picking.is_enabled { NO_TYPE } else { field_type };
        self.with_state(state, |canvas| {
            let Self { picking, draw_list, .. } = canvas;
            let paused = picking.is_enabled.then(|| picking.begin_field(draw_list));
            field.draw(canvas, at);
            if let Some(paused) = paused {
                canvas.picking.end_field(&mut canvas.draw_list, paused, at, row);
            }
        });
        self.draw_list.end_field();
    }

    /// Culls the layer's later quads to the area in view. For the screen layer, this undoes
    /// `set_screen_visible(false)` for the rest of the frame.
    pub(crate) fn cull_to_visible(&mut self, layer: Layer) {
        let visible = self.visible_in(layer).reduce(Rect::union).unwrap_or_default();
        self.draw_list.cull_to(layer, visible);
    }

    /// Ends the frame's 2D drawing: sorts the quads, and lets picking use this frame.
    pub(crate) fn sort(&mut self) {
        self.draw_list.sort();
        self.picking.finish();
    }
}
