//! The lines over the world: the grid, colliders, and the boxes around the selection.

use std::collections::HashSet;

use egui::{Color32, Painter, Shape, Stroke};
use mangle_core::prelude::*;
use mangle_render::Canvas;

use super::lens::Lens;
use super::toolbar::Options;
use crate::Editor;

pub(super) const SELECTED: Color32 = Color32::from_rgb(0xff, 0xa7, 0x3c);

/// More boxes or colliders than this hide the world, and take long.
const MOST: usize = 1000;

pub(super) fn paint(painter: &Painter, editor: &mut Editor, lens: &Lens, options: &Options) {
    if options.shows_grid[usize::from(!lens.is_flat)] {
        grid(painter, lens, options.steps(lens).distance);
    }
    #[cfg(any(feature = "physics-2d", feature = "physics-3d"))]
    if options.shows_colliders {
        colliders(painter, editor, lens);
    }
    let selection = &editor.selection()[editor.selection().len().saturating_sub(MOST)..];
    outline(
        painter,
        editor,
        lens,
        &descendants(editor, selection),
        Stroke::new(1.0, SELECTED.gamma_multiply(0.5)),
    );
    outline(painter, editor, lens, selection, Stroke::new(2.0, SELECTED));
}

/// Those of some rows, up to a limit. A whole scene's would be all that there is.
pub(super) fn descendants(editor: &Editor, rows: &[AnyHandle]) -> Vec<AnyHandle> {
    let parents = rows.iter().filter(|&&row| editor.holder() != Some(row));
    parents.flat_map(|&row| editor.registry().descendants(row)).take(MOST).collect()
}

fn outline(painter: &Painter, editor: &Editor, lens: &Lens, rows: &[AnyHandle], stroke: Stroke) {
    for (is_on_screen, corners) in boxes(editor, !lens.is_flat, rows).into_iter().take(MOST) {
        if is_on_screen {
            painter.add(Shape::closed_line(
                corners.iter().map(|it| lens.place_of_screen(it.truncate())).collect(),
                stroke,
            ));
            continue;
        }
        corners.chunks(4).for_each(|face| lens.ring(painter, face, stroke));
        corners
            .iter()
            .zip(&corners[4..])
            .for_each(|(&from, &to)| lens.line(painter, from, to, stroke));
    }
}

/// What some rows drew: for each box, whether it is on the screen, and one or two rings of corners.
pub(super) fn boxes(editor: &Editor, is_3d: bool, rows: &[AnyHandle]) -> Vec<(bool, Vec<Vec3>)> {
    let (canvas, rows) = (editor.extra::<Canvas>(), rows.iter().copied().collect::<HashSet<_>>());
    if rows.is_empty() {
        return Vec::new();
    }
    let flat =
        canvas.footprints().filter(|it| (it.is_on_screen || !is_3d) && rows.contains(&it.row));
    let flat = flat.map(|it| (it.is_on_screen, it.corners.map(|corner| corner.extend(0.0)).into()));
    #[cfg(feature = "3d")]
    let flat = flat.chain(solids(canvas, &rows).filter(|_| is_3d).map(|corners| (false, corners)));
    flat.collect()
}

/// One box for each row, turned as its first mesh is.
#[cfg(feature = "3d")]
fn solids(canvas: &Canvas, rows: &HashSet<AnyHandle>) -> impl Iterator<Item = Vec<Vec3>> {
    let mut found = std::collections::HashMap::new();
    for print in canvas.footprints_3d().filter(|it| rows.contains(&it.row)) {
        let (at, bounds) = found.entry(print.row).or_insert((print.at, print.bounds));
        let inside = at.to_affine().inverse() * print.at.to_affine();
        *bounds =
            if inside.is_finite() { bounds.union(print.bounds.placed(inside)) } else { *bounds };
    }
    found.into_values().map(|(at, bounds)| {
        let corner = |y, (x, z)| at.point(bounds.min + bounds.size() * vec3(x, y, z));
        let ring = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
        [0.0, 1.0].into_iter().flat_map(|y| ring.map(|place| corner(y, place))).collect()
    })
}

/// Its lines are the snapping distance apart, or where that is too fine, four times as far, and so on.
fn grid(painter: &Painter, lens: &Lens, distance: f32) {
    let (across, along) = (Vec3::X, if lens.is_flat { Vec3::Y } else { Vec3::Z });
    let middle = lens
        .on_plane(lens.area.center(), Vec3::ZERO, across.cross(along))
        .unwrap_or(lens.eye * (across + along));
    let unit = lens.unit(middle);
    let step = distance * 4_f32.powf((20.0 * unit / distance).log(4.0).ceil().max(0.0));
    let count = if lens.is_flat {
        (lens.area.size().max_elem() * unit / step / 2.0) as i32 + 2
    } else {
        12
    };
    let middle = (middle / step).round() * step;
    for (line, (a, b)) in
        (-count..=count).flat_map(|line| [(line, (across, along)), (line, (along, across))])
    {
        let (at, half) = (middle + a * step * line as f32, b * step * count as f32);
        let alpha = if at.dot(a).abs() < step / 2.0 { 0.22 } else { 0.07 };
        lens.line(
            painter,
            at - half,
            at + half,
            (1.0, Color32::from_gray(200).gamma_multiply(alpha)),
        );
    }
}

#[cfg(any(feature = "physics-2d", feature = "physics-3d"))]
fn colliders(painter: &Painter, editor: &mut Editor, lens: &Lens) {
    let (selected, mut count, mut own) = (editor.selected(), 0, 0);
    let mut is_wanted = |row, origin: Vec3| {
        let is_near =
            lens.project(origin).is_some_and(|at| lens.area.expand(lens.area.width()).contains(at));
        count += usize::from(is_near);
        // A selected map may have too many pieces to draw.
        let is_own = selected == Some(row) && (own < MOST || is_near && own < 10 * MOST);
        own += usize::from(is_own);
        is_own || is_near && count <= MOST
    };
    let draw = |from, to, kind: mangle_physics::OutlineKind| {
        let [_, r, g, b] = kind.hex_color().to_be_bytes();
        lens.line(painter, from, to, (1.0, Color32::from_rgb(r, g, b).gamma_multiply(0.7)));
    };
    editor.world(|world| match lens.is_flat {
        #[cfg(feature = "physics-2d")]
        true => {
            (mangle_physics::Outline2d::of_rows(world, |row, at| is_wanted(row, at.extend(0.0)))
                .into_iter())
            .for_each(|line| draw(line.from.extend(0.0), line.to.extend(0.0), line.kind))
        }
        #[cfg(feature = "physics-3d")]
        false => (mangle_physics::Outline3d::of_rows(world, &mut is_wanted).into_iter())
            .for_each(|line| draw(line.from, line.to, line.kind)),
        #[cfg(not(all(feature = "physics-2d", feature = "physics-3d")))]
        _ => {}
    });
}
