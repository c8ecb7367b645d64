//! Puts a game's shader together with the engine's, and finds its lines in a driver's log.

use std::fmt::Write;

use super::file::{Mistake, ShaderFile};
use super::frame::ShaderInfo;
use crate::d2::lights::gpu::LIT_QUAD;
use crate::d2::passes::COVER_VIEWPORT;
use crate::d2::passes::quads::{SOURCES as QUAD, Variant};

/// The global names of the quad shader. They are renamed, so that a game's shader can have them.
const QUAD_NAMES: [&str; 10] = [
    "tint",
    "bounds",
    "style",
    "local",
    "flash",
    "clip_position",
    "level",
    "pixel",
    "image_color",
    "signed_distance",
];

/// The prefix of a game's names that the engine's mesh shaders have too.
pub(super) const RENAMED: &str = "mangle_game_";

/// What a shader is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    Quads(Variant),
    Pass {
        is_sharp: bool,
    },
    #[cfg(feature = "3d")]
    Mesh {
        variant: crate::d3::passes::MeshVariant,
        is_sharp: bool,
    },
}

impl Usage {
    pub(super) fn defines(self) -> Vec<(&'static str, usize)> {
        match self {
            Self::Quads(variant) => variant.defines().into(),
            Self::Pass { is_sharp } => vec![("SHARP", is_sharp.into())],
            #[cfg(feature = "3d")]
            Self::Mesh { variant, is_sharp } => {
                variant.defines().chain([("SHARP", is_sharp.into())]).collect()
            }
        }
    }

    /// The vertex and the fragment shader. The game's code comes last, so that a name that it
    /// shares with the engine is reported at one of its own lines.
    pub(super) fn sources(self, file: &ShaderFile, info: &ShaderInfo) -> [String; 2] {
        let renames = QUAD_NAMES.map(|name| format!("#define {name} mangle_{name}\n")).concat();
        let (vertex, main) = match self {
            Self::Quads(_) => {
                (QUAD[0], [QUAD[1], LIT_QUAD, include_str!("glsl/material.frag")].concat())
            }
            Self::Pass { .. } => {
                let define =
                    if file.has("before_blur") { "#define MANGLE_HAS_BEFORE_BLUR" } else { "" };
                (COVER_VIEWPORT, [define, include_str!("glsl/pass.frag")].concat())
            }
            #[cfg(feature = "3d")]
            Self::Mesh { variant, .. } => return super::mesh_source::sources(variant, file, info),
        };
        let mut fragment = [&renames, include_str!("glsl/inputs.glsl"), &main].concat();
        for name in QUAD_NAMES.into_iter().chain(self.defines().into_iter().map(|it| it.0)) {
            _ = writeln!(fragment, "#undef {name}");
        }
        [renames + vertex, fragment + &game_code(file, info)]
    }

    /// Whether the file has a function that this usage calls.
    pub(super) fn suits(self, file: &ShaderFile) -> bool {
        match self {
            Self::Quads(_) | Self::Pass { .. } => file.has_shade,
            #[cfg(feature = "3d")]
            Self::Mesh { .. } => true,
        }
    }
}

/// The game's code, and the function that fills in its parameters.
pub(super) fn game_code(file: &ShaderFile, info: &ShaderInfo) -> String {
    let (macros, code) = (include_str!("glsl/parameters.glsl"), &file.code);
    let mut text = format!("{macros}#line 1\n{code}\nvoid mangle_load(int mangle_first) {{\n");
    for (index, &name) in info.parameters.iter().enumerate() {
        if let Some(uniform) = file.uniforms.iter().find(|it| it.name == name) {
            let value = uniform.ty.1.replace('$', &format!("mangle_value(mangle_first + {index})"));
            _ = writeln!(text, "{name} = {value};");
        }
    }
    text + "}\n"
}

/// The first few errors of a driver's log. A line number past the file is its last line.
pub(super) fn mistakes(log: &str, file: &ShaderFile) -> Vec<Mistake> {
    let last_line = file.code.lines().count().max(1);
    // Mesa writes `0:12(5): error: ..`, NVIDIA `0(12) : error ..`, and the others `ERROR: 0:12: ..`.
    let located = |line: &str| {
        let rest =
            line.trim_start_matches("ERROR: ").strip_prefix('0')?.strip_prefix([':', '('])?;
        let number: usize = rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()?;
        let cause = rest.split_once(": ")?.1.trim_start_matches("error: ");
        (!cause.starts_with("warning"))
            .then(|| (number.clamp(1, last_line), cause.replace(RENAMED, "")))
    };
    let found: Vec<_> = log.lines().filter_map(located).take(5).collect();
    if found.is_empty() { vec![(1, log.trim_end_matches(['\0', '\n']).to_owned())] } else { found }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::validator::Validator;
    use crate::shaders::frame::ShaderSource;

    #[test]
    fn each_drivers_log_gives_its_lines() {
        let file = ShaderFile::parse(&format!("shade(Pixel{}", "\n".repeat(20))).unwrap();
        for (log, cause) in [
            ("0:3(1): warning: unused\n0:12(5): error: `a' undeclared\n", "`a' undeclared"),
            ("0(12) : error C1503: undefined variable", "error C1503: undefined variable"),
            ("WARNING: 0:3: unused\nERROR: 0:12: 'a' : undeclared\n\0", "'a' : undeclared"),
        ] {
            assert_eq!(mistakes(log, &file), [(12, cause.to_owned())]);
        }
        assert_eq!(mistakes("0:99(1): error: end", &file), [(20, "end".to_owned())]);
    }

    #[test]
    fn the_effects_and_each_type_of_parameter_are_valid_glsl() {
        const EVERY_TYPE: &str = "
            uniform float a; uniform int b; uniform uint c; uniform bool d;
            uniform vec2 e; uniform vec3 f; uniform vec4 tint; uniform lowp sampler2D h;
            vec4 shade(Pixel pixel) {
                return texture(h, e) + texelFetch(h, textureSize(h, 0), 0) + color_at(e);
            }";
        let effects = [
            include_str!("glsl/bloom.glsl"),
            include_str!("glsl/color_grade.glsl"),
            include_str!("glsl/crt.glsl"),
            include_str!("glsl/vignette.glsl"),
        ];
        let passes =
            effects.into_iter().chain([EVERY_TYPE]).map(|it| (it, Usage::Pass { is_sharp: false }));
        let materials = [false, true].map(|it| (EVERY_TYPE, Usage::Quads(Variant::shaded(it, it))));
        let mut validator = Validator::default();
        for (text, usage) in passes.chain(materials) {
            let file = ShaderFile::parse(text).unwrap();
            let names = file.uniforms.iter().map(|it| &*it.name.clone().leak());
            let parameters = names.collect::<Vec<_>>().leak();
            let info = ShaderInfo { name: "", source: ShaderSource::File(""), parameters };
            let [vertex, fragment] = usage.sources(&file, &info);
            validator.add([&vertex, &fragment], &usage.defines());
        }
        assert_eq!(validator.run(), Ok(()));
    }
}
