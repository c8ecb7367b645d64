//! The console's turn, at the end of a frame.

use std::time::{Duration, Instant};

use mangle_core::AnyRegistry;

use super::connection::{Connection, Form};
use super::failure::{Failure, Kind};
use super::input::Line;
use super::json::{self, Asker};
use super::message::{Answer, Command};
use super::run::{by_name, in_world, run, status};
use super::{Console, text};

/// After this long, further commands wait for the next frame.
const TURN: Duration = Duration::from_millis(5);
/// How often work that a failed command left queued is given another try.
const RETRIES: usize = 1000;

pub(super) fn take_turn(registry: &mut AnyRegistry) -> Option<()> {
    let start = Instant::now();
    connection(registry)?.own_up();
    while !is_stepping(registry)? && start.elapsed() < TURN {
        let Some(line) = connection(registry)?.next_line() else { break };
        serve(registry, line);
    }
    if connection(registry)?.is_over() {
        hang_up(registry);
    }
    Some(())
}

/// Answers what can't be done any more, and waits for the writer.
pub(super) fn finish(registry: &mut AnyRegistry) -> Option<()> {
    if let Some(asker) = connection(registry)?.stepping.take() {
        let failure = Failure::new(Kind::Ended, "the game ended before all the frames had run");
        reply(registry, &asker, Err(failure));
    }
    Console::listed(registry).connection.take().map(|mut connection| connection.say_farewell())
}

fn connection(registry: &mut AnyRegistry) -> Option<&mut Connection> {
    Console::listed(registry).connection.as_mut()
}

/// Answers a `step` whose frames have run.
fn is_stepping(registry: &mut AnyRegistry) -> Option<bool> {
    let is_done = registry.frames_to_step() == 0;
    if let Some(asker) = connection(registry)?.stepping.take_if(|_| is_done) {
        reply(registry, &asker, Ok(status(registry)));
    }
    Some(connection(registry)?.stepping.is_some())
}

fn serve(registry: &mut AnyRegistry, line: Line) -> Option<()> {
    let (form, mut asker) = (connection(registry)?.form(), Asker::default());
    let command = match (form, line.text) {
        (_, Err(failure)) => Err(failure),
        (Form::Json, Ok(line)) => by_name(registry, |world| json::parse(&line, world, &mut asker)),
        (Form::Text, Ok(line)) if text::is_comment(&line) => return None,
        (Form::Text, Ok(_)) if line.opens_with_brace => {
            Err(Failure::new(Kind::Syntax, "the console takes JSON only if its first line is JSON"))
        }
        (Form::Text, Ok(line)) => by_name(registry, |world| text::parse(&line, world)),
    };
    let connection = connection(registry)?;
    let steps = matches!(command, Ok(Command::Step(_)));
    match command {
        Ok(Command::Pause | Command::Step(_)) => connection.holds_game = true,
        Ok(Command::Resume) => connection.holds_game = false,
        Ok(Command::Quit) => connection.has_quit = true,
        _ => {}
    }
    let outcome = command.and_then(|command| run(registry, command));
    if steps && outcome.is_ok() {
        self::connection(registry)?.stepping = Some(asker);
        return Some(());
    }
    // Its receivers may fail too, and would take the frame with them.
    (0..RETRIES).any(|_| outcome.is_ok() || in_world(registry, |_| Ok(())).is_ok());
    reply(registry, &asker, outcome)
}

fn reply(registry: &mut AnyRegistry, to: &Asker, outcome: Result<Answer, Failure>) -> Option<()> {
    let form = connection(registry)?.form();
    let line = outcome.and_then(|answer| {
        by_name(registry, |world| match form {
            Form::Text => Ok(text::answer(answer, world)),
            Form::Json => Ok(json::answer(to, answer, world)),
        })
    });
    connection(registry)?.output.send(line.unwrap_or_else(|failure| match form {
        Form::Text => text::failure(&failure),
        Form::Json => json::failure(to, &failure),
    }));
    Some(())
}

fn hang_up(registry: &mut AnyRegistry) -> Option<()> {
    let Connection { ends_game, holds_game, has_quit, .. } = connection(registry)?;
    if *ends_game {
        *has_quit = true;
        return run(registry, Command::Quit).ok().map(drop);
    }
    if *holds_game {
        registry.set_frozen(false);
    }
    Console::listed(registry).replace(None);
    Some(())
}
