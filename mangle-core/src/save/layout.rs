//! How the contents of a save are laid out. This is the format, so it only ever grows.

use std::borrow::Cow;
use std::collections::HashSet;

use serde::de::{DeserializeOwned, Error};

use super::is_transient_table;
use crate::contents::{Clock, Delayed, TableImage};
use crate::handle::RawHandle;
use crate::value::Step;
use crate::{AnyHandle, Value, ValueError};

type Result<T> = std::result::Result<T, ValueError>;

pub(super) const TYPES: &str = "types";
pub(super) const EXTRA: &str = "extra";
pub(super) const DELAYED: &str = "delayed";
pub(super) const RELATIONS: &str = "relations";
pub(super) const CLOCK: &str = "clock";
pub(super) const CHANGES: &str = "changes";
pub(super) const ROWS: &str = "rows";
pub(super) const EVENT: &str = "event";

const SECTIONS: [&str; 6] = [TYPES, EXTRA, DELAYED, RELATIONS, CLOCK, CHANGES];
const TABLE: [&str; 3] = [ROWS, "vacant", "retired"];
const POST: [&str; 4] = ["due", "number", "target", EVENT];
/// An event that is due, and waits for receivers that `when` holds back.
const HELD_POST: [&str; 5] = ["due", "number", "target", "held_for", EVENT];
const TIMES: [&str; 7] =
    ["fixed_step", "max_fixed_steps", "owed", "init_stages_left", "game_time", "paused", "posted"];

pub(super) type Named<T> = Vec<(String, T)>;

/// The contents, with their values owned or borrowed. Handles are numbered as in the save.
pub(super) struct Layout<V> {
    pub(super) types: Named<TableImage<V>>,
    pub(super) extra: Named<V>,
    /// Their `event_type` isn't kept.
    pub(super) delayed: Named<Vec<Delayed<V>>>,
    pub(super) relations: Vec<(RawHandle, RawHandle)>,
    pub(super) clock: Clock,
    pub(super) changes: Named<Vec<(RawHandle, V)>>,
}

impl From<Layout<Value>> for Value {
    fn from(layout: Layout<Value>) -> Self {
        fn record<const N: usize>(names: [&'static str; N], values: [Value; N]) -> Value {
            Value::Struct(names.into_iter().map(Cow::from).zip(values).collect())
        }
        fn named<T>(entries: Named<T>, each: impl Fn(T) -> Value) -> Value {
            Value::Struct(entries.into_iter().map(|(name, it)| (name.into(), each(it))).collect())
        }
        fn list<T>(items: Vec<T>, each: impl Fn(T) -> Value) -> Value {
            Value::List(items.into_iter().map(each).collect())
        }
        let handle = |raw| Value::Handle(AnyHandle::in_save(raw));
        let pair = |(row, value)| Value::List(vec![handle(row), value]);
        let table = |TableImage { rows, vacant, retired }| {
            record(TABLE, [list(rows, pair), list(vacant, handle), list(retired, Value::from)])
        };
        let post = |Delayed { due, number, target, held_for, value, .. }| {
            let target = Value::Option(target.map(|target| Box::new(target.into())));
            if held_for.is_empty() {
                return record(POST, [due.into(), number.into(), target, value]);
            }
            let held_for = list(held_for, Value::String);
            record(HELD_POST, [due.into(), number.into(), target, held_for, value])
        };
        let Layout { types, extra, delayed, relations, clock, changes } = layout;
        let times = [
            clock.fixed_step.into(),
            clock.max_fixed_steps.into(),
            clock.owed.into(),
            (clock.init_stages_left as u64).into(),
            clock.game_time.into(),
            clock.paused.into(),
            clock.posted.into(),
        ];
        let sections = [
            named(types, table),
            named(extra, |value| value),
            named(delayed, |posts| list(posts, post)),
            list(relations, |(child, parent)| pair((child, handle(parent)))),
            record(TIMES, times),
            named(changes, |rows| list(rows, pair)),
        ];
        record(SECTIONS, sections)
    }
}

impl<'a> Layout<&'a Value> {
    pub(super) fn of(contents: &'a Value) -> Result<Self> {
        let [types, extra, delayed, relations, clock, changes] = record(contents, SECTIONS)?;
        Ok(Self {
            types: types.read(|it| named(it, table))?,
            extra: extra.read(|it| named(it, Ok))?,
            delayed: delayed.read(|it| named(it, |posts| list(posts, post)))?,
            relations: relations.read(|it| list(it, relation))?,
            clock: clock.read(times)?,
            changes: changes.read(|it| named(it, |rows| list(rows, pair)))?,
        })
    }
}

fn table(value: &Value) -> Result<TableImage<&Value>> {
    let [rows, vacant, retired] = record(value, TABLE)?;
    let (rows, vacant) = (rows.read(|it| list(it, pair))?, vacant.read(|it| list(it, handle))?);
    Ok(TableImage { rows, vacant, retired: retired.to()? })
}

fn post(value: &Value) -> Result<Delayed<&Value>> {
    let ([due, number, target, event], held_for) = match value.get(HELD_POST[3]) {
        None => (record(value, POST)?, Vec::new()),
        Some(_) => {
            let [due, number, target, held_for, event] = record(value, HELD_POST)?;
            ([due, number, target, event], held_for.to()?)
        }
    };
    let (due, number, target) = (due.to()?, number.to()?, target.to()?);
    Ok(Delayed { event_type: 0, due, number, target, held_for, value: event.value })
}

fn times(value: &Value) -> Result<Clock> {
    let [step, max_steps, owed, init_left, game_time, paused, posted] = record(value, TIMES)?;
    Ok(Clock {
        fixed_step: step.to()?,
        max_fixed_steps: max_steps.to()?,
        owed: owed.to()?,
        init_stages_left: init_left.to()?,
        game_time: game_time.to()?,
        paused: paused.to()?,
        posted: posted.to()?,
    })
}

fn relation(value: &Value) -> Result<(RawHandle, RawHandle)> {
    let (child, parent) = pair(value)?;
    Ok((child, handle(parent)?))
}

fn pair(value: &Value) -> Result<(RawHandle, &Value)> {
    match value.as_list() {
        Some([row, value]) => Ok((handle(row)?, value)),
        _ => Err(ValueError::new("expected a list of a handle and a value")),
    }
}

fn handle(value: &Value) -> Result<RawHandle> {
    value.as_handle().map(|it| it.raw).ok_or_else(|| ValueError::new("expected a handle"))
}

fn list<'a, T>(value: &'a Value, each: impl Fn(&'a Value) -> Result<T>) -> Result<Vec<T>> {
    let items = value.as_list().ok_or_else(|| ValueError::new("expected a list"))?;
    let item = |(at, item)| each(item).map_err(|error| error.inside(&[Step::Item(at)]));
    items.iter().enumerate().map(item).collect()
}

fn named<'a, T>(value: &'a Value, each: impl Fn(&'a Value) -> Result<T>) -> Result<Named<T>> {
    let Value::Struct(fields) = value else { return Err(ValueError::new("expected a map")) };
    let mut seen = HashSet::new();
    let field = |(name, value): &'a (Cow<'_, str>, Value)| {
        let once = |it| if seen.insert(name) { each(it) } else { Err(ValueError::new(TWICE)) };
        Ok((name.to_string(), Field { name, value }.read(once)?))
    };
    fields.iter().map(field).collect()
}

const TWICE: &str = "this name is there twice";

struct Field<'a> {
    name: &'a str,
    value: &'a Value,
}

impl<'a> Field<'a> {
    fn read<T>(self, read: impl FnOnce(&'a Value) -> Result<T>) -> Result<T> {
        read(self.value).map_err(|error| error.inside(&[Step::field(self.name)]))
    }

    fn to<T: DeserializeOwned>(self) -> Result<T> {
        self.read(Value::to)
    }
}

/// Exactly these fields, in any order.
fn record<'a, const N: usize>(
    value: &'a Value,
    names: [&'static str; N],
) -> Result<[Field<'a>; N]> {
    if let Some((name, _)) = named(value, Ok)?.iter().find(|it| !names.contains(&&*it.0)) {
        return Err(ValueError::unknown("field", name, &names).inside(&[Step::field(name)]));
    }
    match names.into_iter().find(|name| value.get(name).is_none()) {
        Some(name) => Err(ValueError::missing_field(name)),
        None => Ok(names.map(|name| Field { name, value: value.get(name).unwrap_or(value) })),
    }
}

/// Checks contents that have just been decoded. `tables` are the types that its handles name.
pub(super) fn check(contents: &Value, tables: &[String]) -> Result<()> {
    let layout = Layout::of(contents)?;
    let types: Vec<_> = layout.types.iter().map(|(name, _)| &**name).collect();
    let known: HashSet<_> = types.iter().collect();
    let is_known = |name: &String| known.contains(&&**name) || is_transient_table(name);
    let Some(table) = tables.iter().position(|name| !is_known(name)) else {
        return Ok(());
    };
    let dangles =
        |it: &Value| handle(it).is_ok_and(|it| it != RawHandle::DEAD && it.table() == table);
    let path = contents.path_to(&dangles).unwrap_or_default();
    Err(ValueError::unknown("type", &tables[table], &types).inside(&path))
}

pub(super) fn row_path(name: &str, row: usize) -> [Step<'_>; 5] {
    [Step::field(TYPES), Step::field(name), Step::field(ROWS), Step::Item(row), Step::Item(1)]
}

/// Shortens the path of an error in a row or in extra data to start at the type.
pub(super) fn describe(mut error: ValueError) -> String {
    let path = &mut error.0.path;
    match &path[..] {
        [_, Step::Field(name), _, Step::Item(row), ..]
            if path.starts_with(&row_path(name, *row)) =>
        {
            for index in [4, 2, 0] {
                path.remove(index);
            }
        }
        [Step::Field(section), _, ..] if section == EXTRA || section == TYPES => _ = path.remove(0),
        _ => {}
    }
    error.to_string()
}
