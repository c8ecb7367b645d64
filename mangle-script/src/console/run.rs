//! What each command does to the game.

use std::path::Path as FilePath;

use mangle_core::prelude::*;
use mangle_core::{Reflect, Save, Shape, ValueError};

use super::failure::{Failure, Kind};
use super::message::{Answer, Command, Relatives, Target, Type};
use super::path::Path;
use super::{Console, ConsolePlugin, scripts, text};

/// Nothing can interrupt a `step`.
const MAX_STEPS: usize = 1_000_000;
const MAX_ROWS: usize = 10_000;
const MAX_PATHS: usize = 16;

type Outcome<T = Answer> = Result<T, Failure>;

/// What `work` queues has taken effect when this returns.
pub(super) fn in_world<T>(
    registry: &mut AnyRegistry,
    work: impl FnOnce(&mut World<'_, ConsolePlugin>) -> Outcome<T>,
) -> Outcome<T> {
    let mut outcome = None;
    let flushed = registry.with_world(|mut world| outcome = Some(work(&mut world)));
    // The first error is the cause of the second.
    let done = outcome.transpose()?;
    flushed?;
    Ok(done.expect("it has run unless the world was refused"))
}

pub(super) fn by_name<T>(
    registry: &mut AnyRegistry,
    work: impl FnOnce(&mut Reflect<'_>) -> Outcome<T>,
) -> Outcome<T> {
    in_world(registry, |world| work(&mut world.reflect()))
}

pub(super) fn run(registry: &mut AnyRegistry, command: Command) -> Outcome {
    match command {
        Command::Hello => Ok(Answer::Hello),
        Command::Help(topic) => text::help(topic.as_deref()).map(Answer::Text),
        Command::Status => Ok(status(registry)),
        Command::Types => by_name(registry, |world| types(world)),
        Command::Rows { type_name, from, count, paths } => {
            by_name(registry, |world| rows(world, &type_name, (from, count), paths))
        }
        Command::ShowRow(row) => {
            let (parent, children) = (registry.parent(row), registry.children(row).collect());
            by_name(registry, |world| show_row(world, Relatives { row, parent, children }))
        }
        Command::ShowExtra(name) => by_name(registry, |world| show_extra(world, &name)),
        Command::Get(target) => by_name(registry, |world| target.get(world).map(Answer::Value)),
        Command::Set(target, value) => by_name(registry, |world| {
            target.set(world, value)?;
            Ok(target.get(world).map_or(Answer::Done, Answer::Value))
        }),
        Command::Add { type_name, value } => by_name(registry, |world| {
            world.rows(&type_name).map(drop).map_err(Failure::of_name)?;
            world.append_deferred(&type_name, &value).map(Answer::Row).map_err(Failure::of_value)
        }),
        Command::Drop(row) => in_world(registry, |world| {
            world.drop_deferred(row);
            Ok(Answer::Done)
        }),
        Command::Emit { event, value, to } => by_name(registry, |world| {
            let known = Vec::from_iter(world.event_types());
            if !known.contains(&&*event) {
                return Err(Failure::of_name(ValueError::unknown("event", &event, &known)));
            }
            Ok(world.emit(to, &event, &value).map(|()| Answer::Done)?)
        }),
        Command::Eval { code, row } => scripts::eval(registry, &code, row).map(Answer::Value),
        Command::Pause | Command::Resume => {
            registry.set_frozen(matches!(command, Command::Pause));
            Ok(status(registry))
        }
        Command::Step(frames) => {
            registry.step_frames(at_most(MAX_STEPS, frames, "frames")? as u32);
            Ok(Answer::Done)
        }
        Command::Save(file) => {
            let mut save = registry.save()?;
            save.set_game_version(save.game_version().max(Console::listed(registry).game_version));
            Ok(save.write(file).map(|()| Answer::Done)?)
        }
        Command::Load(file) => load(registry, &file),
        Command::Quit => in_world(registry, |world| {
            world.exit();
            Ok(Answer::Done)
        }),
    }
}

pub(super) fn status(registry: &AnyRegistry) -> Answer {
    Answer::Status { is_paused: registry.is_frozen(), time: registry.game_time() }
}

fn at_most(limit: usize, asked: usize, what: &str) -> Outcome<usize> {
    let refuse = || Failure::new(Kind::Limit, format!("the limit is {limit} {what} at a time"));
    (asked <= limit).then_some(asked).ok_or_else(refuse)
}

fn describe(world: &Reflect<'_>, (name, shape): (&str, &Shape)) -> Type {
    let names = world.field_names(name).into_iter().flatten().map(str::to_owned);
    let fields = names.zip(shape.fields().iter().map(|field| field.type_name()));
    Type { name: name.to_owned(), fields: fields.collect() }
}

fn types(world: &Reflect<'_>) -> Outcome {
    let count = |name| world.rows(name).map_or(0, |rows| rows.len());
    Ok(Answer::Types {
        rows: world.types().map(|it| (describe(world, it), count(it.0))).collect(),
        extras: world.extra_types().map(|it| describe(world, it)).collect(),
        events: world.event_types().map(str::to_owned).collect(),
    })
}

fn rows(
    world: &Reflect<'_>,
    type_name: &str,
    (from, count): (usize, usize),
    paths: Vec<Path>,
) -> Outcome {
    at_most(MAX_PATHS, paths.len(), "paths")?;
    let all = world.rows(type_name).map_err(Failure::of_name)?;
    let (total, spelt) = (all.len(), paths.iter().map(Path::spelt).collect());
    let mut targets = Vec::from_iter(paths.into_iter().map(|path| Target { row: None, path }));
    let rows = all.skip(from).take(at_most(MAX_ROWS, count, "rows")?).map(|row| {
        let values = targets.iter_mut().map(|target| {
            target.row = Some(row);
            target.get(world)
        });
        Ok((row, values.collect::<Outcome<_>>()?))
    });
    Ok(Answer::Rows { total, from, paths: spelt, rows: rows.collect::<Outcome<_>>()? })
}

fn show_row(world: &Reflect<'_>, relatives: Relatives) -> Outcome {
    let row = relatives.row;
    let listed = world.types().find(|&(name, _)| Some(name) == world.type_of(row));
    let of = describe(world, listed.ok_or_else(|| gone(world, row))?);
    let values = of.fields.iter().map(|(name, _)| world.field(row, name)).collect();
    Ok(Answer::Shown { relatives: Some(relatives), of, values })
}

fn show_extra(world: &Reflect<'_>, name: &str) -> Outcome {
    let Some(listed) = world.extra_types().find(|listed| listed.0 == name) else {
        let known = Vec::from_iter(world.types().chain(world.extra_types()).map(|it| it.0));
        return Err(Failure::of_name(ValueError::unknown("type", name, &known)));
    };
    let of = describe(world, listed);
    let values = of.fields.iter().map(|field| world.extra(&format!("{name}.{}", field.0)));
    Ok(Answer::Shown { relatives: None, values: values.collect(), of })
}

fn load(registry: &mut AnyRegistry, file: &FilePath) -> Outcome {
    // Reading a pipe or a terminal could hold the frame for ever.
    if file.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        let mut failure = Failure::new(Kind::File, "this is not a file");
        failure.place.file = Some(file.display().to_string());
        return Err(failure);
    }
    let mut save = Save::read(file)?;
    (Console::listed(registry).migrate)(&mut save);
    registry.load(&save)?;
    // This gives the error of a receiver of `Restored`.
    in_world(registry, |_| Ok(Answer::Done))
}

/// The row that has an id, or the only one of a type.
pub(super) fn find_row(world: &Reflect<'_>, name: &str) -> Outcome<AnyHandle> {
    if name.contains(':') || name == "dead" {
        let row = world.handle(name).map_err(Failure::of_name)?;
        return world.type_of(row).map(|_| row).ok_or_else(|| gone(world, row));
    }
    let mut rows = world.rows(name).map_err(Failure::of_name)?;
    let cause = match (rows.len(), rows.next()) {
        (1, Some(row)) => return Ok(row),
        (_, None) => format!("there is no `{name}`"),
        (count, Some(row)) => {
            format!("`{name}` has {count} rows; name one, such as `{}`", world.id(row))
        }
    };
    Err(Failure::new(Kind::Name, cause))
}

fn gone(world: &Reflect<'_>, row: AnyHandle) -> Failure {
    Failure::new(Kind::Gone, format!("there is no row `{}`", world.id(row)))
}
