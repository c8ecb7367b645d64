//! The sections of a save's contents, and their parser. Stored files depend on these names and
//! structures, so they may be added to but never changed.

use std::collections::HashSet;

use serde::de::{DeserializeOwned, Error};

use super::vacant_slots::Run;
use super::{is_transient_table, vacant_slots};
use crate::data::snapshot::{Clock, Delayed};
use crate::handle::RawHandle;
use crate::value::{Items, Node, ReadContext, Step, StepRef, Store, Stored, ValueError};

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
/// The fields of a delayed event that is due, but waits for receivers that `when` holds back.
pub(super) const HELD_POST: [&str; 5] = ["due", "number", "target", "held_for", EVENT];

pub(super) type Named<T> = Vec<(String, T)>;

type ByName<'a, T> = Vec<(&'a str, T)>;

/// A save's contents, with their structure checked. Handles use the save's table indices.
pub(super) struct Sections<'a> {
    pub(super) types: ByName<'a, Table<'a>>,
    pub(super) extra: ByName<'a, Node<'a>>,
    /// `event_type` is 0 in all of these; the name gives the type.
    pub(super) delayed: ByName<'a, Vec<Delayed<Node<'a>>>>,
    pub(super) relations: Vec<(RawHandle, RawHandle)>,
    pub(super) clock: Clock,
    pub(super) changes: ByName<'a, Pairs<'a>>,
}

/// One table of rows. Loading checks that the three lists together name each slot exactly once.
pub(super) struct Table<'a> {
    pub(super) rows: Pairs<'a>,
    /// The next handle of each vacant slot. The last slot is reused first.
    pub(super) vacant: Vec<Run>,
    /// The slots whose generations have run out.
    pub(super) retired: Vec<u32>,
}

/// A list whose items have been checked to be pairs of a handle and a value.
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
            clock: clock.to()?,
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

/// Parses vacant slots: one handle for each slot in format 1, and lines of runs in format 2.
fn runs(value: Node<'_>) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    list(value, |item| match item.as_str() {
        Some(line) => vacant_slots::parse(line, &mut runs),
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

/// Parses a map whose keys are unique names, calling `each` on every value.
fn named<'a, T>(value: Node<'a>, each: impl Fn(Node<'a>) -> Result<T>) -> Result<ByName<'a, T>> {
    let fields = value.as_struct().ok_or_else(|| ValueError::new("expected a map"))?;
    let mut seen = HashSet::new();
    let field = |(name, value)| {
        let once = |it| if seen.insert(name) { each(it) } else { Err(ValueError::new(TWICE)) };
        Ok((name, Field { name, value }.read(once)?))
    };
    fields.map(field).collect()
}

const TWICE: &str = "this name is there twice";

/// A struct's field. Its name is added to the path of any error in it.
struct Field<'a> {
    name: &'a str,
    value: Node<'a>,
}

impl<'a> Field<'a> {
    fn read<T>(self, read: impl FnOnce(Node<'a>) -> Result<T>) -> Result<T> {
        read(self.value).map_err(|error| error.inside(&[Step::Field(self.name)]))
    }

    fn to<T: DeserializeOwned>(self) -> Result<T> {
        self.read(|value| ReadContext::default().read(value, None, |reader| T::deserialize(reader)))
    }
}

/// Parses a struct that must have exactly the fields `names`, in any order.
fn record<'a, const N: usize>(value: Node<'a>, names: [&'static str; N]) -> Result<[Field<'a>; N]> {
    if let Some((name, _)) = named(value, Ok)?.iter().find(|it| !names.contains(&it.0)) {
        return Err(ValueError::unknown("field", name, &names).inside(&[Step::Field(name)]));
    }
    match names.into_iter().find(|name| value.get(name).is_none()) {
        Some(name) => Err(ValueError::missing_field(name)),
        None => Ok(names.map(|name| Field { name, value: value.get(name).unwrap_or(value) })),
    }
}

/// Checks the structure of newly decoded contents, and that every type name in `tables`, which the
/// handles refer to, is one of the save's types.
pub(super) fn check(contents: Node<'_>, tables: &[String]) -> Result<()> {
    let sections = Sections::of(contents)?;
    let types: Vec<_> = sections.types.iter().map(|&(name, _)| name).collect();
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
    [Step::Field(TYPES), Step::Field(name), Step::Field(ROWS), Step::Item(row), Step::Item(1)]
}

/// Shortens the path of an error in a row or in extra data, so that it starts at the type's name.
pub(super) fn shorten_path(mut error: ValueError) -> ValueError {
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
    error
}
