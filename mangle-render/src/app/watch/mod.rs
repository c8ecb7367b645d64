//! The game's side of `cargo mangle watch`. Only a build with debug assertions has this module.

mod handover;
#[cfg_attr(not(feature = "scene"), path = "no_saves.rs")]
mod saves;
mod switches;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use mangle_core::host::Instant;
use mangle_core::log;
use mangle_core::prelude::*;

use self::handover::Handover;
use super::display::Display;
use super::tool_events::{Restarted, Restarting};
use crate::base::Error;
use crate::platform::{self, Link, Place, Request};
use crate::window::Window;

const LIFE_OF_A_NOTE: Duration = Duration::from_secs(30);

pub(super) struct Watch {
    link: Link,
    /// What the last build left. It is passed on if this build has nothing newer.
    inherited: Handover,
    notes: Vec<(Instant, String)>,
    /// Why the game has stopped running frames.
    failure: Option<String>,
    /// Until a frame has run, the init stages may have made only part of the game.
    has_run_a_frame: bool,
}

enum Next {
    Frame,
    Wait,
    Quit,
}

impl Watch {
    /// Returns `None` unless `cargo mangle watch` has started the game.
    pub(super) fn connect() -> Option<Box<Self>> {
        let (inherited, notes, failure) = Default::default();
        let link = Link::connect()?;
        let mut watch = Box::new(Self { link, inherited, notes, failure, has_run_a_frame: false });
        watch.notes.extend(watch.link.note().map(|note| (Instant::now(), note)));
        if let Some(text) = watch.link.take_state() {
            match Handover::parse(&text) {
                Ok(handover) => watch.inherited = handover,
                Err(cause) => watch.refuse(&text, &cause),
            }
        }
        Some(watch)
    }

    pub(super) fn place(&self) -> Option<Place> {
        self.inherited.place
    }

    /// Puts the last build's state in place of what `main` and the init stages have made.
    pub(super) fn resume(&mut self, game: &mut AnyRegistry) -> Result<(), Error> {
        let Handover { switches, tool, failure, game: saved, .. } =
            std::mem::take(&mut self.inherited);
        if let Some(saved) = saved {
            saves::run_init_stages(game)?;
            match saves::load(game, &saved) {
                Ok(()) => self.inherited.game = Some(saved),
                Err(cause) => {
                    let kept = Handover { game: Some(saved), ..Handover::default() };
                    self.refuse(&kept.to_string(), &cause.to_string());
                }
            }
        }
        let has_loaded = self.inherited.game.is_some();
        match (failure, saves::check(game)) {
            (Some(cause), _) if has_loaded => {
                self.note(format!("The game has gone back to an earlier restart: {cause}"));
            }
            (Some(cause), _) => self.note(format!("The game has started afresh: {cause}")),
            (None, Err(cause)) => self.note(format!("A restart can't carry this game on: {cause}")),
            (None, Ok(())) => {}
        }
        // An ordinary save and a kept one list no switches, and leave the settings alone.
        if let Some(names) = &switches {
            switches::write(game, names, has_loaded, tool.is_some());
        }
        (self.inherited.switches, self.inherited.tool) = (switches, tool.clone());
        Ok(tool.map_or(Ok(()), |text| game.emit(Restarted { text, has_loaded }))?)
    }

    /// Takes the place of `Registry::process`. In a window, a game that fails or panics stays open
    /// and keeps its state for the build that mends it.
    pub(super) fn process<R: Schema>(
        &mut self,
        game: &mut Registry<R>,
        display: &mut Display,
        seconds: f32,
    ) -> Result<(), Error> {
        match self.obey(game, display) {
            Next::Frame => {}
            Next::Wait => return Ok(()),
            Next::Quit => return Ok(game.shutdown()?),
        }
        if !game.extra_of::<Window>().is_some_and(|window| window.is_real) {
            game.process(seconds)?;
            self.has_run_a_frame = true;
            return Ok(());
        }
        self.note_outcome(catch_unwind(AssertUnwindSafe(|| game.process(seconds))));
        Ok(())
    }

    /// Does what the tool asks, and shows its messages.
    fn obey(&mut self, game: &mut AnyRegistry, display: &mut Display) -> Next {
        let is_closed = game.extra_of::<Window>().is_some_and(|window| window.close_requested);
        match self.link.request() {
            Some(Request::Restart) => {
                let text = self.hand_over(game, display.platform.place()).to_string();
                match self.link.leave(&text) {
                    Ok(()) => return Next::Wait,
                    Err(cause) => self.note(format!("The old build goes on: {cause}")),
                }
            }
            Some(Request::Quit) => return Next::Quit,
            None if is_closed && self.failure.is_some() => return Next::Quit,
            None => {}
        }
        self.notes.retain(|(time, _)| time.elapsed() < LIFE_OF_A_NOTE);
        let notes = self.notes.iter().map(|(_, note)| note.clone());
        let texts = self.link.errors().into_iter().chain(self.failure.clone()).chain(notes);
        display.renderer.banner.text = texts.collect::<Vec<_>>().join("\n\n");
        if self.failure.is_some() { Next::Wait } else { Next::Frame }
    }

    fn note_outcome(
        &mut self,
        outcome: Result<Result<(), mangle_core::Error>, Box<dyn Any + Send>>,
    ) {
        let cause = match outcome {
            Ok(Ok(())) => return self.has_run_a_frame = true,
            Ok(Err(error)) => error.to_string(),
            Err(panic) => format!("it panicked: {}", platform::panic_message(&*panic)),
        };
        let failure = format!("The game has stopped until the next build: {cause}");
        log::warn!("{failure}");
        self.failure = Some(failure);
    }

    fn hand_over(&self, game: &mut AnyRegistry, place: Option<Place>) -> Handover {
        if !self.has_run_a_frame {
            return Handover { place, ..self.inherited.clone() };
        }
        let (saved, failure) = match saves::save(game) {
            Ok(saved) => (Some(saved), None),
            Err(cause) => (self.inherited.game.clone(), Some(cause.to_string())),
        };
        // The editor may stop its play to answer, so this comes after the save.
        let event = Restarting::default();
        let answer = event.0.clone();
        if let Err(error) = game.emit(event) {
            log::warn!("{error}");
        }
        let tool = answer.get().cloned();
        let switches = Some(switches::read(game, tool.is_some()));
        Handover { place, switches, tool, failure, game: saved }
    }

    fn refuse(&mut self, text: &str, cause: &str) {
        let fate = self.link.keep(text);
        let fate = fate.unwrap_or_else(|error| format!("The save can't be kept: {error}"));
        self.note(format!("The state no longer fits, so the game starts afresh: {cause}\n{fate}"));
    }

    fn note(&mut self, text: String) {
        log::warn!("{text}");
        self.notes.push((Instant::now(), text));
    }
}
