//! Puts a game's shader together with the engine's shaders for meshes.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::file::{ShaderFile, tokens, without_comments};
use super::frame::ShaderInfo;
use super::source::{RENAMED, game_code};
use crate::d3::passes::MeshVariant;

/// For each stage, the built-in variables that only the other stage has, and their stand-ins.
const FOREIGN: [&[(&str, &str)]; 2] = [
    &[("gl_FragCoord", "vec4(1.0)"), ("gl_FrontFacing", "true"), ("gl_PointCoord", "vec2(0.0)")],
    &[("gl_VertexID", "(0)"), ("gl_InstanceID", "(0)")],
];

/// The vertex and the fragment shader.
pub(super) fn sources(variant: MeshVariant, file: &ShaderFile, info: &ShaderInfo) -> [String; 2] {
    let flags = [
        ("SHADED", true),
        ("MOVES_VERTICES", file.has_vertex),
        ("HAS_SURFACE", file.has_surface),
        ("HAS_SHADE", file.has_shade),
    ];
    let flags: String = flags
        .iter()
        .filter(|it| it.1)
        .map(|(name, _)| format!("#define MANGLE_{name}\n"))
        .collect();
    let join = |engine: &str, glue: &str, foreign: &[(&str, &str)]| {
        let mut text = [&flags, engine].concat();
        // Renaming the game's side leaves the engine's uniforms with the names that they are set by.
        for name in global_names(&without_comments(engine).unwrap_or_default()) {
            _ = writeln!(text, "#define {name} {RENAMED}{name}");
        }
        text.extend([include_str!("glsl/inputs.glsl"), glue]);
        for name in variant.defines().map(|it| it.0).chain(["SHARP", "VARYING"]) {
            _ = writeln!(text, "#undef {name}");
        }
        let code = game_code(file, info);
        text + &foreign.iter().fold(code, |code, (name, stand_in)| code.replace(name, stand_in))
    };
    let [vertex, fragment] = variant.sources();
    let vertex = match file.has_vertex {
        true => join(&vertex, include_str!("glsl/mesh.vert"), FOREIGN[0]),
        false => [&*flags, &vertex].concat(),
    };
    [vertex, join(&fragment, include_str!("glsl/mesh.frag"), FOREIGN[1])]
}

/// The functions, structs, constants and variables that the engine's code declares with no prefix.
fn global_names(code: &str) -> BTreeSet<&str> {
    let tokens: Vec<_> = tokens(code).map(|(_, token)| token).collect();
    let is_word = |token: &str| token.starts_with(|it: char| it.is_ascii_alphabetic());
    let (mut names, mut depth) = (BTreeSet::new(), 0_usize);
    for &[earlier, before, token, after] in tokens.array_windows() {
        match token {
            // The members of a uniform block are global too.
            "{" if earlier == "uniform" => {}
            "{" | "(" => depth += 1,
            "}" | ")" => depth = depth.saturating_sub(1),
            _ if depth > 0 || !is_word(token) || token.starts_with("mangle_") => {}
            _ if (is_word(before) || before == ",") && "(;,=[{".contains(after) => {
                names.insert(token);
            }
            _ => {}
        }
    }
    names
}

#[test]
fn each_function_is_valid_glsl_beside_names_that_the_engine_has() {
    use super::frame::ShaderSource;
    use super::source::Usage;

    const SHARED: &str = "
        uniform vec4 tint; uniform float time; uniform sampler2D color_map;
        const int WAVES = 3;
        struct Point { vec3 position; };
        vec4 fetch(vec2 uv) { return texture(color_map, uv) * tint * time * float(WAVES); }";
    const VERTEX: &str = "
        void vertex(inout Vertex it) { it.position += fetch(it.uv).xyz * float(gl_VertexID); }";
    const SURFACE: &str = "
        void surface(inout Surface it) {
            if (gl_FrontFacing && gl_FragCoord.x > fwidth(it.time)) discard; else it.color = fetch(it.uv);
            it.normal = cross(dFdx(it.position), dFdy(it.position)) + color_at(it.uv).xyz;
        }";
    const SHADE: &str = "vec4 shade(Pixel pixel) { return fetch(pixel.position); }";
    let parameters = &["tint", "time", "color_map"];
    let info = ShaderInfo { name: "", source: ShaderSource::File(""), parameters };
    let mut validator = crate::gpu::validator::Validator::default();
    for functions in [[VERTEX, SURFACE], [VERTEX, ""], [SHADE, ""]] {
        let file = ShaderFile::parse(&(SHARED.to_owned() + &functions.concat())).unwrap();
        for variant in MeshVariant::samples() {
            let usage = Usage::Mesh { variant, is_sharp: false };
            let [vertex, fragment] = usage.sources(&file, &info);
            validator.add([&vertex, &fragment], &usage.defines());
        }
    }
    assert_eq!(validator.run(), Ok(()));
}
