//! [`ShaderFile`], and the search of its text for parameters.

use mangle_assets::{AssetKind, Loader, decode_text};
use mangle_core::BoxError;

use super::parameter::TYPES;

const MAX_BYTES: usize = 1 << 20;
/// In metres, for a shader that moves vertices and doesn't say how far.
const DEFAULT_REACH: f32 = 1.0;

/// The asset that `#[shader(file = ..)]` names. Load it ahead, and a material is drawn from its first
/// frame on.
///
/// ```
/// use mangle_render::prelude::*;
///
/// fn preload(assets: &Assets) {
///     assets.load(&Asset::<mangle_render::ShaderFile>::new("water.glsl"));
/// }
/// ```
#[derive(Debug, PartialEq)]
pub struct ShaderFile {
    /// With no comments, and each line where it was.
    pub(super) code: String,
    pub(super) uniforms: Vec<Uniform>,
    pub(super) has_shade: bool,
    pub(super) has_surface: bool,
    pub(super) has_vertex: bool,
    /// How far `vertex` may move a vertex, in metres.
    pub(super) reach: f32,
}

#[derive(Debug, PartialEq)]
pub(super) struct Uniform {
    pub(super) name: String,
    /// A row of [`TYPES`].
    pub(super) ty: (&'static str, &'static str),
    pub(super) line: usize,
}

/// A line, counted from 1, and what is wrong there.
pub(super) type Mistake = (usize, String);

impl AssetKind for ShaderFile {
    fn load(bytes: &[u8], _: &mut Loader) -> Result<Self, BoxError> {
        if bytes.len() > MAX_BYTES {
            return Err(format!("a shader has at most {MAX_BYTES} bytes").into());
        }
        Self::parse(&decode_text(bytes)?)
            .map_err(|(line, cause)| format!("line {line}: {cause}").into())
    }
}

impl ShaderFile {
    /// Looks for the mistakes that would stop a text from loading. The driver finds any others when the
    /// shader is first drawn with.
    ///
    /// # Errors
    ///
    /// The line of the first mistake, counted from 1, and its cause.
    pub fn check(text: &str) -> Result<(), (usize, String)> {
        Self::parse(text).map(drop)
    }

    pub(super) fn has(&self, word: &str) -> bool {
        tokens(&self.code).any(|(_, token)| token == word)
    }

    pub(super) fn parse(text: &str) -> Result<Self, Mistake> {
        let text = join_continued_lines(&text.replace("\r\n", "\n").replace('\r', "\n"));
        let code = without_precisions(&without_preamble(&without_comments(&text)?));
        let mut uniforms = Vec::new();
        let words: Vec<_> = tokens(&code).collect();
        let mut rest = words.iter().copied();
        while let Some((line, token)) = rest.next() {
            match token {
                "uniform" => read_uniforms(&mut rest, &mut uniforms, line)?,
                _ if !token.is_ascii() => {
                    return Err((line, format!("GLSL allows `{token}` only in comments")));
                }
                _ => {}
            }
        }
        let words: Vec<_> = words.into_iter().map(|(_, token)| token).collect();
        // The argument's type tells the function from a helper of the same name.
        let [has_shade, has_surface, has_vertex] =
            [("shade", "Pixel"), ("surface", "Surface"), ("vertex", "Vertex")].map(|(name, ty)| {
                let mut rests = (0..words.len()).map(|start| &words[start..]);
                rests
                    .any(|it| it.starts_with(&[name, "("]) && it.iter().take(5).any(|it| *it == ty))
            });
        if !(has_shade || has_surface || has_vertex) {
            let cause = "a shader needs the function `vec4 shade(Pixel pixel)`, or for a mesh \
                `void surface(inout Surface it)` or `void vertex(inout Vertex it)`";
            return Err((1, cause.into()));
        }
        let reach = read_reach(&code)?.unwrap_or(if has_vertex { DEFAULT_REACH } else { 0.0 });
        Ok(Self { code, uniforms, has_shade, has_surface, has_vertex, reach })
    }
}

/// Finds a line such as `#pragma reach 2.5`, which drivers ignore.
fn read_reach(code: &str) -> Result<Option<f32>, Mistake> {
    let found = (1..).zip(code.lines()).find_map(|(number, line)| {
        let pragma = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("pragma")?;
        Some((number, pragma.trim_start().strip_prefix("reach")?))
    });
    let Some((line, metres)) = found else { return Ok(None) };
    match metres.trim().parse() {
        Ok(metres @ 0.0..=1e6) => Ok(Some(metres)),
        _ => {
            Err((line, "write the reach as `#pragma reach 2.5`, from 0 to a million metres".into()))
        }
    }
}

/// Joins each line that ends in `\` to the next, which GLSL 3.30 doesn't do. Empty lines follow, so
/// that later lines keep their numbers.
fn join_continued_lines(text: &str) -> String {
    let (mut joined, mut owed_lines) = (String::new(), 0);
    for line in text.split_inclusive('\n') {
        if let Some(start) = line.strip_suffix("\\\n") {
            joined += start;
            owed_lines += 1;
        } else {
            joined += line;
            joined.extend(std::iter::repeat_n('\n', std::mem::take(&mut owed_lines)));
        }
    }
    joined
}

/// Removes a pasted shader's `#version`, `#extension` and `precision` lines. The engine's code comes
/// first, so a driver would refuse them, or round the parameters to a lower precision.
fn without_preamble(code: &str) -> String {
    code.split_inclusive('\n').map(without_preamble_in_line).collect()
}

fn without_preamble_in_line(mut line: &str) -> &str {
    let directive = line.trim_start().strip_prefix('#').and_then(|it| it.split_whitespace().next());
    if matches!(directive, Some("version" | "extension")) {
        return "\n";
    }
    while let Some((statement, rest)) = line.split_once(';')
        && statement.split_whitespace().next() == Some("precision")
    {
        line = rest;
    }
    line
}

/// Removes `lowp`, `mediump` and `highp`. A game's `sampler2D` becomes a struct, which can have none.
fn without_precisions(code: &str) -> String {
    let ends_word = |it: char| !it.is_ascii_alphanumeric() && it != '_';
    let kept = code.split_inclusive(ends_word).map(|piece| {
        let word = piece.trim_end_matches(ends_word);
        if ["lowp", "mediump", "highp"].contains(&word) { &piece[word.len()..] } else { piece }
    });
    kept.collect()
}

pub(super) fn without_comments(mut text: &str) -> Result<String, Mistake> {
    let mut code = String::new();
    while let Some((before, after)) = text.split_once('/') {
        code += before;
        text = if after.starts_with('/') {
            &after[after.find('\n').unwrap_or(after.len())..]
        } else if let Some(comment) = after.strip_prefix('*') {
            let unclosed = || (code.matches('\n').count() + 1, "this comment has no `*/`".into());
            let (comment, rest) = comment.split_once("*/").ok_or_else(unclosed)?;
            code.extend([" "].into_iter().chain(comment.matches('\n')));
            rest
        } else {
            code.push('/');
            after
        };
    }
    Ok(code + text)
}

/// The words and the other characters outside directives, each with its line.
pub(super) fn tokens(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(code.lines()).filter(|(_, line)| !line.trim_start().starts_with('#'));
    lines.flat_map(|(number, mut line)| {
        std::iter::from_fn(move || {
            line = line.trim_ascii_start();
            let word = line.find(|it: char| !it.is_ascii_alphanumeric() && it != '_');
            let token;
            (token, line) =
                line.split_at(word.unwrap_or(line.len()).max(line.chars().next()?.len_utf8()));
            Some((number, token))
        })
    })
}

/// Reads the rest of a declaration such as `uniform float speed, height;`.
fn read_uniforms<'a>(
    tokens: &mut impl Iterator<Item = (usize, &'a str)>,
    uniforms: &mut Vec<Uniform>,
    line: usize,
) -> Result<(), Mistake> {
    let mut words = tokens.map(|(_, word)| word);
    let written = words.next().unwrap_or_default();
    let Some(&ty) = TYPES.iter().find(|(name, _)| *name == written) else {
        let names = TYPES.map(|(name, _)| name).join(", ");
        return Err((line, format!("a parameter can't be a `{written}`, but only one of {names}")));
    };
    loop {
        let name = words.next().unwrap_or_default().to_owned();
        let cause = match words.next() {
            Some(end @ (";" | ",")) => {
                uniforms.push(Uniform { name, ty, line });
                if end == ";" {
                    return Ok(());
                }
                continue;
            }
            Some("=") => "takes its value from the struct's field",
            Some("[") => "can't be an array",
            _ => "needs a `;` after it",
        };
        return Err((line, format!("the parameter `{name}` {cause}")));
    }
}
