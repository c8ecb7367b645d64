//! The schema that joins the editor to a game.

use mangle_core::prelude::*;
use mangle_render::assets::SceneInstance;
use mangle_render::{OpeningSettings, RenderPlugin};
use serde::{Deserialize, Serialize};

use crate::Editor;
use crate::editor::EditorSession;
use crate::host::HostSlot;
use crate::restart::{hand_over_editor, take_over_editor};

/// Opens the game in the editor: list it in `plugins(..)`.
///
/// The game starts frozen, after its init stages. The editor takes the scene of the game's first
/// `SceneInstance`, or if there is none starts an empty one.
#[derive(Schema)]
#[mangle(plugins(RenderPlugin), types(EditedScene), extra(EditorSession, HostSlot))]
#[mangle(systems(freeze_for_editor, run_editor, hand_over_editor, take_over_editor))]
#[mangle(systems(shield_settings))]
pub struct EditorPlugin;

/// Holds the scene for a game that has no `SceneInstance` of its own.
#[derive(Mangle, Clone, Serialize, Deserialize)]
pub struct EditedScene(pub(crate) SceneInstance);

#[system(stage = PreInit)]
fn freeze_for_editor(#[extra] session: &EditorSession, mut cx: Context<EditorPlugin>) {
    if !session.is_dismissed && !session.is_playing() {
        cx.set_frozen(true);
    }
}

#[system(stage = Last)]
fn run_editor(#[extra] session: &EditorSession, mut cx: Context<EditorPlugin>) {
    if !session.is_dismissed {
        cx.after_frame(show_editor);
    }
}

fn show_editor(registry: &mut AnyRegistry) -> SystemResult {
    let Some(mut editor) = Editor::of(registry) else { return Ok(()) };
    editor.finish_restart();
    editor.begin_frame();
    editor.show();
    Ok(())
}

/// What is tried out in the editor must not reach the player's settings file.
#[system]
fn shield_settings(#[event] event: &OpeningSettings, #[extra] session: &EditorSession) {
    if !session.is_dismissed {
        _ = event.0.set(());
    }
}
