//! The editor's own camera, which pans, zooms and orbits.

use egui::{PointerButton, Rect, Response, Ui};
use mangle_core::prelude::*;
use mangle_render::{Camera2d, Canvas, Layers, Scaling, Window};
use serde::{Deserialize, Serialize};

use super::lens::Lens;
use super::motion::Pose;
use super::outlines::{boxes, descendants};
use crate::Editor;
use crate::host::from_pos;

const FIELD_OF_VIEW: f32 = 0.9;
const ZOOMS: (f32, f32) = (1e-3, 1e4);
const DISTANCES: (f32, f32) = (0.2, 1e5);
const RADIANS_PER_POINT: f32 = 0.006;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Camera {
    pub(super) is_3d: bool,
    middle: Vec2,
    zoom: f32,
    target: Vec3,
    distance: f32,
    yaw: f32,
    pitch: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            is_3d: false,
            middle: Vec2::ZERO,
            zoom: 1.0,
            target: Vec3::ZERO,
            distance: 12.0,
            yaw: 0.5,
            pitch: -0.5,
        }
    }
}

impl Camera {
    pub(super) fn target(&self) -> Vec3 {
        if self.is_3d { self.target } else { self.middle.extend(0.0) }
    }

    pub(super) fn lens(&self, area: Rect) -> Lens {
        if !self.is_3d {
            return Lens {
                area,
                eye: self.target(),
                rotation: Quat::IDENTITY,
                focal: self.zoom,
                is_flat: true,
            };
        }
        let focal = area.height() / 2.0 / (FIELD_OF_VIEW / 2.0).tan();
        Lens { area, eye: self.eye(), rotation: self.rotation(), focal, is_flat: false }
    }

    pub(super) fn steer(&mut self, ui: &Ui, area: &Response, lens: &Lens) {
        let (modifiers, wheel) = ui
            .input(|it| (it.modifiers, it.smooth_scroll_delta().y / 200.0 + it.zoom_delta().ln()));
        let drag = from_pos(area.drag_delta().to_pos2());
        let is_right = area.dragged_by(PointerButton::Secondary) || modifiers.alt && area.dragged();
        if is_right && self.is_3d && !modifiers.shift {
            self.yaw -= drag.x * RADIANS_PER_POINT;
            self.pitch = (self.pitch - drag.y * RADIANS_PER_POINT).clamp(-1.57, 1.57);
        } else if is_right || area.dragged_by(PointerButton::Middle) {
            let shift = lens.rotation * vec3(-drag.x, drag.y, 0.0) * lens.unit(self.target());
            if self.is_3d { self.target += shift } else { self.middle += shift.truncate() }
        }
        let Some(pointer) = area.hover_pos().filter(|_| wheel != 0.0) else { return };
        if self.is_3d {
            self.distance = (self.distance / wheel.exp()).clamp(DISTANCES.0, DISTANCES.1);
        } else {
            // What is under the pointer stays there.
            let zoom = (self.zoom * wheel.exp()).clamp(ZOOMS.0, ZOOMS.1);
            self.middle += lens.to_screen(pointer) * (1.0 / self.zoom - 1.0 / zoom);
            self.zoom = zoom;
        }
    }

    /// Space, if the game has more rows there than in the plane, or no type for the plane.
    pub(super) fn choose_dimension(&mut self, editor: &Editor) {
        let [plane, space] = [false, true].map(|is_3d| Pose::count(editor, is_3d));
        self.is_3d = space > plane;
    }

    /// Goes over to the other dimension if a row is only there.
    pub(super) fn follow(&mut self, editor: &mut Editor, row: AnyHandle) {
        let [is_here, is_there] =
            [self.is_3d, !self.is_3d].map(|is_3d| !Pose::of_each(editor, is_3d, &[row]).is_empty());
        self.is_3d ^= is_there && !is_here;
    }

    /// Shows the selection, or with none the scene.
    pub(super) fn frame(&mut self, editor: &mut Editor, area: Rect) {
        #[cfg(feature = "3d")]
        if self.is_3d && editor.selected().is_none() && self.take_games_view(editor) {
            return;
        }
        let rows = match editor.selected().filter(|&row| editor.holder() != Some(row)) {
            Some(_) => [editor.selection(), &descendants(editor, editor.selection())].concat(),
            None => editor.objects().to_vec(),
        };
        let mut points: Vec<_> =
            boxes(editor, self.is_3d, &rows).into_iter().flat_map(|(_, it)| it).collect();
        points.extend(
            Pose::of_each(editor, self.is_3d, &rows).iter().map(|(_, pose)| pose.position()),
        );
        points.retain(|point| point.is_finite());
        let Some((min, max)) =
            points.iter().copied().reduce(Vec3::min).zip(points.iter().copied().reduce(Vec3::max))
        else {
            // As much as the game would show.
            let screen = editor.extra::<Window>().screen_size(Scaling::Fit);
            let zoom = (from_pos(area.size().to_pos2()) / screen).min_element() * 0.92;
            return *self =
                Self { is_3d: self.is_3d, zoom: zoom.clamp(ZOOMS.0, 1.0), ..Self::default() };
        };
        let (middle, size) = (min.midpoint(max), max - min);
        if self.is_3d {
            (self.target, self.distance) = (middle, (size.length() * 1.6).clamp(4.0, DISTANCES.1));
        } else {
            let share = if editor.selected().is_some() { 0.4 } else { 0.92 };
            let zoom = (from_pos(area.size().to_pos2()) * share / size.truncate()).min_element();
            // A game in pixels isn't blown up, but one in metres has to be.
            let is_in_metres = (f32::EPSILON..20.0).contains(&size.max_element());
            (self.middle, self.zoom) =
                (middle.truncate(), zoom.clamp(ZOOMS.0, if is_in_metres { 200.0 } else { 2.0 }));
        }
    }

    pub(super) fn install(&self, editor: &mut Editor, is_lit: bool) {
        let mut camera = Camera2d::default().with_zoom(self.zoom).with_layers(Layers::ALL);
        camera.lit = is_lit;
        let camera = (!self.is_3d).then_some((camera, self.middle.into()));
        editor.extra_mut::<Canvas>().set_free_camera(camera);
        #[cfg(feature = "3d")]
        self.install_in_space(editor);
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }
}

#[cfg(feature = "3d")]
mod space {
    use mangle_core::prelude::*;
    use mangle_render::prelude::CameraTarget;
    use mangle_render::{Camera3d, Canvas, Ray3d, Transform3d};

    use super::{Camera, DISTANCES, FIELD_OF_VIEW};
    use crate::Editor;
    use crate::viewport::lens::NEAR;

    /// The first that draws onto the screen.
    fn games_camera(editor: &mut Editor) -> Option<(Camera3d, Transform3d)> {
        editor.world(|world| {
            world
                .iter::<(&Camera3d, &Transform3d, Without<CameraTarget>)>()
                .map(|it| (*it.0, *it.1))
                .min_by_key(|it| it.0.order)
        })
    }

    impl Camera {
        /// The picture is developed as the game's is.
        pub(super) fn install_in_space(&self, editor: &mut Editor) {
            let (mut camera, plain) =
                (games_camera(editor).unwrap_or_default().0, Camera3d::perspective(FIELD_OF_VIEW));
            (camera.projection, camera.viewport) = (plain.projection, plain.viewport);
            camera.layers = mangle_render::Layers::ALL;
            (camera.near, camera.far) =
                (NEAR.max(self.distance / 200.0), camera.far.max(self.distance * 20.0));
            let at = Affine3A::from_rotation_translation(self.rotation(), self.eye());
            editor
                .extra_mut::<Canvas>()
                .set_free_camera_3d(self.is_3d.then_some((camera, at.into())));
        }

        /// A whole world is mostly sky and hills, so it is best seen from behind the game's camera.
        pub(super) fn take_games_view(&mut self, editor: &mut Editor) -> bool {
            let Some((_, transform)) = games_camera(editor) else { return false };
            let (eye, (yaw, pitch, _)) =
                (transform.world_position(), transform.world().rotation().to_euler(EulerRot::YXZ));
            let downwards =
                Quat::from_euler(EulerRot::YXZ, yaw, pitch.min(-0.25), 0.0) * Vec3::NEG_Z;
            let pick = editor.extra_mut::<Canvas>().pick(Ray3d::new(eye, downwards));
            let distance = pick.map_or(10.0, |pick| pick.distance).clamp(DISTANCES.0, 100.0);
            (self.target, self.distance) = (eye + downwards * distance, distance * 1.5);
            (self.yaw, self.pitch) = (yaw + 0.35, pitch.clamp(-1.5, -0.4));
            true
        }
    }
}
