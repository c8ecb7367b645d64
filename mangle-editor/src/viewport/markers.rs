//! Signs for what has a place but draws nothing: cameras, lights, emitters, pivots and spawn points.

use std::collections::HashSet;
use std::f32::consts::TAU;

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke};
use mangle_core::prelude::*;
use mangle_render::prelude::*;

use super::lens::Lens;
use super::motion::Pose;
use super::outlines::SELECTED;
use crate::Editor;

pub(super) const RADIUS: f32 = 9.0;

/// In a larger scene, objects with nothing but a place aren't marked.
const MOST_OBJECTS: usize = 10_000;
const MOST_MARKERS: usize = 500;

pub(super) struct Marker {
    pub(super) row: AnyHandle,
    pub(super) at: Pos2,
    sign: &'static str,
    color: Color32,
    /// What it sees or reaches, as closed lines.
    rings: Vec<Vec<Vec3>>,
}

const PALE: Color32 = Color32::from_rgb(0xc8, 0xd4, 0xea);
const EMITTER: &str = "⁂";

pub(super) fn find(editor: &mut Editor, lens: &Lens, are_shown: bool) -> Vec<Marker> {
    let mut markers = Vec::new();
    let mut add = |row, point, sign, color, rings| {
        let at = lens.project(point).filter(|_| are_shown && markers.len() < MOST_MARKERS);
        let is_worth_it = |at: &Pos2| lens.area.contains(*at) || !Vec::is_empty(&rings);
        markers.extend(at.filter(is_worth_it).map(|at| Marker { row, at, sign, color, rings }));
    };
    if lens.is_flat {
        in_plane(editor, &mut add);
    }
    #[cfg(feature = "3d")]
    if !lens.is_flat {
        in_space(editor, lens, &mut add);
    }
    if editor.objects().len() <= MOST_OBJECTS {
        let canvas = editor.extra::<Canvas>();
        let drawn = canvas.footprints().map(|it| it.row);
        #[cfg(feature = "3d")]
        let drawn = drawn.chain(canvas.footprints_3d().map(|it| it.row));
        let mut blank: HashSet<_> = editor.objects().iter().copied().collect();
        drawn.for_each(|row| _ = blank.remove(&row));
        // A click on any part of a prefab selects its top, which so needs no sign.
        let has_parts = |row| {
            editor
                .registry()
                .children(row)
                .any(|it| editor.outermost(it) == row && !blank.contains(&it))
        };
        let is_marked = |&row: &AnyHandle| blank.contains(&row) && !has_parts(row);
        let blank: Vec<_> = editor.objects().iter().copied().filter(is_marked).collect();
        for (row, pose) in Pose::of_each(editor, !lens.is_flat, &blank) {
            add(row, pose.position(), "◇", PALE, Vec::new());
        }
    }
    let mut seen = HashSet::new();
    markers.retain(|marker| seen.insert(marker.row));
    markers
}

const CORNERS: [Vec2; 4] = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];

fn tint(Color { r, g, b, .. }: Color) -> Color32 {
    let [r, g, b] = [r, g, b].map(|part| (part * 200.0 + 55.0) as u8);
    Color32::from_rgb(r, g, b)
}

/// The size of what a camera's row draws into: its image, or else the game's screen.
fn picture_size(editor: &mut Editor, row: AnyHandle) -> Vec2 {
    let image = editor.world(|world| world.peek::<&CameraTarget>(row).map(|it| it.size));
    let screen = editor.extra::<Window>().screen_size(Scaling::Fit);
    image.map_or(screen, |size| size.max(UVec2::ONE).as_vec2())
}

fn in_plane(
    editor: &mut Editor,
    add: &mut impl FnMut(AnyHandle, Vec3, &'static str, Color32, Vec<Vec<Vec3>>),
) {
    let ring = |at: &Placement2d, points: &[Vec2]| {
        Vec::from_iter(points.iter().map(|&point| at.point(point).extend(0.0)))
    };
    for (row, camera, at) in placed::<Camera2d, Transform2d>(editor) {
        let half = picture_size(editor, row) * camera.viewport.size() / camera.zoom / 2.0;
        let frame = ring(&at, &CORNERS.map(|corner| half * corner));
        add(row, at.position.extend(0.0), "▣", PALE, vec![frame]);
    }
    for (row, light, at) in placed::<Light2d, Transform2d>(editor) {
        let reach =
            (editor.selected() == Some(row)).then(|| ring(&at, &sector(light.radius, light.cone)));
        add(row, at.position.extend(0.0), "✦", tint(light.color), Vec::from_iter(reach));
    }
    for (row, emitter, at) in placed::<Emitter2d, Transform2d>(editor) {
        add(row, at.position.extend(0.0), EMITTER, tint(emitter.color), Vec::new());
    }
    for (row, occluder, at) in placed::<Occluder, Transform2d>(editor) {
        let outline = match occluder {
            Occluder::Rectangle(size) => CORNERS.map(|corner| corner * size / 2.0).into(),
            Occluder::Circle(radius) => sector(radius, TAU),
            Occluder::Polygon(corners) => corners,
            // The others have the outline of what is drawn beside them.
            _ => continue,
        };
        add(row, at.position.extend(0.0), "◐", PALE, vec![ring(&at, &outline)]);
    }
}

/// The outline of the part of a disc that lies within an angle around the x axis.
fn sector(radius: f32, angle: f32) -> Vec<Vec2> {
    const STEPS: u8 = 48;
    let turn = |step| angle.clamp(0.0, TAU) * (f32::from(step) / f32::from(STEPS) - 0.5);
    let arc = (0..=STEPS).map(|step| Vec2::from_angle(turn(step)) * radius);
    arc.chain((angle < TAU).then_some(Vec2::ZERO)).collect()
}

/// Each field of a type, with its row and its place.
fn placed<T, At>(editor: &mut Editor) -> Vec<(AnyHandle, T, At::Placement)>
where
    T: mangle_core::Identity<Value = T> + Clone,
    At: mangle_transform::Transform,
{
    editor.world(|world| {
        let found = world.iter::<(AnyHandle, &T, &At)>().take(MOST_MARKERS);
        found.map(|(row, field, transform)| (row, field.clone(), transform.world())).collect()
    })
}

#[cfg(feature = "3d")]
fn in_space(
    editor: &mut Editor,
    lens: &Lens,
    add: &mut impl FnMut(AnyHandle, Vec3, &'static str, Color32, Vec<Vec<Vec3>>),
) {
    for (row, camera, at) in placed::<Camera3d, Transform3d>(editor) {
        let screen = picture_size(editor, row);
        let length = 50.0 * lens.unit(at.position);
        let (near, far) = match camera.projection {
            Projection::Perspective { fov } => (0.0, (fov / 2.0).tan() * length),
            Projection::Orthographic { height } => (height / 2.0, height / 2.0),
            _ => (0.0, length),
        };
        let ring = |half: f32, depth: f32| {
            CORNERS.map(|it| {
                at.position
                    + at.rotation() * (it * vec2(screen.x / screen.y, 1.0) * half).extend(-depth)
            })
        };
        let (near, far) = (ring(near, 0.0), ring(far, length));
        let edges = near.into_iter().zip(far).map(|(from, to)| vec![from, to]);
        add(row, at.position, "▣", PALE, edges.chain([near.into(), far.into()]).collect());
    }
    for (row, light, at) in placed::<DirectionalLight, Transform3d>(editor) {
        let ray = vec![
            at.position,
            at.position + at.rotation() * Vec3::NEG_Z * 70.0 * lens.unit(at.position),
        ];
        add(row, at.position, "☀", tint(light.color), vec![ray]);
    }
    for (row, light, at) in placed::<PointLight, Transform3d>(editor) {
        let rings = Vec3::AXES.into_iter().filter(|_| editor.selected() == Some(row));
        let rings = rings.map(|axis| super::lens::circle(at.position, axis, light.range));
        add(row, at.position, "✦", tint(light.color), rings.collect());
    }
    for (row, light, at) in placed::<SpotLight, Transform3d>(editor) {
        let is_selected = editor.selected() == Some(row);
        let reach = if is_selected { light.range } else { 50.0 * lens.unit(at.position) };
        let (forward, edge) =
            (at.rotation() * Vec3::NEG_Z, Vec2::from_angle(light.outer_angle) * reach);
        let rim = super::lens::circle(at.position + forward * edge.x, forward, edge.y);
        let sides =
            Vec::from_iter(rim.iter().step_by(rim.len() / 4).map(|&to| vec![at.position, to]));
        add(row, at.position, "✦", tint(light.color), sides.into_iter().chain([rim]).collect());
    }
    for (row, emitter, at) in placed::<Emitter3d, Transform3d>(editor) {
        add(row, at.position, EMITTER, tint(emitter.color), Vec::new());
    }
    let Some(row) = editor.selected() else { return };
    let rings = editor.world(|world| {
        let (lod, transform) = world.find::<(&Lod, &Transform3d)>(row)?;
        let at = transform.world();
        let scale = at.scale().abs().max_element();
        let ring =
            |(start, _): &(f32, Detail)| super::lens::circle(at.position, Vec3::Y, start * scale);
        Some((at.position, Vec::from_iter(lod.levels.iter().map(ring))))
    });
    if let Some((position, rings)) = rings.filter(|(_, rings)| !rings.is_empty()) {
        add(row, position, "◇", PALE, rings);
    }
}

pub(super) fn paint(
    painter: &Painter,
    editor: &Editor,
    lens: &Lens,
    markers: &[Marker],
    pointer: Option<Pos2>,
) {
    let hovered =
        markers.iter().find(|marker| pointer.is_some_and(|at| at.distance(marker.at) <= RADIUS));
    for marker in markers {
        let is_selected = editor.selected() == Some(marker.row);
        let color = if is_selected { SELECTED } else { marker.color };
        marker
            .rings
            .iter()
            .for_each(|ring| lens.ring(painter, ring, (1.0, color.gamma_multiply(0.55))));
        painter.circle(
            marker.at,
            RADIUS,
            Color32::from_black_alpha(90),
            Stroke::new(1.0, color.gamma_multiply(0.6)),
        );
        painter.text(
            marker.at,
            Align2::CENTER_CENTER,
            marker.sign,
            FontId::proportional(12.0),
            color,
        );
    }
    if let Some(marker) = hovered {
        let below = marker.at + egui::vec2(0.0, RADIUS + 3.0);
        painter.text(
            below,
            Align2::CENTER_TOP,
            editor.label(marker.row),
            FontId::proportional(12.0),
            Color32::WHITE,
        );
    }
}
