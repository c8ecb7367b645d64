//! Carries the editor over a restart by `cargo mangle watch`.

use mangle_core::log;
use mangle_core::prelude::*;
use mangle_render::{Restarted, Restarting};
use serde::{Deserialize, Serialize};

use crate::editor::{EditorSession, SceneHandover};
use crate::shell::{Shell, ShellHandover};
use crate::{Editor, EditorPlugin};

#[derive(Serialize, Deserialize)]
struct Handover {
    scene: SceneHandover,
    shell: ShellHandover,
}

/// The save in a handover limits its own depth.
fn options() -> ron::Options {
    ron::Options::default().without_recursion_limit()
}

#[system]
pub(crate) fn hand_over_editor(#[event] event: &Restarting, mut cx: Context<EditorPlugin>) {
    if !Restarting::IS_POSSIBLE {
        return;
    }
    let answer = event.0.clone();
    cx.after_frame(move |registry| {
        let Some(mut editor) = Editor::of(registry) else { return Ok(()) };
        let (scene, shell) = (editor.hand_over(), editor.with_shell(|shell, _| shell.hand_over()));
        _ = answer.set(options().to_string(&Handover { scene, shell })?);
        Ok(())
    });
}

/// Only keeps the event, since the init stages may not have run yet.
#[system]
pub(crate) fn take_over_editor(#[event] event: &Restarted, #[extra] session: &mut EditorSession) {
    session.restarted = Restarting::IS_POSSIBLE.then(|| event.clone());
}

impl Editor<'_> {
    pub(crate) fn finish_restart(&mut self) {
        if Restarting::IS_POSSIBLE
            && let Some(Restarted { text, has_loaded }) = self.session().restarted.take()
        {
            let taken = options().from_str(&text).map_err(Into::into).and_then(|handover| {
                let Handover { scene, shell } = handover;
                let taken = self.take_over(scene, has_loaded);
                self.with_shell(|panels: &mut Shell, editor| panels.take_over(shell, editor));
                taken.map_err(mangle_core::BoxError::from)
            });
            if let Err(cause) = taken {
                let text =
                    format!("The editor can't carry on: {cause}. Edits stay in .unsaved files.");
                log::warn!("{text}");
                // Opening the game's own scene has notices too, and the last one shows.
                self.begin_frame();
                self.report(Err::<(), _>(text));
            }
        }
    }
}
