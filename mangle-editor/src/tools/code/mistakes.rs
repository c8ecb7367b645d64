//! Finds what is wrong with a script or a shader.

use mangle_render::{Asset, Canvas, ShaderFile};
#[cfg(feature = "script")]
use mangle_script::{Script, ScriptFailed, ScriptPlugin, Scripts};

use super::language::Language;
use crate::Editor;

#[derive(Clone)]
pub(crate) struct Mistake {
    /// Counted from 1, as is the column.
    pub(super) line: Option<usize>,
    pub(super) column: Option<usize>,
    pub(super) cause: String,
    /// The cause with its file and line.
    pub(crate) report: String,
}

/// The first mistake that can be found in a text without running it.
#[cfg_attr(not(feature = "script"), expect(unused_variables, reason = "`editor` is for scripts"))]
pub(super) fn in_text(path: &str, text: &str, editor: &mut Editor) -> Option<Mistake> {
    match Language::of(path)? {
        #[cfg(feature = "script")]
        Language::Rhai => {
            editor.registry().extra_of::<Scripts>()?;
            let check = |mut world: mangle_core::World<ScriptPlugin>| {
                Scripts::check(&mut world, path, text).err()
            };
            editor.registry_mut().with_world(check).ok().flatten().as_ref().map(Mistake::from)
        }
        Language::Glsl => {
            let (line, cause) = ShaderFile::check(text).err()?;
            let report = format!("{path}:{line}: {cause}");
            Some(Mistake { line: Some(line), column: None, cause, report })
        }
    }
}

/// The mistakes that the game has met in using a saved file.
pub(crate) fn in_use(path: &str, editor: &mut Editor) -> Vec<Mistake> {
    match Language::of(path) {
        #[cfg(feature = "script")]
        Some(Language::Rhai) => Vec::from_iter(of_script(path, editor)),
        Some(Language::Glsl) => of_shader(path, editor),
        None => Vec::new(),
    }
}

fn of_shader(path: &str, editor: &Editor) -> Vec<Mistake> {
    if let Some(error) = editor.assets().error(&Asset::<ShaderFile>::from(path.to_owned())) {
        let report = error.to_string();
        return vec![Mistake { line: None, column: None, cause: report.clone(), report }];
    }
    let parse = |report: &str| {
        let (line, cause) = report.strip_prefix(path)?.strip_prefix(':')?.split_once(": ")?;
        let (line, cause) = (Some(line.parse().ok()?), cause.to_owned());
        Some(Mistake { line, column: None, cause, report: report.to_owned() })
    };
    let errors = editor.extra::<Canvas>().shader_errors();
    errors.iter().flat_map(|error| error.lines()).filter_map(parse).collect()
}

#[cfg(feature = "script")]
fn of_script(path: &str, editor: &mut Editor) -> Option<Mistake> {
    let scripts = editor.registry().extra_of::<Scripts>()?;
    scripts.error(&path.to_owned().into()).map(Mistake::from).or_else(|| {
        editor.world(|world| {
            let mut errors = world.iter::<&Script>().filter_map(Script::error);
            errors.find(|it| it.file == path).map(Mistake::from)
        })
    })
}

#[cfg(feature = "script")]
impl From<&ScriptFailed> for Mistake {
    fn from(failure: &ScriptFailed) -> Self {
        let ScriptFailed { line, column, ref message, .. } = *failure;
        Self { line, column, cause: message.clone(), report: failure.to_string() }
    }
}
