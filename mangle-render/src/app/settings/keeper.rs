//! Reads the settings file into a game, watches the game for changes, and writes them.

use std::io::{self, ErrorKind};
use std::path::Path;

use mangle_core::prelude::*;
use mangle_core::{file, log};

use super::document::Document;
use super::{Kept, SettingsFile};
use crate::actions::Actions;
use crate::app::App;
use crate::app::tool_events::OpeningSettings;
use crate::canvas::Canvas;
use crate::window::Window;

/// How often the settings are looked at. They are written once two looks in a row find the same.
const LOOK_SECONDS: f32 = 0.5;

pub(in crate::app) trait Keep {
    /// Gives the settings to a registry that has replaced the first.
    fn restore(&mut self, app: &App, game: &mut AnyRegistry);
    fn after_frame(&mut self, game: &mut AnyRegistry, seconds: f32);
    fn finish(&mut self, game: &mut AnyRegistry);
}

struct Keeper {
    file: SettingsFile,
    /// What the file should hold.
    document: Document,
    /// The game's values at the last look. Only what differs from them enters `document`, which
    /// keeps out the game's defaults and the command line's `--fullscreen`.
    seen: Document,
    is_unwritten: bool,
    /// After a failure the next try waits for a change, or for the end.
    has_failed: bool,
    /// The bytes of a file that wasn't fully understood, until a copy is made.
    to_copy: Option<Vec<u8>>,
    seconds: f32,
}

pub(super) fn open(app: &App, file: &SettingsFile, game: &mut AnyRegistry) -> Kept {
    if file.is_players && (app.is_headless() || is_edited(game)) {
        return None;
    }
    let path = file.path.display();
    if let Some(Err(cause)) = file.own.map(|own| (own.write)(game)) {
        log::error!("{path}: the game's own settings can't be kept: {cause}");
    }
    let bytes = match file::read(&file.path) {
        Ok(bytes) => Some(bytes),
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        Err(cause) => {
            log::warn!("{path}: {cause}; no settings are read or written in this run");
            return None;
        }
    };
    let (document, problems) = match bytes.as_deref().map(file::decode_text) {
        None => Default::default(),
        Some(Ok(text)) => Document::read(&text, |text, problems| {
            file.own.into_iter().for_each(|own| (own.read)(game, text, problems));
        }),
        Some(Err(cause)) => {
            let (line, column) = (cause.line().unwrap_or(1), cause.column().unwrap_or(1));
            (Document::default(), vec![format!("{line}:{column}: {}", cause.message())])
        }
    };
    problems.iter().for_each(|problem| log::warn!("{path}:{problem}"));
    let mut keeper = Keeper {
        file: file.clone(),
        document,
        seen: Document::default(),
        is_unwritten: false,
        has_failed: false,
        to_copy: bytes.filter(|_| !problems.is_empty()),
        seconds: 0.0,
    };
    keeper.apply(app, game);
    // Otherwise a bad value would be written back, and copied aside in every run.
    if !problems.is_empty() && keeper.document.game.is_some() && keeper.seen.game.is_some() {
        keeper.document.game.clone_from(&keeper.seen.game);
    }
    Some(Box::new(keeper))
}

fn is_edited(game: &mut AnyRegistry) -> bool {
    let question = OpeningSettings::default();
    let answer = question.0.clone();
    game.emit(question).is_err() || answer.get().is_some()
}

impl Keep for Keeper {
    fn restore(&mut self, app: &App, game: &mut AnyRegistry) {
        if let Some((own, text)) = self.file.own.zip(self.document.game.as_ref()) {
            (own.read)(game, text, &mut Vec::new());
        }
        self.apply(app, game);
    }

    fn after_frame(&mut self, game: &mut AnyRegistry, seconds: f32) {
        self.seconds += seconds.max(0.0);
        if !game.is_running() {
            self.finish(game);
        } else if self.seconds >= LOOK_SECONDS {
            self.seconds = 0.0;
            if !self.look(game) && !self.has_failed {
                self.write();
            }
        }
    }

    fn finish(&mut self, game: &mut AnyRegistry) {
        self.look(game);
        self.write();
    }
}

impl Keeper {
    /// Gives the game all but its own struct.
    fn apply(&mut self, app: &App, game: &mut AnyRegistry) {
        if let Some((window, is_on)) = game.extra_of_mut::<Window>().zip(self.document.fullscreen) {
            window.set_fullscreen(is_on || app.options.fullscreen);
        }
        for (volume, stored) in volumes(game).into_iter().flatten().zip(self.document.volumes) {
            *volume = stored.unwrap_or(*volume);
        }
        if let Some(actions) = game.extra_of_mut::<Actions>() {
            actions.bindings_mut().load(self.document.bindings.clone());
        }
        self.seen = self.values(game);
    }

    fn values(&self, game: &mut AnyRegistry) -> Document {
        // As the mixer takes them. NaN would also differ at every look.
        let heard = |volume: &mut f32| Some(if *volume > 0.0 { volume.min(1.0) } else { 0.0 });
        Document {
            fullscreen: game.extra_of().map(Window::is_fullscreen),
            volumes: volumes(game).map(|volumes| volumes.map(heard)).unwrap_or_default(),
            bindings: game
                .extra_of::<Actions>()
                .map(|it| it.bindings().store())
                .unwrap_or_default(),
            game: self.file.own.and_then(|own| (own.write)(game).ok()),
        }
    }

    /// Returns whether anything has changed since the last look.
    fn look(&mut self, game: &mut AnyRegistry) -> bool {
        fn follow<T: Clone + PartialEq>(stored: &mut T, seen: &T, now: &T) {
            if seen != now {
                stored.clone_from(now);
            }
        }
        // A registry that has just replaced the game has only its defaults.
        if !game.extra_of::<Canvas>().is_some_and(|canvas| canvas.renderer.is_configured) {
            return false;
        }
        let now = self.values(game);
        let Self { document, seen, .. } = self;
        if now == *seen {
            return false;
        }
        follow(&mut document.fullscreen, &seen.fullscreen, &now.fullscreen);
        follow(&mut document.bindings, &seen.bindings, &now.bindings);
        if now.game.is_some() {
            follow(&mut document.game, &seen.game, &now.game);
        }
        for (at, stored) in document.volumes.iter_mut().enumerate() {
            follow(stored, &seen.volumes[at], &now.volumes[at]);
        }
        (self.seen, self.is_unwritten, self.has_failed) = (now, true, false);
        true
    }

    fn write(&mut self) {
        if !self.is_unwritten {
            return;
        }
        let path = &self.file.path;
        let copied = self.to_copy.as_ref().map_or(Ok(()), |bytes| keep_copy(path, bytes));
        match copied.and_then(|()| file::replace(path, self.document.write().as_bytes())) {
            Ok(()) => (self.is_unwritten, self.to_copy) = (false, None),
            Err(cause) => {
                if !std::mem::replace(&mut self.has_failed, true) {
                    log::error!("{}: the settings can't be written: {cause}", path.display());
                }
            }
        }
    }
}

/// Writes `bytes` to the first of `FILE.1.old`, `FILE.2.old` and so on that holds nothing else.
fn keep_copy(path: &Path, bytes: &[u8]) -> io::Result<()> {
    for number in 1.. {
        let copy = path.with_added_extension(format!("{number}.old"));
        match file::read(&copy) {
            Ok(other) if other != bytes => continue,
            Ok(_) => {}
            Err(cause) if cause.kind() == ErrorKind::NotFound => file::replace(&copy, bytes)?,
            Err(cause) => return Err(cause),
        }
        log::warn!("{}: the file as it was is kept as {}", path.display(), copy.display());
        break;
    }
    Ok(())
}

#[cfg(feature = "sound")]
fn volumes(game: &mut AnyRegistry) -> Option<[&mut f32; 3]> {
    let audio = game.extra_of_mut::<crate::sound::Audio>()?;
    Some([&mut audio.master_volume, &mut audio.effects_volume, &mut audio.music_volume])
}

#[cfg(not(feature = "sound"))]
fn volumes(_: &mut AnyRegistry) -> Option<[&mut f32; 3]> {
    None
}
