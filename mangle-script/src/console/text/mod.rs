//! The form for people: a command is words, and values look as they do in a scene.

mod print;
mod scanner;

use mangle_core::{AnyHandle, Reflect, Value, ValueError};

pub(super) use self::print::{answer, failure, notice};
use self::scanner::Scanner;
use super::failure::{Failure, Kind};
use super::message::{Command, Target};
use super::path::Path;
use super::run::find_row;

pub(super) const GREETING: &str = "This is the game's console. Type `help` for its commands.";

/// How many rows are listed at a time.
const PAGE: usize = 50;

/// A name, what follows it, what it does, and an example.
const COMMANDS: &[[&str; 4]] = &[
    ["help", "[COMMAND]", "List the commands, or show an example of one", "help set"],
    ["types", "", "List the types of rows, the extra data and the events", "types"],
    ["rows", "TYPE [PATH..] [from N]", "List rows, with these fields", "rows Ship health"],
    ["show", "ROW | EXTRA", "Show all fields of a row or a struct of extra data", "show Ship:0v1"],
    ["get", "[ROW] PATH", "Read a field, or with no row extra data", "get Ship:0v1 guns[0].range"],
    ["set", "[ROW] PATH VALUE", "Write one", "set Ship:0v1 transform.position (10, 20)"],
    ["add", "TYPE [VALUE]", "Add a row", "add Rock(position: (1, 2), name: \"Big\")"],
    ["drop", "ROW", "Drop a row", "drop Rock:3v1"],
    ["emit", "EVENT [VALUE] [to ROW]", "Emit an event", "emit Hit(damage: 5) to Ship:0v1"],
    ["eval", "[on ROW] CODE", "Evaluate script", "eval on Ship:0v1 this.health += 5"],
    ["pause", "", "Hold the game still", "pause"],
    ["resume", "", "Let it go on", "resume"],
    ["step", "[N]", "Run one frame, or N, and pause", "step 60"],
    ["status", "", "Tell the game's time, and whether it is paused", "status"],
    ["save", "FILE", "Save the game", "save saves/boss fight.ron"],
    ["load", "FILE", "Load a save", "load saves/boss fight.ron"],
    ["quit", "", "End the game", "quit"],
];

pub(super) fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|[name, ..]| *name)
}

pub(super) fn unknown_command(name: &str, known: impl Iterator<Item = &'static str>) -> Failure {
    Failure::new(Kind::Request, ValueError::unknown("command", name, &Vec::from_iter(known)))
}

pub(super) fn help(topic: Option<&str>) -> Result<String, Failure> {
    let line =
        |[name, rest, about, _]: &[&str; 4]| format!("{:<29}{about}", [*name, rest].join(" "));
    let Some(topic) = topic else {
        let lines = COMMANDS.iter().map(line).collect::<Vec<_>>().join("\n");
        return Ok(lines + "\nA ROW is an id such as Ship:0v1, or a type that has just one row.");
    };
    let command = COMMANDS.iter().find(|[name, ..]| name.eq_ignore_ascii_case(topic));
    let command = command.ok_or_else(|| unknown_command(topic, command_names()))?;
    Ok(format!("{}\nFor example: {}", line(command), command[3]))
}

pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

pub(super) fn parse(line: &str, world: &Reflect<'_>) -> Result<Command, Failure> {
    let line = &mut Scanner::new(line, world);
    let name = if line.eat('?') { "help" } else { line.name("a command")? };
    let command = match &*name.to_lowercase() {
        "help" => Command::Help(line.take_rest("").ok().map(str::to_owned)),
        "types" => Command::Types,
        "rows" => rows(line)?,
        "show" if names_row(line) => Command::ShowRow(row(line)?),
        "show" => Command::ShowExtra(line.name("a row, or a struct of extra data")?.to_owned()),
        "get" => Command::Get(target(line)?),
        "set" => {
            let target = target(line)?;
            line.eat('=');
            Command::Set(target, line.value()?)
        }
        "add" => {
            Command::Add { type_name: line.name("a type")?.to_owned(), value: contents(line)? }
        }
        "drop" => Command::Drop(row(line)?),
        "emit" => {
            let event = line.name("an event")?.to_owned();
            let value = if line.peek_name() == "to" { Value::Unit } else { contents(line)? };
            Command::Emit { event, value, to: line.eat_word("to").then(|| row(line)).transpose()? }
        }
        "eval" => {
            let row = line.eat_word("on").then(|| row(line)).transpose()?;
            Command::Eval { code: line.take_rest("some script")?.to_owned(), row }
        }
        "pause" => Command::Pause,
        "resume" => Command::Resume,
        "step" if line.peek().is_empty() => Command::Step(1),
        "step" => Command::Step(line.count("a number of frames")?),
        "status" => Command::Status,
        "save" => Command::Save(file(line)?.into()),
        "load" => Command::Load(file(line)?.into()),
        "quit" | "exit" => Command::Quit,
        _ => return Err(unknown_command(name, command_names())),
    };
    line.finish().map(|()| command)
}

pub(super) fn parse_path(text: &str, world: &Reflect<'_>) -> Result<Path, Failure> {
    let mut text = Scanner::new(text, world);
    let path = text.path()?;
    text.finish().map(|()| path)
}

fn rows(line: &mut Scanner<'_>) -> Result<Command, Failure> {
    let (type_name, mut paths, mut from) = (line.name("a type")?.to_owned(), Vec::new(), 0);
    while let Some(word) = line.peek().split_whitespace().next() {
        let is_number = |word: &str| word.parse::<usize>().is_ok();
        if word == "from" && line.peek().split_whitespace().nth(1).is_some_and(is_number) {
            line.eat_word("from");
            from = line.count("a number")?;
        } else {
            paths.push(line.path()?);
        }
    }
    Ok(Command::Rows { type_name, from, count: PAGE, paths })
}

fn names_row(line: &mut Scanner<'_>) -> bool {
    let name = line.peek_name();
    line.peek()[name.len()..].starts_with(':')
        || name.contains(':')
        || line.world.types().any(|(known, _)| known == name)
}

fn row(line: &mut Scanner<'_>) -> Result<AnyHandle, Failure> {
    let name = line.peek_name();
    if name.is_empty() || line.peek()[name.len()..].starts_with(':') {
        return Err(line.expected("a row, such as `Ship:0v1`"));
    }
    find_row(line.world, line.name("a row")?)
}

fn target(line: &mut Scanner<'_>) -> Result<Target, Failure> {
    let row = (names_row(line) || is_misspelt_type(line)).then(|| row(line)).transpose()?;
    if row.is_some() {
        line.eat('.');
    }
    Ok(Target { row, path: line.path()? })
}

/// As in `get Shpi health`, which would be refused for the word too many.
fn is_misspelt_type(line: &mut Scanner<'_>) -> bool {
    let name = line.peek_name();
    name.starts_with(char::is_uppercase)
        && line.peek()[name.len()..].starts_with(char::is_whitespace)
        && line.world.extra_types().all(|(known, _)| known != name)
}

/// Of a row or an event, which may need none.
fn contents(line: &mut Scanner<'_>) -> Result<Value, Failure> {
    if line.peek().is_empty() { Ok(Value::Unit) } else { line.value() }
}

/// Quotes are dropped, and a backslash is itself.
fn file<'a>(line: &mut Scanner<'a>) -> Result<&'a str, Failure> {
    let name = line.take_rest("a file")?;
    let unquoted = |quote| name.strip_prefix(quote)?.strip_suffix(quote);
    Ok(unquoted('"').or_else(|| unquoted('\'')).unwrap_or(name))
}
