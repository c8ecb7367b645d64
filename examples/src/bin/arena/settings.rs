//! The settings screen. `App::settings` keeps all of this between runs.

use crate::prelude::*;

#[system(when = Phase::Settings)]
pub fn show(
    #[extra] ui: &mut Ui,
    #[extra] phase: &mut States<Phase>,
    #[extra] window: &mut Window,
    #[extra] actions: &mut Actions,
    #[cfg(feature = "sound")]
    #[extra]
    audio: &mut Audio,
) {
    ui.dialog("Settings", |ui| {
        #[cfg(feature = "sound")]
        {
            ui.slider("Music", &mut audio.music_volume, 0.0..=1.0);
            ui.slider("Effects", &mut audio.effects_volume, 0.0..=1.0);
        }
        ui.fullscreen("Fullscreen", window);
        ui.bindings(actions.bindings_mut(), 0, window);
        if ui.button("Back").clicked() || ui.back() {
            phase.pop();
        }
    });
}
