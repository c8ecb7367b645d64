//! What a new object starts as.

use mangle_core::{Reflect, Value, ValueError};
use mangle_transform::Transform2d;

/// The type's defaults, and for a size that has none, one that can be seen.
pub(super) fn blank(reflect: &Reflect, type_name: &str) -> Result<Value, ValueError> {
    let mut value = reflect.blank(type_name)?;
    let shape = reflect.types().find(|(name, _)| *name == type_name).map(|(_, shape)| shape);
    let is_in_pixels =
        shape.is_some_and(|it| it.fields().iter().any(|field| field.is::<Transform2d>()));
    for name in reflect.field_names(type_name)? {
        let Ok(kind) = reflect.field_type(type_name, name) else { continue };
        let plain = kind.blank().ok();
        if let Some(field) = value.get_mut(name).filter(|field| plain.as_ref() == Some(field)) {
            make_visible(kind.name().unwrap_or_default(), name, field, is_in_pixels);
        }
    }
    Ok(value)
}

/// Fills in a blank value of a type, where zeros and empty lists would leave nothing to see.
pub(crate) fn make_visible(type_name: &str, field: &str, value: &mut Value, is_in_pixels: bool) {
    let length = if is_in_pixels { 32.0 } else { 1.0 };
    let triangle = || {
        let point = |point: [f32; 2]| Value::List(point.map(|it| Value::F32(it * length)).into());
        Value::List([[-0.5, -0.5], [0.5, -0.5], [0.0, 0.5]].map(point).into())
    };
    match type_name {
        "Color" => *value = Value::from("#ffffff"),
        "Polygon" => _ = value.insert("points", triangle()),
        "Span" => _ = value.insert("string", Value::from("span")),
        "Burst" => _ = value.insert("count", Value::Int(20)),
        "CameraTarget" => {
            value.insert("image", Value::from("camera"));
            value.insert("size", Value::List(vec![Value::Int(256); 2]));
        }
        "Occluder::Polygon" => *value = triangle(),
        "Occluder::Rectangle" => sized("size", value, length),
        "Occluder::Circle" => sized("radius", value, length),
        _ => sized(field, value, length),
    }
}

/// Gives each size that is zero this length.
fn sized(name: &str, value: &mut Value, length: f32) {
    match value {
        Value::F32(size @ 0.0) if matches!(name, "size" | "height" | "width") => *size = length,
        Value::F32(radius @ 0.0) if name == "radius" => *radius = length / 2.0,
        Value::List(items) => items.iter_mut().for_each(|item| sized(name, item, length)),
        Value::Struct(fields) => {
            fields.iter_mut().for_each(|(name, field)| sized(name, field, length))
        }
        Value::Variant(_, Some(inner)) => sized("", inner, length),
        _ => {}
    }
}
