//! Places new rows' parts, and rows whose ancestors have changed, without waiting for the next look.

use mangle_core::Relinked;
use mangle_core::prelude::*;

use crate::frames::{Frame, Frames, Origin, Rows};
use crate::{PlacedRows, Transform};

#[system(optional)]
pub(crate) fn place_new_parts<T: Transform>(
    #[event] _: &Added,
    transform: &mut T,
    #[owner] owner: &T,
) {
    transform.set_owner(owner.world());
}

#[system]
pub(crate) fn place_relinked_rows<T: Transform, R: Schema>(
    #[event] relinked: &Relinked,
    mut world: World<R>,
) {
    PlacedRows::<T>::lend(&mut world, |world, placed| {
        let frames = placed.frames.get_mut();
        frames.check_cache(world);
        resolve_origins(frames, world);
        frames.bare.clear();
        frames.bare_moves.clear();
        std::mem::swap(&mut frames.bare_moves, &mut frames.part_moves);
        frames.passed_over.clear();
        std::mem::swap(&mut frames.passed_over, &mut frames.unmoved);
        // Fields are rewritten last, since the frames go by the old ones.
        let mut rewrites = Vec::new();
        for &row in relinked.rows() {
            let frames = placed.frames.get_mut();
            let frame = frames.around(world, row);
            if frames.passed_over.get(row).is_some_and(|&parent| parent != world.parent(row)) {
                frames.passed_over.remove(row);
            }
            match world.own_mut::<T>(row) {
                Some(_) if frame.keep.is_some() => rewrites.push((row, frame)),
                Some(_) if frames.passed_over.get(row).is_some() => {}
                Some(own) => frame.place(own),
                None if frame.above.is_none() && frame.keep.is_none() => {}
                None => _ = frames.bare.insert(row, frame),
            }
            if frame.above.is_some() {
                placed.insert(row);
            }
        }
        #[cfg(feature = "scene")]
        placed.frames.get_mut().rewritten.clear();
        for (row, frame) in rewrites {
            let Some(own) = world.own_mut::<T>(row) else { continue };
            #[cfg(feature = "scene")]
            let saved = *own;
            frame.place(own);
            #[cfg(feature = "scene")]
            crate::anchors::note_rewrite(placed, row, [saved, *own]);
        }
        placed.frames.get_mut().keeps.clear();
        placed.forget_anchors();
    });
}

/// Finds the former parents that were waiting for the flush when their children left them.
fn resolve_origins<T: Transform>(frames: &mut Frames<T>, rows: &impl Rows) {
    for row in std::mem::take(&mut frames.unresolved) {
        let Some(&(mut keep)) = frames.keeps.get(row) else { continue };
        frames.keeps.remove(row);
        frames.note_change(rows, row);
        if let Origin::Under(parent) = keep.from
            && rows.has(parent)
        {
            keep.from = frames.below(rows, Some(parent)).origin();
            frames.keeps.insert(row, keep);
            frames.note_change(rows, row);
        }
    }
}

#[system(optional)]
pub(crate) fn place_relinked_parts<T: Transform>(
    #[event] _: &Relinked,
    transform: &mut T,
    #[owner] owner: Option<&T>,
    _: Part,
    row: AnyHandle,
    #[extra] placed: &mut PlacedRows<T>,
) {
    let frames = placed.frames.get_mut();
    if let Some(owner) = owner {
        if frames.passed_over.get(row).is_none() || frames.bare.get(row).is_some() {
            transform.set_owner(owner.world());
        }
        return;
    }
    frames.bare_moves.get(row).into_iter().flatten().for_each(|frame| frame.place(transform));
    frames.bare.get(row).unwrap_or(&Frame::WORLD).place(transform);
}
