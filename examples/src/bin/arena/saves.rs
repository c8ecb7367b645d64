//! Saving and loading. The schema knows every type, so a save is one call and lists nothing.

use std::path::{Path, PathBuf};

use mangle_core::{FileError, Restored, Save, Value, file};

use crate::prelude::*;
use crate::session::in_battle;
use crate::view::notices::Notice;

#[derive(Schema)]
#[mangle(plugin, extra(SaveFile), systems(save_or_load, end_old_pause))]
pub struct Saves;

/// It belongs to this run and not to the game, so a load leaves it alone.
#[derive(Mangle)]
#[mangle(leaf, transient)]
pub struct SaveFile(pub PathBuf);

impl Default for SaveFile {
    fn default() -> Self {
        Self(file::user_folder("mangle-arena").join("save.ron"))
    }
}

pub const VERSION: u32 = 2;

/// Reads a save of this version or an earlier one.
pub fn read(path: &Path) -> Result<Save, FileError> {
    let mut save = Save::read(path)?;
    if save.game_version() < 1 {
        // Each spark was a row, which is no loss.
        save.remove_type("Particle");
        for name in Vec::from_iter(save.types().map(String::from)) {
            save.rows_mut(&name).for_each(remove_flashes);
        }
    }
    if save.game_version() < 2 {
        // Only a battle could be saved, and `Session` had its phase and its generators.
        let mut take = |name| save.extra_mut("Session").and_then(|it| it.remove(name));
        let [phase, ..] = ["phase", "dice", "glitter", "cast"].map(&mut take);
        let pause = Some(Phase::Paused).filter(|it| Value::of(it).ok() == phase);
        let phase = Value::of(&States::entered(Phase::Playing, pause)).expect("it is plain data");
        save.set_extra("States<Phase>", phase);
        save.set_game_version(2);
    }
    Ok(save)
}

/// Up to version 1, the game paused by these two switches.
#[system]
fn end_old_pause(
    #[event] _: &Restored,
    #[extra] speed: &mut AnimationSpeed,
    mut cx: Context<Saves>,
) {
    cx.set_game_time_paused(false);
    *speed = 1.0;
}

/// Each hull flashed by a number of its own, and a second sprite.
fn remove_flashes(value: &mut Value) {
    if let Value::Struct(fields) = value {
        fields.retain(|(name, _)| name != "flash" && name != "glint");
        fields.iter_mut().for_each(|(_, field)| remove_flashes(field));
    } else if let Some(items) = value.as_list_mut() {
        items.iter_mut().for_each(remove_flashes);
    }
}

/// No system may be running while the whole registry is read or replaced, so both wait.
#[system]
fn save_or_load(
    #[event] pressed: &KeyPressed,
    #[extra] file: &SaveFile,
    #[extra] phase: &States<Phase>,
    mut cx: Context<Saves>,
) {
    let path = file.0.clone();
    match pressed.key {
        Key::F5 if !in_battle(phase) => cx.post(Notice::bad("There is no battle to save")),
        Key::F5 => cx.after_frame(move |registry| {
            let notice = match registry.save().and_then(|save| save.write(path)) {
                Ok(()) => Notice::good("Saved"),
                Err(error) => Notice::bad(format!("Can't save: {error}")),
            };
            Ok(registry.emit(notice)?)
        }),
        Key::F9 => cx.after_frame(move |registry| {
            let notice = match read(&path).and_then(|save| registry.load(&save)) {
                Ok(()) => Notice::good("Loaded"),
                Err(error) if error.is_not_found() => Notice::bad("There is no save yet"),
                Err(error) => Notice::bad(format!("Can't load: {error}")),
            };
            Ok(registry.emit(notice)?)
        }),
        _ => {}
    }
}
