//! The 3D shaders, each compiled for just the features that a draw needs.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::fmt::Write;
use std::ops::BitOr;

use rustc_hash::FxHashMap;

use super::uniforms::MAX_LAYERS;
use crate::base::error::Error;
use crate::d3::frame::{Instance, MAX_DIRECTIONAL_LIGHTS, MAX_POINT_LIGHTS};
use crate::gpu::{Blocks, Program, Table};
use crate::renderer::Gl;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shader {
    Standard,
    Water,
    Depth,
    Sky,
    BloomDown,
    BloomUp,
    Develop,
    SmoothEdges,
}

impl Shader {
    fn sources(self) -> [&'static str; 2] {
        let (mesh, cover) =
            (include_str!("shaders/mesh.vert"), include_str!("shaders/fullscreen.vert"));
        match self {
            Self::Standard => [mesh, include_str!("shaders/standard.frag")],
            Self::Water => [mesh, include_str!("shaders/water.frag")],
            Self::Depth => [mesh, include_str!("shaders/depth.frag")],
            Self::Sky => [cover, include_str!("shaders/sky.frag")],
            Self::BloomDown => [cover, include_str!("shaders/bloom_down.frag")],
            Self::BloomUp => [cover, include_str!("shaders/bloom_up.frag")],
            Self::Develop => [cover, include_str!("shaders/tone_map.frag")],
            Self::SmoothEdges => [cover, include_str!("shaders/fxaa.frag")],
        }
    }
}

/// What `#include` can name.
const INCLUDES: &[(&str, &str)] = &[
    ("view.glsl", include_str!("shaders/view.glsl")),
    ("lighting.glsl", include_str!("shaders/lighting.glsl")),
    ("lights.glsl", include_str!("shaders/lights.glsl")),
    ("shadows.glsl", include_str!("shaders/shadows.glsl")),
    ("sky.glsl", include_str!("shaders/sky.glsl")),
    ("surface.glsl", include_str!("shaders/surface.glsl")),
    ("varyings.glsl", include_str!("shaders/varyings.glsl")),
];

/// A set of names that are defined for a shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Features(u32);

macro_rules! features {
    ($($name:ident),+ $(,)?) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "spelt as in GLSL")]
        enum Bit { $($name),+ }

        impl Features {
            $(pub(super) const $name: Self = Self(1 << Bit::$name as u32);)+
            const NAMES: &[&str] = &[$(stringify!($name)),+];
        }
    };
}

features! {
    NORMALS, TANGENTS, COLORS, SKINNED, LINES, MASKED, BLENDED, UNLIT,
    COLOR_MAP, METALLIC_ROUGHNESS_MAP, NORMAL_MAP, OCCLUSION_MAP, EMISSIVE_MAP,
    DIRECTIONAL_LIGHTS, POINT_LIGHTS, SHADOWS, SKY,
    FIRST, BLOOM, ACES, MULTISAMPLED,
}

impl Features {
    pub(super) const NONE: Self = Self(0);

    pub(super) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    pub(super) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn header(self) -> String {
        let mut header = String::from("precision highp sampler2D;\n");
        let names = (0..).zip(Self::NAMES).filter(|&(bit, _)| self.has(Self(1 << bit)));
        for (name, value) in names.map(|(_, &name)| (name, 1)).chain([
            ("TABLE_WIDTH", Table::WIDTH),
            ("TEXELS_IN_INSTANCE", size_of::<Instance>() / 16),
            ("MAX_DIRECTIONAL", MAX_DIRECTIONAL_LIGHTS),
            ("MAX_POINTS", MAX_POINT_LIGHTS),
            ("MAX_LAYERS", MAX_LAYERS),
            ("WAVES", crate::d3::water::WAVES),
        ]) {
            let _ = writeln!(header, "#define {name} {value}");
        }
        header
    }
}

impl BitOr for Features {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Default)]
pub(super) struct Programs(FxHashMap<(Shader, Features), Program>);

impl Programs {
    pub(super) fn activate(
        &mut self,
        gl: Gl<'_>,
        blocks: &Blocks,
        shader: Shader,
        features: Features,
    ) -> Result<&Program, Error> {
        let program = match self.0.entry((shader, features)) {
            Occupied(known) => known.into_mut(),
            Vacant(place) => {
                let [vertex, fragment] = shader.sources().map(|it| expand(it, &mut Vec::new()));
                place.insert(Program::link(gl, blocks, &features.header(), [&vertex, &fragment])?)
            }
        };
        program.activate(gl);
        Ok(program)
    }
}

/// Puts each file in where it is first included. The driver reports one that isn't known.
fn expand(source: &str, included: &mut Vec<&'static str>) -> String {
    let mut text = String::new();
    for line in source.lines() {
        let wanted = line.strip_prefix("#include ").map(|name| name.trim_matches('"'));
        match INCLUDES.iter().find(|(name, _)| Some(*name) == wanted) {
            Some((name, _)) if included.contains(name) => {}
            Some((name, source)) => {
                included.push(name);
                text += &expand(source, included);
            }
            None => text.extend([line, "\n"]),
        }
    }
    text
}
