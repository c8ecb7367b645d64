//! [`ShaderFile`], and the search of its text for parameters.

use mangle_assets::{AssetKind, Loader, decode_text};
use mangle_core::BoxError;

use super::parameter::TYPES;

const MAX_BYTES: usize = 1 << 20;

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
#[derive(Debug)]
pub struct ShaderFile {
    /// With no comments, and each line where it was.
    pub(super) code: String,
    pub(super) uniforms: Vec<Uniform>,
}

#[derive(Debug)]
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
    pub(super) fn has(&self, word: &str) -> bool {
        tokens(&self.code).any(|(_, token)| token == word)
    }

    pub(super) fn parse(text: &str) -> Result<Self, Mistake> {
        let code = without_comments(&text.replace("\r\n", "\n").replace('\r', "\n"))?;
        let (mut uniforms, mut has_function) = (Vec::new(), false);
        let mut tokens = tokens(&code);
        while let Some((line, token)) = tokens.next() {
            match token {
                "uniform" => read_uniforms(&mut tokens, &mut uniforms, line)?,
                "shade" => has_function = true,
                _ if !token.is_ascii() => {
                    return Err((line, format!("GLSL allows `{token}` only in comments")));
                }
                _ => {}
            }
        }
        drop(tokens);
        match has_function {
            true => Ok(Self { code, uniforms }),
            false => Err((1, "a shader needs the function `vec4 shade(Pixel pixel)`".into())),
        }
    }
}

fn without_comments(mut text: &str) -> Result<String, Mistake> {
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
fn tokens(code: &str) -> impl Iterator<Item = (usize, &str)> {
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

/// Reads the rest of a declaration such as `uniform highp float speed, height;`.
fn read_uniforms<'a>(
    tokens: &mut impl Iterator<Item = (usize, &'a str)>,
    uniforms: &mut Vec<Uniform>,
    line: usize,
) -> Result<(), Mistake> {
    let mut words =
        tokens.map(|(_, word)| word).filter(|it| !["lowp", "mediump", "highp"].contains(it));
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
