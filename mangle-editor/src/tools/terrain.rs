//! Brushes for the selected row's `Terrain`.

use egui::{Color32, Response, RichText, Slider, Ui};
use mangle_core::prelude::*;
use mangle_render::{Ray3d, Terrain, Transform3d};

use super::{offer, selected};
use crate::Editor;
use crate::assets::{FileKind, choose_file};
use crate::viewport::{Brush, Lens, circle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Raise,
    Lower,
    Smooth,
    Flatten,
    Paint,
}

pub(crate) struct Sculptor {
    action: Action,
    radius: f32,
    strength: f32,
    layer: usize,
    /// The height at which the stroke began.
    level: Option<f32>,
}

impl Default for Sculptor {
    fn default() -> Self {
        Self { action: Action::Raise, radius: 5.0, strength: 0.5, layer: 0, level: None }
    }
}

impl Sculptor {
    pub(crate) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let colors =
            |terrain: &Terrain| Vec::from_iter(terrain.layers().iter().map(|layer| layer.color));
        let Some((row, colors)) = selected(editor, colors) else {
            return offer::<Terrain>(ui, editor, "a Terrain");
        };
        ui.horizontal(|ui| {
            let actions =
                [Action::Raise, Action::Lower, Action::Smooth, Action::Flatten, Action::Paint];
            _ = actions
                .map(|action| ui.selectable_value(&mut self.action, action, format!("{action:?}")));
            ui.weak("Shift lowers instead of raising, and rubs paint off.");
        });
        ui.add(Slider::new(&mut self.radius, 0.2..=200.0).logarithmic(true).text("radius"));
        ui.add(Slider::new(&mut self.strength, 0.02..=1.0).text("strength"));
        ui.horizontal_wrapped(|ui| {
            for (layer, color) in colors.into_iter().enumerate() {
                let [r, g, b] = [color.r, color.g, color.b].map(|part| (part * 255.0) as u8);
                let label = (
                    RichText::new("■").color(Color32::from_rgb(r, g, b)),
                    format!("Layer {layer}"),
                );
                if ui
                    .selectable_label(self.action == Action::Paint && self.layer == layer, label)
                    .clicked()
                {
                    (self.action, self.layer) = (Action::Paint, layer);
                }
            }
        });
        ui.horizontal(|ui| {
            let chosen = ui.menu_button("Start from a heightmap", |ui| {
                choose_file(ui, editor, FileKind::Image)
            });
            chosen.inner.flatten().into_iter().for_each(|file| start_from(editor, row, file));
            ui.weak("The scene keeps what you sculpt over the heightmap.");
        });
    }

    fn dab(&self, terrain: &mut Terrain, place: Vec2, amount: f32, is_reversed: bool) {
        use mangle_render::Brush;
        let (radius, level) = (self.radius, self.level.unwrap_or_default());
        let brush = match (self.action, is_reversed) {
            (Action::Raise, false) | (Action::Lower, true) => Brush::raise(radius, amount * radius),
            (Action::Raise, true) | (Action::Lower, false) => Brush::lower(radius, amount * radius),
            (Action::Smooth, _) => Brush::smooth(radius, amount * 30.0),
            (Action::Flatten, _) => Brush::flatten(radius, amount * 15.0, level),
            (Action::Paint, _) => {
                return terrain.paint(
                    place,
                    radius,
                    Some(self.layer).filter(|_| !is_reversed),
                    amount * 8.0,
                );
            }
        };
        terrain.sculpt(place, brush);
    }
}

/// The inspector can't do this, since it takes a change to several fields at once.
fn start_from(editor: &mut Editor, row: AnyHandle, heightmap: String) {
    let replaced = editor.change(row, |terrain: &mut Terrain| {
        let new =
            Terrain::from_heightmap(terrain.size(), heightmap, terrain.size().max_element() / 4.0);
        new.map(|new| *terrain = new.with_layers(terrain.layers()))
    });
    editor.report(replaced.transpose());
}

impl Brush for Sculptor {
    fn apply(&mut self, ui: &Ui, editor: &mut Editor, lens: &Lens, area: &Response) -> bool {
        let Some(row) = editor.selected() else { return false };
        let found = editor.world(|world| {
            let (terrain, transform) = world.peek::<(&Terrain, &Transform3d)>(row)?;
            let (ray, at) = (area.hover_pos().map(|pointer| lens.ray(pointer)), transform.world());
            let hit = ray.and_then(|(origin, direction)| {
                terrain.cast_ray(Ray3d::new(origin, direction), at)
            });
            let hit = hit.map(|hit| vec3(hit.place.x, hit.height, hit.place.y));
            if let Some(middle) = hit {
                let drape = |point: Vec3| {
                    at.point(point.with_y(terrain.height_at(point.xz()).unwrap_or(point.y)))
                };
                let rim: Vec<_> =
                    circle(middle, Vec3::Y, self.radius).into_iter().map(drape).collect();
                lens.ring(ui.painter(), &rim, (1.5, Color32::WHITE));
            }
            Some(hit)
        });
        let Some(hit) = found else { return false };
        let (is_down, modifiers, seconds) =
            ui.input(|it| (it.pointer.primary_down(), it.modifiers, it.unstable_dt));
        if !(is_down && area.is_pointer_button_down_on() || area.clicked()) || modifiers.alt {
            self.level = None;
        } else if let Some(hit) = hit {
            self.level.get_or_insert(hit.y);
            let amount = self.strength * seconds.clamp(1.0 / 240.0, 0.1);
            editor.change(row, |terrain: &mut Terrain| {
                self.dab(terrain, hit.xz(), amount, modifiers.shift)
            });
        }
        true
    }
}
