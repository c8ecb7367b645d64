//! Save slots. The schema knows every type, so a save lists nothing.

use std::path::PathBuf;

use mangle_core::{Save, file};

use crate::prelude::*;

#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub struct Slots {
    /// In place of the player's folder.
    pub folder: Option<PathBuf>,
    files: Vec<(PathBuf, String)>,
}

#[system(on_enter = Screen::Saving | Screen::Loading)]
pub fn describe(#[extra] slots: &mut Slots) {
    let folder = slots.folder.clone().unwrap_or_else(|| file::user_folder(crate::NAME));
    slots.files = Vec::from_iter((1..=3).map(|number| {
        let path = folder.join(format!("slot-{number}.ron"));
        let label = match Save::read(&path).map(|save| save.extra("Score")?.to::<Score>().ok()) {
            Ok(Some(Score { level, coins, .. })) => format!("{number}: {level}, {coins} coins"),
            Err(error) if error.is_not_found() => format!("{number}: empty"),
            _ => format!("{number}: damaged"),
        };
        (path, label)
    }));
}

#[system(when = Screen::Saving | Screen::Loading)]
pub fn choose(
    #[extra] ui: &mut Ui,
    #[extra] screen: &mut States<Screen>,
    #[extra] slots: &Slots,
    mut cx: Context<Game>,
) {
    let is_saving = screen.is(Screen::Saving);
    ui.dialog(if is_saving { "Save" } else { "Load" }, |ui| {
        for (path, label) in slots.files.iter().cloned() {
            if ui.button(label).clicked() {
                // The save holds this change too, so a loaded game starts in the pause menu.
                screen.pop();
                cx.after_frame(move |game| {
                    let outcome = match is_saving {
                        true => game.save().and_then(|save| save.write(path)),
                        false => Save::read(path).and_then(|save| game.load(&save)),
                    };
                    if let Some((error, screen)) = outcome.err().zip(game.extra_of_mut()) {
                        States::push(screen, Screen::Talking(error.to_string()));
                    }
                    Ok(())
                });
            }
        }
        crate::menus::back(ui, "Back", screen);
    });
}
