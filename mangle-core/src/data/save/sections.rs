//! How the contents of a save are laid out. This is the format, so it only ever grows.

use std::collections::HashSet;

use serde::de::{DeserializeOwned, Error};

use super::free_slots::Run;
use super::{free_slots, is_transient_table};
use crate::data::contents::{Clock, Delayed};
use crate::handle::RawHandle;
use crate::value::{Items, Node, ReadContext, Step, StepRef, Store, Stored, Value, ValueError};

type Result<T> = std::result::Result<T, ValueError>;

pub(super) const TYPES: &str = "types";
pub(super) const EXTRA: &str = "extra";
pub(super) const DELAYED: &str = "delayed";
pub(super) const RELATIONS: &str = "relations";
pub(super) const CLOCK: &str = "clock";
pub(super) const CHANGES: &str = "changes";
pub(super) const ROWS: &str = "rows";
pub(super) const EVENT: &str = "event";

pub(super) const SECTIONS: [&str; 6] = [TYPES, EXTRA, DELAYED, RELATIONS, CLOCK, CHANGES];
pub(super) const TABLE: [&str; 3] = [ROWS, "vacant", "retired"];
pub(super) const POST: [&str; 4] = ["due", "number", "target", EVENT];
/// An event that is due, and waits for receivers that `when` holds back.
pub(super) const HELD_POST: [&str; 5] = ["due", "number", "target", "held_for", EVENT];
const TIMES: [&str; 7] =
    ["fixed_step", "max_fixed_steps", "owed", "init_stages_left", "game_time", "paused", "posted"];

pub(super) type Named<T> = Vec<(String, T)>;

type Borrowed<'a, T> = Vec<(&'a str, T)>;

/// The contents, checked. Handles are numbered as in the save.
pub(super) struct Sections<'a> {
    pub(super) types: Borrowed<'a, Table<'a>>,
    pub(super) extra: Borrowed<'a, Node<'a>>,
    /// Their `event_type` isn't kept.
    pub(super) delayed: Borrowed<'a, Vec<Delayed<Node<'a>>>>,
    pub(super) relations: Vec<(RawHandle, RawHandle)>,
    pub(super) clock: Clock,
    pub(super) changes: Borrowed<'a, Pairs<'a>>,
}

/// The three lists should name each of the table's slots once.
pub(super) struct Table<'a> {
    pub(super) rows: Pairs<'a>,
    /// The next handle of each slot that can be used again. The last is used first.
    pub(super) vacant: Vec<Run>,
    /// The slots whose generations have run out.
    pub(super) retired: Vec<u32>,
}

/// A list that was found to hold only pairs of a handle and a value.
pub(super) struct Pairs<'a>(Items<'a>);

impl<'a> Pairs<'a> {
    fn of(value: Node<'a>) -> Result<Self> {
        list(value, |item| pair(item).map(drop))?;
        items(value).map(Self)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (RawHandle, Node<'a>)> + use<'a> {
        self.0.clone().map(|item| pair(item).expect("the pairs were checked"))
    }
}

impl<'a> Sections<'a> {
    pub(super) fn of(contents: Node<'a>) -> Result<Self> {
        let [types, extra, delayed, relations, clock, changes] = record(contents, SECTIONS)?;
        Ok(Self {
            types: types.read(|it| named(it, table))?,
            extra: extra.read(|it| named(it, Ok))?,
            delayed: delayed.read(|it| named(it, |posts| list(posts, post)))?,
            relations: relations.read(|it| list(it, relation))?,
            clock: clock.read(times)?,
            changes: changes.read(|it| named(it, Pairs::of))?,
        })
    }
}

/// Splits checked contents, so that a migration unpacks only the type that it touches.
pub(super) fn split(contents: &mut Stored, store: &Store) {
    for (name, section) in contents.split(store) {
        match &**name {
            TYPES => section.split(store).iter_mut().for_each(|(_, it)| _ = it.split(store)),
            EXTRA | DELAYED => _ = section.split(store),
            _ => {}
        }
    }
}

fn table(value: Node<'_>) -> Result<Table<'_>> {
    let [rows, vacant, retired] = record(value, TABLE)?;
    Ok(Table { rows: rows.read(Pairs::of)?, vacant: vacant.read(runs)?, retired: retired.to()? })
}

/// Format 1 has a handle for each slot, and format 2 has lines of runs.
fn runs(value: Node<'_>) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    list(value, |item| match item.as_str() {
        Some(line) => free_slots::parse(line, &mut runs).map_err(ValueError::new),
        None => handle(item).map(|slot| runs.push(slot.into())),
    })?;
    Ok(runs)
}

fn post(value: Node<'_>) -> Result<Delayed<Node<'_>>> {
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

pub(super) fn clock_value(clock: &Clock) -> Value {
    let times = [
        clock.fixed_step.into(),
        clock.max_fixed_steps.into(),
        clock.owed.into(),
        (clock.init_stages_left as u64).into(),
        clock.game_time.into(),
        clock.paused.into(),
        clock.posted.into(),
    ];
    Value::Struct(TIMES.into_iter().map(Into::into).zip(times).collect())
}

fn times(value: Node<'_>) -> Result<Clock> {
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

fn relation(value: Node<'_>) -> Result<(RawHandle, RawHandle)> {
    let (child, parent) = pair(value)?;
    Ok((child, handle(parent)?))
}

fn pair(value: Node<'_>) -> Result<(RawHandle, Node<'_>)> {
    match value.as_list().map(|mut items| [items.next(), items.next(), items.next()]) {
        Some([Some(row), Some(value), None]) => Ok((handle(row)?, value)),
        _ => Err(ValueError::new("expected a list of a handle and a value")),
    }
}

fn handle(value: Node<'_>) -> Result<RawHandle> {
    value.as_handle().map(|it| it.raw).ok_or_else(|| ValueError::new("expected a handle"))
}

fn items(value: Node<'_>) -> Result<Items<'_>> {
    value.as_list().ok_or_else(|| ValueError::new("expected a list"))
}

fn list<'a, T>(value: Node<'a>, mut each: impl FnMut(Node<'a>) -> Result<T>) -> Result<Vec<T>> {
    let item = |(at, item)| each(item).map_err(|error| error.inside(&[Step::Item(at)]));
    items(value)?.enumerate().map(item).collect()
}

fn named<'a, T>(value: Node<'a>, each: impl Fn(Node<'a>) -> Result<T>) -> Result<Borrowed<'a, T>> {
    let fields = value.as_struct().ok_or_else(|| ValueError::new("expected a map"))?;
    let mut seen = HashSet::new();
    let field = |(name, value)| {
        let once = |it| if seen.insert(name) { each(it) } else { Err(ValueError::new(TWICE)) };
        Ok((name, Field { name, value }.read(once)?))
    };
    fields.map(field).collect()
}

const TWICE: &str = "this name is there twice";

struct Field<'a> {
    name: &'a str,
    value: Node<'a>,
}

impl<'a> Field<'a> {
    fn read<T>(self, read: impl FnOnce(Node<'a>) -> Result<T>) -> Result<T> {
        read(self.value).map_err(|error| error.inside(&[Step::field(self.name)]))
    }

    fn to<T: DeserializeOwned>(self) -> Result<T> {
        self.read(|value| ReadContext::default().read(value, None, |reader| T::deserialize(reader)))
    }
}

/// Exactly these fields, in any order.
fn record<'a, const N: usize>(value: Node<'a>, names: [&'static str; N]) -> Result<[Field<'a>; N]> {
    if let Some((name, _)) = named(value, Ok)?.iter().find(|it| !names.contains(&it.0)) {
        return Err(ValueError::unknown("field", name, &names).inside(&[Step::field(name)]));
    }
    match names.into_iter().find(|name| value.get(name).is_none()) {
        Some(name) => Err(ValueError::missing_field(name)),
        None => Ok(names.map(|name| Field { name, value: value.get(name).unwrap_or(value) })),
    }
}

/// Checks contents that have just been decoded. `tables` are the types that its handles name.
pub(super) fn check(contents: Node<'_>, tables: &[String]) -> Result<()> {
    let layout = Sections::of(contents)?;
    let types: Vec<_> = layout.types.iter().map(|&(name, _)| name).collect();
    let known: HashSet<_> = types.iter().collect();
    let is_known = |name: &String| known.contains(&&**name) || is_transient_table(name);
    let Some(table) = tables.iter().position(|name| !is_known(name)) else {
        return Ok(());
    };
    let dangles = |it: Node<'_>| {
        it.as_handle().is_some_and(|it| it.raw != RawHandle::DEAD && it.raw.table() == table)
    };
    let path = contents.path_to(&dangles).unwrap_or_default();
    Err(ValueError::unknown("type", &tables[table], &types).inside(&path))
}

pub(super) fn row_path(name: &str, row: usize) -> [StepRef<'_>; 5] {
    [Step::field(TYPES), Step::field(name), Step::field(ROWS), Step::Item(row), Step::Item(1)]
}

/// Shortens the path of an error in a row or in extra data to start at the type.
pub(super) fn describe(mut error: ValueError) -> String {
    let path = &mut error.0.path;
    match &path[..] {
        [_, Step::Field(name), _, Step::Item(row), ..]
            if path.starts_with(&row_path(name, *row).map(Step::into_owned)) =>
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
