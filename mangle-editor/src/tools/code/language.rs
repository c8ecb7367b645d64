//! What differs between scripts and shaders.

use mangle_render::ShaderFile;

use crate::Editor;
use crate::assets::FileKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    #[cfg(feature = "script")]
    Rhai,
    Glsl,
}

#[cfg(feature = "script")]
const RHAI_KEYWORDS: &str = "as break catch const continue do else export false fn for global if import in let \
                             loop private return switch this throw true try until while";

const GLSL_KEYWORDS: &str = "break case const continue default discard do else false for highp if in inout lowp \
                             mediump out precision return struct switch true uniform while \
                             void bool int uint float vec2 vec3 vec4 bvec2 bvec3 bvec4 ivec2 ivec3 ivec4 \
                             uvec2 uvec3 uvec4 mat2 mat3 mat4 sampler2D Pixel Surface Vertex";

/// Has no uniform, so that it works with any struct, as a material or as a pass.
const NEW_SHADER: &str = "\
// Declare each field of the struct as a uniform, such as `uniform float amount;`.

vec4 shade(Pixel pixel) {
    return pixel.color;
}
";

impl Language {
    /// `None` for files that the editor can't edit as text.
    pub(crate) fn of(path: &str) -> Option<Self> {
        match FileKind::of(path) {
            #[cfg(feature = "script")]
            FileKind::Script => Some(Self::Rhai),
            FileKind::Shader => Some(Self::Glsl),
            _ => None,
        }
    }

    pub(super) fn file_kind(self) -> FileKind {
        match self {
            #[cfg(feature = "script")]
            Self::Rhai => FileKind::Script,
            Self::Glsl => FileKind::Shader,
        }
    }

    pub(super) fn is_keyword(self, word: &str) -> bool {
        let keywords = match self {
            #[cfg(feature = "script")]
            Self::Rhai => RHAI_KEYWORDS,
            Self::Glsl => GLSL_KEYWORDS,
        };
        keywords.split(' ').any(|keyword| keyword == word)
    }

    /// The text of a new file.
    pub(super) fn template(self) -> &'static str {
        match self {
            #[cfg(feature = "script")]
            Self::Rhai => "fn update(seconds) {\n}\n",
            Self::Glsl => NEW_SHADER,
        }
    }

    pub(super) fn reload(self, path: &str, editor: &Editor) {
        let (assets, path) = (editor.assets(), path.to_owned());
        match self {
            #[cfg(feature = "script")]
            Self::Rhai => assets.reload::<mangle_script::ScriptFile>(&path.into()),
            Self::Glsl => assets.reload::<ShaderFile>(&path.into()),
        }
    }
}
