//! The examples are the programs in `src/bin`. This library has what several of them share, and
//! lets the package depend on itself, which turns its features on for its tests.

use mangle_core::AnyRegistry;

/// Obeys `--edit`. Without the flag, a game that has the editor built in sends it away.
pub fn set_editing(registry: &mut AnyRegistry, edits: bool) {
    #[cfg(feature = "editor")]
    if let Some(editor) = mangle_editor::Editor::of(registry).filter(|_| !edits) {
        editor.dismiss();
    }
    #[cfg(not(feature = "editor"))]
    if let (_, true) = (registry, edits) {
        eprintln!("error: --edit needs the `editor` feature; `scripts/run` turns that on");
        std::process::exit(2);
    }
}

/// The blocks of a page of the manual that are in one language, in order.
pub fn on_the_page(page: &str, language: &str) -> String {
    let fence = format!("```{language}\n");
    Vec::from_iter(page.split(&fence).skip(1).filter_map(|rest| rest.split("```").next()))
        .join("\n")
}
