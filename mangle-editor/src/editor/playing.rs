//! Play, pause, step and stop.

use std::collections::HashSet;

use mangle_core::prelude::*;
use mangle_core::{Save, Snapshot, Value};
use mangle_render::AudioControls;
use mangle_render::assets::SceneInstance;

use super::history::History;
use super::objects::{Renumbering, Target};
use super::{Editor, Error};

/// How often Stop drops the rows that dropping others has made, since a game may do so for ever.
const MOST_SWEEPS: usize = 16;

/// Whether the game is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// It is frozen, and edits change the scene.
    Editing,
    /// It runs, and edits last until it is stopped.
    Playing,
    /// It has been played, and is frozen.
    Paused,
}

/// What Stop goes back to.
pub(super) struct Play {
    contents: Contents,
    /// No snapshot holds the transient ones.
    rows: HashSet<AnyHandle>,
    audio: AudioControls,
    pub(super) history: History,
    selection: Vec<Target>,
}

enum Contents {
    Snapshot(Snapshot),
    Save(Save),
    /// The game's types allow neither, so only its scene and these stacks of states can be put back.
    Scene(Vec<(String, Value)>),
}

impl Editor<'_> {
    /// Whether the game is running.
    pub fn mode(&self) -> Mode {
        match self.state.play {
            None => Mode::Editing,
            Some(_) if self.registry.is_frozen() => Mode::Paused,
            Some(_) => Mode::Playing,
        }
    }

    /// Starts the game on the scene as it is, saved or not, or goes on after a pause.
    ///
    /// # Errors
    ///
    /// As for [`commit_edit`](Self::commit_edit), or a receiver of [`PlayStarted`] failed.
    pub fn play(&mut self) -> Result<(), Error> {
        self.start()?;
        self.registry.set_frozen(false);
        Ok(())
    }

    /// Freezes a game that is playing.
    pub fn pause(&mut self) {
        self.registry.set_frozen(true);
    }

    /// Plays one frame, and pauses.
    ///
    /// # Errors
    ///
    /// As for [`play`](Self::play).
    pub fn step(&mut self) -> Result<(), Error> {
        self.start()?;
        self.registry.step_frames(1);
        Ok(())
    }

    /// Puts the game back as it was before it was played.
    ///
    /// That takes a snapshot, or else a save. If the game's types allow neither, the scene is loaded
    /// again and new rows are dropped, and the states are put back, but other rows and extra data stay.
    /// A scene with transient objects is loaded again too, and new transient rows are dropped.
    ///
    /// # Errors
    ///
    /// A system failed, or the save didn't load. The game has stopped all the same.
    pub fn stop(&mut self) -> Result<(), Error> {
        let Some(play) = self.state.play.take() else { return Ok(()) };
        self.cancel_edit();
        self.registry.set_frozen(true);
        self.state.history = play.history;
        // First, so that the restore also undoes whatever the game does as they go.
        let keeps_contents = !matches!(play.contents, Contents::Scene(_));
        self.drop_newcomers(&play.rows, keeps_contents);
        let restored = match &play.contents {
            Contents::Snapshot(snapshot) => self.registry.restore(snapshot).map_err(Error::from),
            Contents::Save(save) => self.registry.load(save).map_err(Error::from),
            Contents::Scene(stacks) => {
                for (name, stack) in stacks {
                    _ = self.reflect(|it| it.set_extra(name, stack));
                }
                Ok(())
            }
        };
        if restored.is_err() || !keeps_contents {
            self.drop_newcomers(&play.rows, false);
            self.registry.set_paused(false);
            // By name, since only a game with sound has the event.
            _ = self.reflect(|it| it.emit(None, "StopMusic", &Value::Struct(Vec::new())));
        }
        play.audio.put_back(self.registry);
        self.follow_game();
        self.respawn_stale_maps(restored.is_ok() && keeps_contents);
        let is_holder_stale = self.restart_transient_scenes();
        // A save lacks what serde skips.
        let is_whole = matches!(play.contents, Contents::Snapshot(_))
            && restored.is_ok()
            && !is_holder_stale
            && self.objects().len() == self.state.draft.len()
            && self.objects().iter().all(|&row| self.registry.contains(row));
        let reloaded = if is_whole { Ok(()) } else { self.publish(Renumbering::Same) };
        self.select_targets(&play.selection);
        self.state.revision += 1;
        restored.and(reloaded)
    }

    /// Drops the rows that the play has made.
    fn drop_newcomers(&mut self, before: &HashSet<AnyHandle>, only_transient: bool) {
        for _ in 0..MOST_SWEEPS {
            let mut rows: Vec<_> = self.registry.rows().collect();
            rows.retain(|&row| {
                (!only_transient || self.registry.is_transient(row)) && !before.contains(&row)
            });
            if rows.is_empty() {
                return;
            }
            self.world(|world| rows.into_iter().for_each(|row| _ = world.drop_deferred(row)));
        }
    }

    /// A restore leaves transient rows as the play has left them, so a scene that has any, or is
    /// held by one, must be loaded again. Returns whether the edited scene must, which is left to
    /// the caller.
    fn restart_transient_scenes(&mut self) -> bool {
        let holder = self.holder();
        self.world(|world| {
            let is_stale = |&(instance, row, _): &(&SceneInstance, AnyHandle, Root)| {
                let objects = instance.loaded().map_or(&[][..], |loaded| loaded.rows());
                world.is_transient(row) || objects.iter().any(|&it| world.is_transient(it))
            };
            let instances = world.iter::<(&SceneInstance, AnyHandle, Root)>();
            let stale: Vec<_> = instances.filter(is_stale).map(|(_, row, _)| row).collect();
            for &row in stale.iter().filter(|&&row| Some(row) != holder) {
                world.find::<&mut SceneInstance>(row).into_iter().for_each(SceneInstance::restart);
            }
            holder.is_some_and(|holder| stale.contains(&holder))
        })
    }

    /// A game that exits only stops, and none is left running by a system that thaws it.
    pub(super) fn follow_play(&mut self) {
        if self.state.play.is_none() {
            self.respawn_moved_maps();
            return self.registry.set_frozen(true);
        }
        self.state.revision += 1;
        if self.registry.cancel_exit() {
            self.attempt(Self::stop);
        }
    }

    fn start(&mut self) -> Result<(), Error> {
        self.attach();
        self.commit_edit()?;
        if self.state.play.is_some() {
            return Ok(());
        }
        self.keep_for_stop()?;
        Ok(self.registry.emit(PlayStarted)?)
    }

    fn stacks_of_states(&mut self) -> Vec<(String, Value)> {
        self.reflect(|it| {
            it.state_types()
                .filter_map(|name| Some((name.to_owned(), it.extra(name).ok()?)))
                .collect()
        })
    }

    /// Enters play, and keeps the game as it is for Stop to go back to.
    pub(super) fn keep_for_stop(&mut self) -> Result<(), Error> {
        // The game may restart its scene, and must then get this one.
        self.respawn_moved_maps();
        if self.state.objects.is_unpublished {
            self.publish(Renumbering::Same)?;
        }
        let contents = match self.registry.snapshot() {
            Ok(snapshot) => Contents::Snapshot(snapshot),
            Err(error) => self.registry.save().map_or_else(
                |_| {
                    self.notice(format_args!("Stop will put back only the scene: {error}"));
                    Contents::Scene(self.stacks_of_states())
                },
                Contents::Save,
            ),
        };
        let (rows, selection) = (self.registry.rows().collect(), self.selected_targets());
        let history = std::mem::take(&mut self.state.history);
        let audio = AudioControls::of(self.registry);
        self.state.play = Some(Play { contents, rows, audio, history, selection });
        Ok(())
    }
}

/// Sent to all when Play is pressed, after the state that Stop goes back to has been kept. A game
/// that opens on a title screen can skip it here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayStarted;
