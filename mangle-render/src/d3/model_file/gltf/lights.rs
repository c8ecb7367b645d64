//! Reads `KHR_lights_punctual`.

use std::f32::consts::{FRAC_PI_4, PI};

use gltf::json::Value;
use mangle_core::prelude::*;

use super::{Builder, File, ModelError, Result, Within, find, index_of};
use crate::d3::model_file::{Light, LightShape};

pub(super) const EXTENSION: &str = "KHR_lights_punctual";

/// A light with no range is cut off where it has fallen to this intensity.
const FAINTEST: f32 = 5e-4;

pub(super) fn read(file: &File<'_>, builder: &mut Builder) -> Result {
    let root = file.root;
    let lights = root.extensions.as_ref().and_then(|it| it.others.get(EXTENSION));
    let lights = lights.and_then(|it| it["lights"].as_array()).map_or(&[][..], Vec::as_slice);
    let units = Units::of(root.asset.generator.as_deref().unwrap_or_default());
    for (node, json) in root.nodes.iter().enumerate() {
        let light = json.extensions.as_ref().and_then(|it| it.others.get(EXTENSION));
        let Some(index) = light.and_then(|it| index_of::<Value>(&it["light"])) else { continue };
        if builder.file.tree.nodes[node].is_shown {
            let light = find(lights, index, "light")
                .and_then(|json| read_light(json, node, units).within("light", index.value()));
            builder.file.lights.extend(file.flaws.keep(light.within("node", node))?);
        }
    }
    Ok(())
}

/// What turns a file's intensities into the engine's, where 1 shows a matt surface's own colour.
#[derive(Clone, Copy)]
struct Units {
    directional: f32,
    point: f32,
}

impl Units {
    /// glTF has lux and candelas, but no exposure. Khronos's viewer shows π lux as white. Blender
    /// shows π watts a square metre as white, so the lights that it exports are turned back.
    fn of(generator: &str) -> Self {
        const LUMENS_PER_WATT: f32 = 683.0;
        let version = generator.strip_prefix("Khronos glTF Blender I/O v").map(|version| {
            let mut numbers = version.split('.').map(|it| it.parse().unwrap_or(0_u32));
            (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
        });
        let (directional, point) = match version {
            None => (1.0, 1.0),
            // These versions wrote a lamp's watts unchanged.
            Some(version) if version < (3, 4) => (1.0, 4.0 * PI),
            Some(_) => (LUMENS_PER_WATT, LUMENS_PER_WATT),
        };
        Self { directional: (directional * PI).recip(), point: (point * PI).recip() }
    }
}

fn read_light(json: &Value, node: usize, units: Units) -> Result<Light> {
    let number = |json: &Value, default| json.as_f64().map_or(default, |it| it as f32);
    let color = Vec3::from([0, 1, 2].map(|channel| number(&json["color"][channel], 1.0)));
    let radiance = (color * number(&json["intensity"], 1.0)).max(Vec3::ZERO);
    if !radiance.is_finite() {
        return Err(ModelError::NotFinite("its intensity"));
    }
    let angles = match json["type"].as_str() {
        Some("directional") => {
            let radiance = radiance * units.directional;
            return Ok(Light { node, radiance, shape: LightShape::Directional });
        }
        Some("point") => None,
        Some("spot") => Some([
            number(&json["spot"]["innerConeAngle"], 0.0),
            number(&json["spot"]["outerConeAngle"], FRAC_PI_4),
        ]),
        _ => return Err(ModelError::UnknownValue("type")),
    };
    let radiance = radiance * units.point;
    let range = Some(number(&json["range"], 0.0)).filter(|&range| range > 0.0);
    let range = range.unwrap_or((radiance.max_element() / FAINTEST).sqrt());
    Ok(Light { node, radiance, shape: LightShape::Point { range, angles } })
}
