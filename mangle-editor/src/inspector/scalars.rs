//! The widgets for values that fit on one line. Each gives whether the value was changed.

use egui::{ComboBox, DragValue, Grid, Id, Key, PopupCloseBehavior, Response, TextEdit, Ui};
use mangle_core::prelude::*;
use mangle_core::{Value, ValueForm};
use mangle_render::Color;

use super::kinds::Kind;

/// Above this an `f64`, which egui's numbers go through, skips integers.
const LARGEST_EXACT: i128 = 1 << 53;

pub(super) fn scalar(ui: &mut Ui, value: &mut Value, form: ValueForm) -> bool {
    let id = ui.make_persistent_id("scalar");
    match value {
        Value::Bool(flag) => ui.checkbox(flag, "").changed(),
        Value::String(text) => {
            let field =
                TextEdit::multiline(text).id(id).desired_rows(1).desired_width(f32::INFINITY);
            // Shift and Enter break the line.
            let field = ui.add(
                field.return_key(egui::KeyboardShortcut::new(egui::Modifiers::SHIFT, Key::Enter)),
            );
            if field.has_focus()
                && ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift)
            {
                field.surrender_focus();
            }
            field.changed()
        }
        Value::Char(letter) => as_text(ui, id, letter),
        Value::BigInt(number) => as_text(ui, id, number),
        Value::Int(number) if number.abs() > LARGEST_EXACT => as_text(ui, id, number),
        Value::Int(_) | Value::F32(_) | Value::F64(_) => number(ui, value, form, 64.0, None),
        _ => ui.add(egui::Label::new(value.to_string()).truncate()).changed(),
    }
}

fn as_text<T: ToString + std::str::FromStr>(ui: &mut Ui, id: Id, value: &mut T) -> bool {
    let mut text = value.to_string();
    line(ui, id, &mut text, |field| field).changed()
        && text.parse().map(|parsed| *value = parsed).is_ok()
}

/// A text that takes effect when it is left, since half of a name or of a path is an error.
pub(super) fn line(
    ui: &mut Ui,
    id: Id,
    text: &mut String,
    style: impl FnOnce(TextEdit) -> TextEdit,
) -> Response {
    let mut typed =
        ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.clone());
    let shown = ui.add(style(TextEdit::singleline(&mut typed).id(id).desired_width(f32::INFINITY)));
    let mut response = ui.interact(shown.rect, id.with("whole"), egui::Sense::hover());
    if shown.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
    } else if shown.lost_focus()
        && typed != *text
        && !ui.input(|input| input.key_pressed(Key::Escape))
    {
        *text = typed;
        response.mark_changed();
    }
    response
}

/// Without a `speed`, a drag changes it in proportion to its size.
fn number(ui: &mut Ui, value: &mut Value, form: ValueForm, width: f32, speed: Option<f64>) -> bool {
    // By way of its shortest text, so that 0.1 isn't 0.10000000149.
    let old = if let Value::F32(single) = value {
        single.to_string().parse().ok()
    } else {
        value.as_f64()
    };
    let (Some(old), is_whole) = (old, matches!(value, Value::Int(_))) else { return false };
    let mut new: f64 = old;
    let speed = speed.unwrap_or((old.abs() / 100.0).clamp(if is_whole { 0.1 } else { 0.01 }, 1e6));
    let mut field = DragValue::new(&mut new).speed(speed).update_while_editing(false);
    field = field.custom_formatter(move |number, _| shortest(number, is_whole));
    if let ValueForm::Int { min, max } = form {
        field = field.range(min as f64..=max as f64);
    }
    ui.add_sized([width, ui.spacing().interact_size.y], field.clip_text(true));
    // Leaving a field gives back its text, which may be rounded.
    if new == old || new.is_nan() || shortest(old, is_whole).parse() == Ok(new) {
        return false;
    }
    *value = match value {
        Value::Int(_) => Value::Int(new.round() as i128),
        Value::F32(_) => Value::F32(new as f32),
        _ => Value::F64(new),
    };
    true
}

fn shortest(number: f64, is_whole: bool) -> String {
    let decimals =
        if is_whole { 0.0 } else { (3.0 - number.abs().log10().floor()).clamp(2.0, 6.0) };
    let unit = 10_f64.powf(decimals);
    ((number * unit).round() / unit + 0.0).to_string()
}

fn shared_width(ui: &Ui, count: usize) -> f32 {
    let gap = ui.spacing().item_spacing.x;
    ((ui.available_width() + gap) / count as f32 - gap - 1.0).clamp(28.0, 90.0)
}

pub(super) fn vector(ui: &mut Ui, items: &mut [Value], kind: &mut Kind, path: &str) -> bool {
    ui.spacing_mut().item_spacing.x = 3.0;
    // A place has no size to be in proportion to. The plane is in pixels, and space in metres.
    let speed = path.ends_with("position").then_some(if items.len() == 2 { 1.0 } else { 0.02 });
    let width = shared_width(ui, items.len());
    let edits = items
        .iter_mut()
        .enumerate()
        .map(|(at, item)| number(ui, item, kind.item(at).form(), width, speed));
    edits.filter(|&is_changed| is_changed).count() > 0
}

fn degrees(ui: &mut Ui, degrees: &mut f32, width: f32) -> Response {
    let field = DragValue::new(degrees).suffix("°").update_while_editing(false).clip_text(true);
    ui.add_sized(
        [width, ui.spacing().interact_size.y],
        field.custom_formatter(|it, _| shortest(it, false)),
    )
}

fn rounded_degrees(radians: f32) -> f32 {
    (radians.to_degrees() * 100.0).round() / 100.0
}

/// Radians, shown as degrees.
pub(super) fn angle(ui: &mut Ui, value: &mut Value) -> bool {
    let Value::F32(radians) = value else { return scalar(ui, value, ValueForm::Any) };
    let (old, mut new) = (rounded_degrees(*radians), rounded_degrees(*radians));
    degrees(ui, &mut new, 64.0);
    if new != old {
        *radians = new.to_radians();
    }
    new != old
}

pub(super) fn angles(ui: &mut Ui, items: &mut [Value]) -> bool {
    items.iter_mut().map(|item| angle(ui, item)).filter(|&is_changed| is_changed).count() > 0
}

/// A quaternion, shown as yaw, pitch and roll.
pub(super) fn rotation(ui: &mut Ui, items: &mut Vec<Value>) -> bool {
    let Ok(quat) = Value::List(items.clone()).to::<Quat>() else { return false };
    // Several angles give one rotation, so those that were typed are kept while they fit.
    let id = ui.make_persistent_id("angles");
    let kept = ui.data(|data| data.get_temp::<(Quat, [f32; 3])>(id)).filter(|kept| kept.0 == quat);
    let old = kept.map_or_else(
        || <[f32; 3]>::from(quat.to_euler(EulerRot::YXZ)).map(rounded_degrees),
        |it| it.1,
    );
    ui.spacing_mut().item_spacing.x = 3.0;
    let (mut new, width) = (old, shared_width(ui, 3));
    for (angle, name) in new.iter_mut().zip(["yaw", "pitch", "roll"]) {
        degrees(ui, angle, width).on_hover_text(name);
    }
    if new != old {
        let [yaw, pitch, roll] = new.map(f32::to_radians);
        let quat = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
        ui.data_mut(|data| data.insert_temp(id, (quat, new)));
        *items = quat.to_array().map(Value::F32).into();
    }
    new != old
}

pub(super) fn color(ui: &mut Ui, value: &mut Value) -> bool {
    let Ok(Color { r, g, b, a }) = value.to() else { return false };
    let old = [r, g, b, a].map(|part| (part * 255.0).round() as u8);
    let hex = |bytes: [u8; 4]| {
        format!("#{:08x}", u32::from_be_bytes(bytes))[..if bytes[3] == 255 { 7 } else { 9 }]
            .to_owned()
    };
    let (mut new, mut text) = (old, hex(old));
    let is_picked = ui.color_edit_button_srgba_unmultiplied(&mut new).changed();
    let is_typed =
        line(ui, ui.make_persistent_id("hex"), &mut text, |field| field.desired_width(76.0))
            .changed();
    if is_picked || is_typed {
        *value =
            if is_typed { format!("#{}", text.trim().trim_start_matches('#')) } else { hex(new) }
                .into();
    }
    is_picked || is_typed
}

/// The numbers of some of the 32 layers, with a menu that switches each.
pub(super) fn layers(ui: &mut Ui, items: &mut Vec<Value>) -> bool {
    let text = match items.len() {
        0 => "none".to_owned(),
        32 => "all".to_owned(),
        _ => Vec::from_iter(items.iter().map(Value::to_string)).join(", "),
    };
    let mut switched = None;
    let menu = ComboBox::from_id_salt("layers").selected_text(text).truncate();
    menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        Grid::new("layers").min_col_width(20.0).show(ui, |ui| {
            for layer in 0..32 {
                let is_on = items.contains(&Value::Int(layer));
                if ui.selectable_label(is_on, layer.to_string()).clicked() {
                    switched = Some(Value::Int(layer));
                }
                if layer % 8 == 7 {
                    ui.end_row();
                }
            }
        });
    });
    let Some(layer) = switched else { return false };
    match items.iter().position(|it| *it == layer) {
        Some(index) => _ = items.remove(index),
        None => items.push(layer),
    }
    true
}
