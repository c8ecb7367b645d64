//! Answers, errors and notices as a person reads them.

use mangle_core::{Reflect, Value, ValueError};

use super::scanner::is_in_name;
use crate::console::failure::{Failure, Place, shortened};
use crate::console::message::{Answer, Notice, Relatives, Type};

/// Among others a value is cut to this. `get` gives all of it.
const BRIEF: usize = 200;

pub(in crate::console) fn answer(answer: Answer, world: &Reflect<'_>) -> String {
    printable(match answer {
        Answer::Done | Answer::Hello => "ok".to_owned(),
        Answer::Text(text) => text,
        Answer::Status { is_paused, time } => {
            format!("{} at {time:.3} s", if is_paused { "paused" } else { "running" })
        }
        Answer::Types { rows, extras, events } => {
            let fields = |of: &Type| joined(&of.fields, ", ", |field| field.0.clone());
            let rows =
                rows.iter().map(|(of, count)| format!("{} ({count}): {}", of.name, fields(of)));
            let extras = joined(&extras, ", ", |of| of.name.clone());
            let others =
                [format!("extra data: {extras}"), format!("events: {}", events.join(", "))];
            joined(rows.chain(others), "\n", |line| line.trim_end().to_owned())
        }
        Answer::Rows { total, from, paths, rows } => {
            let (next, more) = (from + rows.len(), total.saturating_sub(from + rows.len()));
            let lines = rows.iter().map(|(row, values)| {
                let cell = |(path, it)| format!("  {path}: {}", shortened(value(it, world), BRIEF));
                [world.id(*row), joined(paths.iter().zip(values), "", cell)].concat()
            });
            let last = match (rows.len(), more) {
                (0, _) => Some("no rows".to_owned()),
                (_, 0) => None,
                _ => Some(format!("and {more} more: add `from {next}`")),
            };
            joined(lines.chain(last), "\n", |line| line)
        }
        Answer::Shown { relatives, of, values } => shown(relatives, &of, &values, world),
        Answer::Value(found) => value(&found, world),
        Answer::Row(row) => world.id(row),
    })
}

pub(in crate::console) fn failure(failure: &Failure) -> String {
    printable(format!("error: {}{}", place(&failure.place), failure.message))
}

pub(in crate::console) fn notice(notice: &Notice) -> String {
    let of = |row: &Option<String>| row.as_ref().map(|id| format!("[{id}] ")).unwrap_or_default();
    printable(match notice {
        Notice::Print { text, row } => format!("{}{text}", of(row)),
        Notice::ScriptError { message, place: at, row } => {
            format!("{}script error: {}{message}", of(row), place(at))
        }
        Notice::Missed(count) => format!("({count} messages were left out)"),
        Notice::Exit => "The game has ended.".to_owned(),
    })
}

fn place(place: &Place) -> String {
    match place {
        Place { file: Some(file), line, column } => {
            format!("{file}{}: ", joined(line.iter().chain(column), "", |at| format!(":{at}")))
        }
        Place { line: Some(line @ 2..), .. } => format!("line {line}: "),
        Place { column: Some(column), .. } => format!("column {column}: "),
        _ => String::new(),
    }
}

fn shown(
    relatives: Option<Relatives>,
    of: &Type,
    values: &[Result<Value, ValueError>],
    world: &Reflect<'_>,
) -> String {
    let mut title = relatives.as_ref().map_or_else(|| of.name.clone(), |it| world.id(it.row));
    if let Some(Relatives { parent, children, .. }) = relatives {
        title.extend(parent.map(|parent| format!(", child of {}", world.id(parent))));
        if !children.is_empty() {
            title += ", parent of ";
            title += &shortened(joined(children, " ", |child| world.id(child)), BRIEF);
        }
    }
    let lines = of.fields.iter().zip(values).map(|((name, type_name), found)| match found {
        Ok(found) => format!("\n  {name}: {}", shortened(value(found, world), BRIEF)),
        Err(_) => format!("\n  {name}: <{type_name}>"),
    });
    title.extend(lines);
    title
}

/// As it would be typed.
fn value(shown: &Value, world: &Reflect<'_>) -> String {
    let inner = |it: &Value| value(it, world);
    let is_name = |name: &str| {
        name.starts_with(|it: char| !it.is_ascii_digit()) && name.chars().all(is_in_name)
    };
    let is_variant = |name: &str| {
        is_name(name) && !["true", "false", "inf", "NaN", "None", "Some", "dead"].contains(&name)
    };
    match shown {
        Value::Handle(row) => world.id(*row),
        Value::Bytes(bytes) => format!("{bytes:?}"),
        Value::Option(Some(it)) => format!("Some({})", inner(it)),
        Value::List(items) => format!("[{}]", joined(items, ", ", inner)),
        Value::Map(entries) => {
            let entry = |(key, it): &(Value, Value)| format!("{}: {}", inner(key), inner(it));
            format!("{{{}}}", joined(entries, ", ", entry))
        }
        Value::Struct(fields) if fields.iter().all(|field| is_name(&field.0)) => {
            format!("({})", joined(fields, ", ", |(name, it)| format!("{name}: {}", inner(it))))
        }
        Value::Struct(fields) => {
            format!("{{{}}}", joined(fields, ", ", |(name, it)| format!("{name:?}: {}", inner(it))))
        }
        Value::Variant(name, held) => match (is_variant(name), held.as_deref().map(inner)) {
            (true, None) => name.to_string(),
            (true, Some(held)) if held.starts_with('(') => format!("{name}{held}"),
            (true, Some(held)) => format!("{name}({held})"),
            (false, None) => format!("{name:?}"),
            (false, Some(held)) => format!("{{{name:?}: {held}}}"),
        },
        plain => plain.to_string(),
    }
}

fn joined<T>(items: impl IntoIterator<Item = T>, gap: &str, show: impl Fn(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(gap)
}

/// A script's words must not steer the terminal.
fn printable(text: String) -> String {
    let is_harmful = |it: char| it.is_control() && !matches!(it, '\n' | '\t');
    if text.contains(is_harmful) { text.replace(is_harmful, "\u{FFFD}") } else { text }
}
