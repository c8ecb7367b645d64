//! Small pictures of a list of values over a particle's life.

use egui::{Color32, Mesh, Rect, Sense, Shape, Ui};
use mangle_core::Value;
use mangle_render::Color;

/// Plots numbers, on a scale that includes 0 and 1.
pub(super) fn curve(ui: &mut Ui, items: &[Value]) {
    let numbers = items.iter().filter_map(Value::as_f64).map(|it| it as f32);
    let numbers: Vec<_> = numbers.filter(|it| it.is_finite()).collect();
    let Some((rect, stops)) = lay_out(ui, &numbers) else { return };
    let (low, high) = numbers.iter().fold((0_f32, 1_f32), |(a, b), &it| (a.min(it), b.max(it)));
    let point = |(x, it)| egui::pos2(x, egui::remap(it, low..=high, rect.bottom()..=rect.top()));
    let stroke = (1.5, ui.visuals().text_color());
    ui.painter().add(Shape::line(stops.into_iter().map(point).collect(), stroke));
}

pub(super) fn gradient(ui: &mut Ui, items: &[Value]) {
    let to_egui = |Color { r, g, b, a }| {
        let [r, g, b, a] = [r, g, b, a].map(|part| (part * 255.0).round() as u8);
        Color32::from_rgba_unmultiplied(r, g, b, a)
    };
    let colors: Vec<_> = items.iter().filter_map(|it| it.to().ok()).map(to_egui).collect();
    let Some((rect, stops)) = lay_out(ui, &colors) else { return };
    let mut mesh = Mesh::default();
    for (index, (x, color)) in (0_u32..).zip(stops) {
        mesh.colored_vertex(egui::pos2(x, rect.top()), color);
        mesh.colored_vertex(egui::pos2(x, rect.bottom()), color);
        if let Some(first) = (2 * index).checked_sub(2) {
            mesh.add_triangle(first, first + 1, first + 2);
            mesh.add_triangle(first + 1, first + 2, first + 3);
        }
    }
    ui.painter().add(mesh);
}

/// Takes the rest of the line, and spreads the values across it. A single value stands at both ends.
fn lay_out<T: Copy>(ui: &mut Ui, values: &[T]) -> Option<(Rect, Vec<(f32, T)>)> {
    let values = if let [only] = *values { &[only, only] } else { values };
    let last = values.len().checked_sub(1)? as f32;
    let size = egui::vec2(ui.available_width().clamp(8.0, 160.0), ui.spacing().interact_size.y);
    let (frame, _) = ui.allocate_exact_size(size, Sense::hover());
    ui.painter().rect_filled(frame, 2.0, ui.visuals().extreme_bg_color);
    let rect = frame.shrink(2.0);
    let stop = |(index, &value)| (egui::lerp(rect.x_range(), index as f32 / last), value);
    Some((rect, values.iter().enumerate().map(stop).collect()))
}
