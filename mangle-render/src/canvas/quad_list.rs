//! One layer's quads, culled as they are added and then sorted back to front.

use bytemuck::Zeroable;
use mangle_core::prelude::*;

use super::draw_order::{DrawOrder, Group, Keys, SortKey};
use super::quad::{Corners, Paint, Quad, ShaderFeatures};
use super::radix_sort::Keyed;
use crate::base::{Rect, prefetch, prefetch_ahead};

/// Quads and their sort keys. The buffers are reused, so most frames allocate nothing.
#[derive(Default)]
pub(crate) struct QuadList {
    /// How many of `quads` and `keys` are this frame's. The rest are room for more.
    len: usize,
    /// In the order of insertion.
    quads: Vec<Quad>,
    keys: Vec<SortKey>,
    groups: Vec<Group>,
    /// The high half of the tiebreaks in the last of `groups`.
    open_group: OpenGroup,
    /// The union of the bits of the quads' styles.
    styles: u32,
    visible: Bounds,
    order: DrawOrder,
    /// The value of `len` at the last sort.
    sorted_len: usize,
    /// Whether the last sort found `quads` out of order, and copied them to `reordered`.
    is_reordered: bool,
    reordered: Vec<Quad>,
}

/// By default, a value that no tiebreak has.
struct OpenGroup(u32);

impl Default for OpenGroup {
    fn default() -> Self {
        Self(u32::MAX)
    }
}

/// The culling bounds' min and max, each as `[x, y, x, y]`. Unbounded by default.
struct Bounds(Vec4, Vec4);

impl Default for Bounds {
    fn default() -> Self {
        Self(Vec4::NEG_INFINITY, Vec4::INFINITY)
    }
}

/// The state to go back to after [`QuadList::pause_culling`].
pub(super) struct PausedCulling {
    start: usize,
    visible: Bounds,
}

#[inline(always)]
pub(super) fn high_half(tiebreak: u64) -> u32 {
    (tiebreak >> u32::BITS) as u32
}

impl QuadList {
    pub(super) fn clear(&mut self) {
        self.groups.clear();
        (self.len, self.sorted_len) = (0, 0);
        (self.open_group, self.styles, self.visible) = Default::default();
    }

    /// Until the list is cleared, quads outside `visible` are skipped.
    pub(super) fn cull_to(&mut self, visible: Rect) {
        self.visible = Bounds(visible.min.xyxy(), visible.max.xyxy());
    }

    #[inline(always)]
    pub(super) fn is_in_view(&self, corners: &Corners) -> bool {
        corners.overlap(self.visible.0, self.visible.1)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, quad: Quad, depth: f32, tiebreak: u64) {
        let (key, high) = (SortKey { depth, low_tiebreak: tiebreak as u32 }, high_half(tiebreak));
        if !self.try_push(&quad, key, high) {
            self.make_room_and_push(quad.corners, quad.paint, key, high);
        }
    }

    /// Adds or culls a quad. Returns false, having done nothing, if the quad needs a new group or
    /// larger buffers.
    #[inline(always)]
    pub(super) fn try_push(&mut self, quad: &Quad, key: SortKey, high_tiebreak: u32) -> bool {
        if quad.paint.is_invisible() || !self.is_in_view(&quad.corners) {
            return true;
        }
        let len = self.len;
        if self.open_group.0 == high_tiebreak
            && let Some(free) = self.quads.get_mut(len)
            && let Some(free_key) = self.keys.get_mut(len)
        {
            prefetch_ahead(free);
            (*free, *free_key) = (*quad, key);
            self.styles |= quad.paint.style();
            self.len = len + 1;
            return true;
        }
        false
    }

    /// The corners of the area outside which quads are culled.
    pub(super) fn visible(&self) -> [Vec2; 2] {
        [self.visible.0.xy(), self.visible.1.xy()]
    }

    /// Adds those of four quads that aren't transparent, and culls none. Returns false, having done
    /// nothing, if they need a new group or larger buffers.
    #[inline(always)]
    pub(super) fn try_push_four(&mut self, quads: &[Quad; 4], depth: f32, tiebreak: u64) -> bool {
        let len = self.len;
        if self.open_group.0 == high_half(tiebreak)
            && let Some(free) = self.quads.get_mut(len..).and_then(<[_]>::first_chunk_mut::<4>)
            && let Some(free_keys) = self.keys.get_mut(len..).and_then(<[_]>::first_chunk_mut::<4>)
        {
            // As whole words, the keys take one store and not eight.
            let key: u64 = bytemuck::cast(SortKey { depth, low_tiebreak: tiebreak as u32 });
            *free_keys = bytemuck::cast([key; 4]);
            prefetch_ahead(&free_keys[0]);
            let (mut count, mut styles) = (0, 0);
            for quad in quads {
                prefetch_ahead(&free[count]);
                free[count] = *quad;
                count += usize::from(!quad.paint.is_invisible());
                styles |= quad.paint.style();
            }
            (self.len, self.styles) = (len + count, self.styles | styles);
            return true;
        }
        false
    }

    #[cold]
    #[inline(never)]
    fn make_room_and_push(
        &mut self,
        corners: Corners,
        paint: Paint,
        key: SortKey,
        high_tiebreak: u32,
    ) {
        /// `Vec` doubles its capacity. Filling only a little at a time leaves the rest untouched.
        const STEP: usize = 256;
        let start = self.len;
        if start == self.quads.len() {
            self.quads.resize(start + STEP, Quad::zeroed());
            self.keys.resize(start + STEP, SortKey::default());
        }
        if std::mem::replace(&mut self.open_group.0, high_tiebreak) != high_tiebreak {
            self.groups.push(Group { start, high_tiebreak });
        }
        self.try_push(&Quad { corners, paint }, key, high_tiebreak);
    }

    /// Keeps quads that are out of view, until [`resume_culling`](Self::resume_culling). All quads
    /// pushed in between must have the same tiebreak.
    pub(super) fn pause_culling(&mut self) -> PausedCulling {
        PausedCulling { start: self.len, visible: std::mem::take(&mut self.visible) }
    }

    pub(super) fn pushed_since(&self, paused: &PausedCulling) -> &[Quad] {
        &self.quads[paused.start..self.len]
    }

    /// Culls the quads pushed since the pause, and calls `keep` with each other quad and its depth.
    pub(super) fn resume_culling(
        &mut self,
        paused: PausedCulling,
        mut keep: impl FnMut(Quad, f32),
    ) {
        self.visible = paused.visible;
        for index in paused.start..std::mem::replace(&mut self.len, paused.start) {
            let (quad, key) = (self.quads[index], self.keys[index]);
            if self.is_in_view(&quad.corners) {
                (self.quads[self.len], self.keys[self.len]) = (quad, key);
                self.len += 1;
                keep(quad, key.depth);
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The quads as of the last sort, from back to front.
    pub(crate) fn sorted(&self) -> &[Quad] {
        let quads = if self.is_reordered { &self.reordered } else { &self.quads };
        &quads[..self.sorted_len]
    }

    pub(crate) fn features(&self) -> ShaderFeatures {
        ShaderFeatures::of_style(self.styles)
    }

    /// Sorts the quads by depth, then by tiebreak, and then by the order of insertion.
    pub(super) fn sort(&mut self) {
        if std::mem::replace(&mut self.sorted_len, self.len) == self.len {
            return;
        }
        let keys = Keys { keys: &self.keys[..self.len], groups: &self.groups };
        let order = self.order.of(keys);
        self.is_reordered = order.is_some();
        if let Some(order) = order {
            self.reordered.resize(self.reordered.len().max(self.len), Quad::zeroed());
            gather(&self.quads, order, &mut self.reordered);
        }
    }
}

/// Copies quads in the given order. The reads are scattered, so each is started well before its use.
fn gather(quads: &[Quad], order: &[Keyed], target: &mut [Quad]) {
    const AHEAD: usize = 64;
    for (place, (item, free)) in order.iter().zip(target).enumerate() {
        if let Some(later) = order.get(place + AHEAD) {
            let source = quads.as_ptr().wrapping_add(later.index()).cast::<u8>();
            prefetch(source);
            prefetch(source.wrapping_add(size_of::<Quad>() - 1));
        }
        prefetch(std::ptr::from_ref(free).wrapping_add(2 * AHEAD).cast());
        *free = quads[item.index()];
    }
}
