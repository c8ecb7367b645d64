//! Which rows are at a place in the viewport.

use egui::{Pos2, Rect};
use mangle_core::Field;
use mangle_core::prelude::*;
use mangle_render::{Canvas, Tilemap};
#[cfg(feature = "3d")]
use mangle_render::{Pick, Ray3d, Terrain, Water};

use super::lens::Lens;
use super::markers::{self, Marker};
use super::motion::Pose;
use crate::plugin::EditedScene;
use crate::{Editor, Mode, Origin};

/// The nearest first.
pub(super) fn rows_at(
    editor: &Editor,
    lens: &Lens,
    at: Pos2,
    markers: &[Marker],
) -> Vec<AnyHandle> {
    let marked = markers.iter().filter(|marker| marker.at.distance(at) <= markers::RADIUS + 1.0);
    let mut rows: Vec<_> = marked.map(|marker| marker.row).collect();
    rows.extend(editor.extra::<Canvas>().rows_at(lens.to_screen(at)));
    #[cfg(feature = "3d")]
    rows.extend(pick(editor, lens, at).and_then(|pick| pick.row));
    rows.into_iter().filter_map(|row| selectable(editor, row)).collect()
}

/// While a scene is edited, what the game has made around it stays out of the way. A game with no
/// scene has nothing else.
fn selectable(editor: &Editor, row: AnyHandle) -> Option<AnyHandle> {
    let is_stand_in = |holder| editor.shape_of(holder).is_some_and(|it| it.is::<EditedScene>());
    if editor.mode() != Mode::Editing
        || editor.objects().is_empty() && editor.holder().is_none_or(is_stand_in)
    {
        return Some(row);
    }
    [row]
        .into_iter()
        .chain(editor.registry().ancestors(row))
        .find(|&it| editor.origin(it) != Origin::Game)
}

/// The objects whose origins lie in a rectangle.
pub(super) fn rows_in(editor: &mut Editor, lens: &Lens, rect: Rect) -> Vec<AnyHandle> {
    let objects = editor.objects().to_vec();
    let poses = Pose::of_each(editor, !lens.is_flat, &objects);
    let inside = poses
        .into_iter()
        .filter(|(_, pose)| lens.project(pose.position()).is_some_and(|at| rect.contains(at)));
    inside
        .map(|(row, _)| row)
        .filter(|&row| editor.outermost(row) == row && !is_ground(editor, row))
        .collect()
}

/// Where a thing that is dropped at a place would stand.
pub(super) fn surface_at(editor: &Editor, lens: &Lens, at: Pos2) -> Option<Vec3> {
    #[cfg(feature = "3d")]
    if let Some(pick) = pick(editor, lens, at) {
        return Some(pick.point);
    }
    _ = editor;
    lens.on_plane(at, Vec3::ZERO, if lens.is_flat { Vec3::Z } else { Vec3::Y })
}

#[cfg(feature = "3d")]
fn pick(editor: &Editor, lens: &Lens, at: Pos2) -> Option<Pick> {
    let (origin, direction) = Some(lens.ray(at)).filter(|_| !lens.is_flat)?;
    editor.extra::<Canvas>().pick(Ray3d::new(origin, direction))
}

pub(super) fn is_ground(editor: &Editor, row: AnyHandle) -> bool {
    let is_wide = |field: &Field| {
        #[cfg(feature = "3d")]
        if field.is::<Terrain>() || field.is::<Water>() {
            return true;
        }
        field.is::<Tilemap>()
    };
    editor.shape_of(row).is_some_and(|shape| shape.fields().iter().any(is_wide))
}

pub(super) fn is_on_screen(editor: &Editor, row: AnyHandle) -> bool {
    editor.extra::<Canvas>().footprints().find(|it| it.row == row).is_some_and(|it| it.is_on_screen)
}
