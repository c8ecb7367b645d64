//! The frame's 2D quads: a list for each layer, and the layer and order of the next quad.

use std::any::TypeId;

use mangle_core::prelude::*;

use super::draw_order::SortKey;
use super::quad::{Corners, Paint, Quad};
use super::quad_list::{QuadList, high_half};
use super::quad_state::{DrawState, QuadStates, TriangleCorners};
use crate::base::Rect;

/// One more than the greatest `AnyHandle::rank`.
const RANKS: u64 = 1 << 43;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layer {
    #[default]
    World,
    Screen,
}

pub(crate) struct DrawList {
    /// Indexed by [`Layer`].
    layers: [QuadList; 2],
    /// The layer that the next quad is added to.
    pub(super) layer: Layer,
    /// Orders the next quad among the quads of equal depth.
    pub(super) tiebreak: u64,
    /// The type of the last field drawn, and its base tiebreak, to which each row's rank is added.
    /// Each new type gets a base above all earlier tiebreaks, so types stack in drawing order.
    field_type: (TypeId, u64),
    /// The type whose fields may use `try_push_field`: that of the last field, unless picking is on.
    pub(super) plain_type: TypeId,
    pub(super) is_screen_hidden: bool,
    /// The state of the next quad, unless that is the default.
    pub(super) state: Option<DrawState>,
    pub(crate) states: QuadStates,
}

pub(super) const NO_TYPE: TypeId = TypeId::of::<()>();

impl Default for DrawList {
    fn default() -> Self {
        let (layers, layer) = Default::default();
        Self {
            layers,
            layer,
            tiebreak: 0,
            field_type: (NO_TYPE, 0),
            plain_type: NO_TYPE,
            is_screen_hidden: false,
            state: None,
            states: QuadStates::default(),
        }
    }
}

impl DrawList {
    pub(crate) fn list(&self, layer: Layer) -> &QuadList {
        &self.layers[layer as usize]
    }

    /// Whether the next quad has a material.
    #[inline]
    pub(crate) fn is_shaded(&self) -> bool {
        self.state.is_some_and(|state| state.shading.kind != 0)
    }

    #[inline(always)]
    pub(super) fn current_list(&mut self) -> &mut QuadList {
        &mut self.layers[self.layer as usize]
    }

    #[inline(always)]
    pub(super) fn push(&mut self, quad: Quad, depth: f32) {
        match self.state {
            None => self.layers[self.layer as usize].push(quad, depth, self.tiebreak),
            Some(_) => self.push_with_state(quad, depth),
        }
    }

    #[inline(never)]
    fn push_with_state(&mut self, Quad { corners, paint }: Quad, depth: f32) {
        let list = &mut self.layers[self.layer as usize];
        if let Some(state) =
            self.state.as_ref().filter(|_| !paint.is_invisible() && list.is_in_view(&corners))
        {
            let paint = paint.with_state(|color| self.states.add(state, color));
            list.push(Quad { corners, paint }, depth, self.tiebreak);
        }
    }

    /// Adds a triangle, as a quad whose last two corners are one. The paint's colour is ignored.
    pub(crate) fn push_triangle(
        &mut self,
        [a, b, c]: [Vec2; 3],
        paint: Paint,
        own: TriangleCorners,
        depth: f32,
    ) {
        let (list, corners) =
            (&mut self.layers[self.layer as usize], Corners([a, b, c, c].map(Vec2::into)));
        if !own.are_invisible() && (a + b + c).is_finite() && list.is_in_view(&corners) {
            let state = self.state.unwrap_or_default();
            let paint = paint.with_state(|_| self.states.add_triangle(&state, own));
            list.push(Quad { corners, paint }, depth, self.tiebreak);
        }
    }

    /// The corners of the area outside which the next quad is culled.
    pub(crate) fn visible(&self) -> [Vec2; 2] {
        self.list(self.layer).visible()
    }

    /// Like `push` for each of four quads, and faster if the caller knows that all `are_visible`.
    #[inline(always)]
    pub(crate) fn push_four(&mut self, quads: [Quad; 4], depth: f32, are_visible: bool) {
        if !are_visible
            || self.state.is_some()
            || !self.layers[self.layer as usize].try_push_four(&quads, depth, self.tiebreak)
        {
            std::hint::cold_path();
            let [a, b, c, d] = quads;
            self.push(a, depth);
            self.push(b, depth);
            self.push(c, depth);
            self.push(d, depth);
        }
    }

    /// Adds the quad of a row's field to the world, as `begin_field`, `push` and `end_field` would.
    /// The field must be of `plain_type`. See [`QuadList::try_push`] for the result.
    #[inline(always)]
    pub(crate) fn try_push_field(&mut self, quad: &Quad, depth: f32, row: AnyHandle) -> bool {
        // The base's low half is zero, so adding the rank carries nothing.
        let high = high_half(self.field_type.1) + high_half(row.rank());
        let key = SortKey { depth, low_tiebreak: row.rank() as u32 };
        self.layers[Layer::World as usize].try_push(quad, key, high)
    }

    /// Prepares to draw a row's field. At equal depth, fields of one type are ordered by
    /// their rows' ranks, which don't change when another row is dropped.
    #[inline(always)]
    pub(super) fn begin_field(&mut self, field_type: TypeId, layer: Layer, row: AnyHandle) {
        if self.field_type.0 != field_type {
            self.field_type = (field_type, (self.tiebreak + RANKS).min(1 << 63));
        }
        (self.layer, self.tiebreak) = (layer, self.field_type.1 + row.rank());
    }

    /// Returns to the world layer, with a tiebreak above every field drawn so far.
    #[inline(always)]
    pub(super) fn end_field(&mut self) {
        (self.layer, self.tiebreak) = (Layer::World, self.field_type.1 + RANKS);
    }

    /// For the rest of the frame, skips the layer's quads that lie outside `bounds`.
    pub(super) fn cull_to(&mut self, layer: Layer, bounds: Rect) {
        self.layers[layer as usize].cull_to(bounds);
    }

    pub(super) fn cull_screen_if_hidden(&mut self) {
        if self.is_screen_hidden {
            self.cull_to(Layer::Screen, Rect::new(Vec2::MAX, Vec2::MIN));
        }
    }

    pub(super) fn begin_frame(&mut self) {
        self.layers.iter_mut().for_each(QuadList::clear);
        self.cull_screen_if_hidden();
        (self.layer, self.tiebreak, self.field_type) = (Layer::World, 0, (NO_TYPE, 0));
        (self.plain_type, self.state) = (NO_TYPE, None);
        self.states.clear();
    }

    pub(super) fn sort(&mut self) {
        self.layers.iter_mut().for_each(QuadList::sort);
    }
}
