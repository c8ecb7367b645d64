//! A system's way down through what rows own, compiled from its plan.
//!
//! There is a function for each shape on the way to a match, in which every offset, stride and
//! binding is a constant. So the optimiser ends up with the nested loops that one would write by
//! hand. The functions choose each other in constants, and only those chosen are ever compiled.
//!
//! This serves systems that can't be interrupted. The others, and what lies deeper than
//! [`MAX_RECURSION`], are walked by a [`Cursor`](super::cursor::Cursor), in the same order.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::marker::PhantomData;
use std::ops::Range;

use super::place::{DetachTarget, Inherited, PartLocation, Place};
use crate::error::SystemResult;
use crate::model::shape::UNBOUND;
use crate::model::shape::{Edge, Field, Kind, Shape};
use crate::plan::bind::Binding;
use crate::plan::planner::{Plan, owner_fields};
use crate::plan::query::{MAX_ENTRIES, Query, take_first};
use crate::run::batch::Batch;
use crate::run::call::Call;
use crate::run::kernel::{Bound, OnParts};
use crate::storage::table::Table;

/// The most `#[owner]` entries that are handed down.
pub(crate) const MAX_OWNERS: usize = 4;

/// How many containers deep this recurses, so that no data can overflow the stack.
const MAX_RECURSION: usize = 32;

/// Keeps the compiler under its limit for functions that instantiate each other.
const MAX_OWNING_SHAPES: usize = 24;

/// What three hexadecimal digits can number.
const MAX_SHAPES: usize = 4096;

/// The function that visits the parts of some rows, unless this system must use a cursor.
pub(crate) const fn compile<B: Bound>(
    plan: &Plan<'_>,
    query: &Query,
    tables: usize,
) -> Option<OnParts> {
    let mut owning_shapes = 0;
    let mut shape = tables;
    while shape < plan.bindings.len() {
        owning_shapes += plan.bindings[shape].descends as usize;
        shape += 1;
    }
    let fits = query.owners.count_ones() as usize <= MAX_OWNERS
        && owning_shapes <= MAX_OWNING_SHAPES
        && plan.bindings.len() <= MAX_SHAPES;
    if fits { Some(in_table::<B, AllTables<B>>) } else { None }
}

/// A range of indices that is known at compile time. Halving it stands in for a loop over constants.
trait Span: 'static {
    const START: usize;
    const LEN: usize;
}

struct Left<S>(PhantomData<S>);
struct Right<S>(PhantomData<S>);

impl<S: Span> Span for Left<S> {
    const START: usize = S::START;
    const LEN: usize = S::LEN / 2;
}

impl<S: Span> Span for Right<S> {
    const START: usize = S::START + S::LEN / 2;
    const LEN: usize = S::LEN - S::LEN / 2;
}

/// A shape's index, as a type.
trait Index: 'static {
    const VALUE: usize;
}

struct Digits<const HIGH: usize, const MIDDLE: usize, const LOW: usize>;

impl<const HIGH: usize, const MIDDLE: usize, const LOW: usize> Index for Digits<HIGH, MIDDLE, LOW> {
    const VALUE: usize = HIGH << 8 | MIDDLE << 4 | LOW;
}

/// The indices of a system's `plan.tables`.
struct AllTables<B>(PhantomData<B>);

impl<B: Bound> Span for AllTables<B> {
    const START: usize = 0;
    const LEN: usize = B::RECORD.plan.tables.len();
}

/// The table at the start of a span of `plan.tables`.
struct TableAt<B, S>(PhantomData<(B, S)>);

impl<B: Bound, S: Span> Index for TableAt<B, S> {
    const VALUE: usize = B::RECORD.plan.tables[S::START] as usize;
}

/// One shape as one system sees it. As a span, it is the edges that lead to a match.
struct Node<B, I>(PhantomData<(B, I)>);

impl<B: Bound, I: Index> Node<B, I> {
    const SHAPE: &'static Shape = &{ B::MODEL.shapes[I::VALUE] };
    const BINDING: &'static Binding = &B::RECORD.plan.bindings[I::VALUE];

    /// The field of each entry.
    const BOUND: &'static [Field; MAX_ENTRIES] = &{
        let (mut bound, mut entry) = ([Field::BLANK; MAX_ENTRIES], 0);
        while entry < MAX_ENTRIES {
            bound[entry] = Self::field(Self::BINDING.fields[entry] as usize);
            entry += 1;
        }
        bound
    };

    const fn field(index: usize) -> Field {
        if index < Self::SHAPE.fields.len() { Self::SHAPE.fields[index] } else { Field::BLANK }
    }
}

impl<B: Bound, I: Index> Span for Node<B, I> {
    const START: usize = 0;
    const LEN: usize = {
        let mut len = 0;
        while useful_edge(Self::SHAPE, &B::RECORD.plan, len).is_some() {
            len += 1;
        }
        len
    };
}

const fn useful_edge(shape: &Shape, plan: &Plan<'_>, mut skip: usize) -> Option<Edge> {
    let mut edges = shape.edges;
    while let [edge, rest @ ..] = edges {
        if plan.bindings[edge.to as usize].leads_to_match() {
            let Some(fewer) = skip.checked_sub(1) else { return Some(*edge) };
            skip = fewer;
        }
        edges = rest;
    }
    None
}

/// The row that a descent is in.
struct Row<'a> {
    call: &'a Call<'a>,
    table: &'a Table,
    row: usize,
}

/// Visits a run of values of one shape: their first, how many they are, and their stride.
type OnRun = unsafe fn(&Row<'_>, *mut u8, usize, usize, &Inherited, usize) -> SystemResult;

/// Follows edges from one value.
type OnEdges = unsafe fn(&Row<'_>, *mut u8, &Inherited, usize) -> SystemResult;

macro_rules! digit {
    ($value:expr, |$digit:ident| $then:expr) => {
        digit!($value, $digit, $then, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($value:expr, $digit:ident, $then:expr, $($each:literal)*) => {
        match $value & 15 {
            $($each => {
                const $digit: usize = $each;
                $then
            })*
            _ => unreachable!(),
        }
    };
}

/// Turns a shape's index into a type, so that a type which owns itself gets a function that calls
/// itself.
const fn on_run<B: Bound>(shape: usize) -> OnRun {
    const fn middle<B: Bound, const HIGH: usize>(shape: usize) -> OnRun {
        digit!(shape >> 4, |MIDDLE| low::<B, HIGH, MIDDLE>(shape))
    }
    const fn low<B: Bound, const HIGH: usize, const MIDDLE: usize>(shape: usize) -> OnRun {
        // Every cycle passes through a shape with fields. With the rest inlined into those, an
        // empty container costs no call.
        match B::MODEL.shapes[shape].can_match() {
            true => digit!(shape, |LOW| run_of_structures::<B, Digits<HIGH, MIDDLE, LOW>>),
            false => digit!(shape, |LOW| run::<B, Digits<HIGH, MIDDLE, LOW>>),
        }
    }
    digit!(shape >> 8, |HIGH| middle::<B, HIGH>(shape))
}

const fn on_edges<B: Bound, I: Index, S: Span>() -> OnEdges {
    match S::LEN {
        0 => |_, _, _, _| Ok(()),
        1 => one_edge::<B, I, S>,
        _ => both_halves::<B, I, S>,
    }
}

/// # Safety
///
/// The table is in this span of the plan, and has these rows. Nothing in them is borrowed, and no
/// other walk over parts is under way on this thread.
unsafe fn in_table<B: Bound, S: Span>(
    call: &Call<'_>,
    table: usize,
    rows: Range<usize>,
) -> SystemResult {
    let (left, right): (OnParts, OnParts) = const {
        match S::LEN {
            1 => (in_rows::<B, TableAt<B, S>>, in_rows::<B, TableAt<B, S>>),
            _ => (in_table::<B, Left<S>>, in_table::<B, Right<S>>),
        }
    };
    // SAFETY: the plan's tables are in ascending order, so the table is in the half that is chosen.
    unsafe { (if table < TableAt::<B, Right<S>>::VALUE { left } else { right })(call, table, rows) }
}

/// # Safety
///
/// As for [`in_table`], and the table is `I`.
unsafe fn in_rows<B: Bound, I: Index>(
    call: &Call<'_>,
    table: usize,
    rows: Range<usize>,
) -> SystemResult {
    let (table, edges) = (&call.state.tables[table], const { on_edges::<B, I, Node<B, I>>() });
    let columns = table.columns().cast_mut().cast();
    for row in rows {
        // SAFETY: promised by the caller.
        unsafe { edges(&Row { call, table, row }, columns, &Inherited::NONE, 0) }?;
    }
    Ok(())
}

/// # Safety
///
/// As for [`run`].
#[inline]
unsafe fn run_of_structures<B: Bound, I: Index>(
    row: &Row<'_>,
    first: *mut u8,
    len: usize,
    stride: usize,
    inherited: &Inherited,
    depth: usize,
) -> SystemResult {
    // SAFETY: the caller's promise is passed on.
    unsafe { run::<B, I>(row, first, len, stride, inherited, depth) }
}

/// # Safety
///
/// The run is of values of shape `I` inside the row, and `inherited` is what their owners hand down.
#[inline(always)]
unsafe fn run<B: Bound, I: Index>(
    row: &Row<'_>,
    first: *mut u8,
    len: usize,
    stride: usize,
    inherited: &Inherited,
    depth: usize,
) -> SystemResult {
    // SAFETY: promised by the caller. Each owner's references have ended before its parts are found.
    unsafe {
        if const { !Node::<B, I>::BINDING.descends } {
            return (const { on_matches::<B, I>() })(row, first, len, stride, inherited, depth);
        }
        for index in 0..len {
            let value = first.add(index * stride);
            let own;
            let inherited = if const { B::RECORD.traits.acts } {
                own = Inherited { detach: inherited.detach.of_element(index), ..*inherited };
                &own
            } else {
                inherited
            };
            (const { on_matches::<B, I>() })(row, value, 1, 0, inherited, depth)?;
            (const { on_edges::<B, I, Node<B, I>>() })(row, value, inherited, depth)?;
        }
    }
    Ok(())
}

const fn on_matches<B: Bound, I: Index>() -> OnRun {
    if Node::<B, I>::BINDING.matches { matches::<B, I> } else { |_, _, _, _, _, _| Ok(()) }
}

/// # Safety
///
/// As for [`run`], and the shape matches.
#[inline(always)]
unsafe fn matches<B: Bound, I: Index>(
    row: &Row<'_>,
    first: *mut u8,
    len: usize,
    stride: usize,
    inherited: &Inherited,
    _depth: usize,
) -> SystemResult {
    let (shape, binding) = (Node::<B, I>::SHAPE, Node::<B, I>::BINDING);
    let part = PartLocation {
        place: Place::owned(shape, first, stride),
        row: row.row,
        cursor: None,
        inherited,
        entry_fields: Some(Node::<B, I>::BOUND),
    };
    let batch = Batch {
        end: len,
        table: Some(row.table),
        shape,
        binding,
        part: Some(part),
        ..row.call.batch(B::RECORD)
    };
    // SAFETY: promised by the caller, and the binding is the plan's for this shape.
    unsafe { B::run::<false>(&batch) }
}

/// # Safety
///
/// `value` is of shape `I`, or for a row is its columns. Otherwise as for [`run`].
#[inline(always)]
unsafe fn both_halves<B: Bound, I: Index, S: Span>(
    row: &Row<'_>,
    value: *mut u8,
    inherited: &Inherited,
    depth: usize,
) -> SystemResult {
    // SAFETY: the caller's promise is passed on.
    unsafe {
        (const { on_edges::<B, I, Left<S>>() })(row, value, inherited, depth)?;
        (const { on_edges::<B, I, Right<S>>() })(row, value, inherited, depth)
    }
}

/// The edge at the start of a span of a node.
struct Way<B, I, S>(PhantomData<(B, I, S)>);

impl<B: Bound, I: Index, S: Span> Way<B, I, S> {
    const EDGE: Edge = useful_edge(Node::<B, I>::SHAPE, &B::RECORD.plan, S::START).unwrap();
    const THROUGH: usize = Self::EDGE.through as usize;
    const FIELD: &'static Field = &Node::<B, I>::field(Self::THROUGH);
    const TO: OnRun = on_run::<B>(Self::EDGE.to as usize);

    /// For each `#[owner]` entry, the field that the shape offers, its index, and if it is a stand-in.
    const OFFERS: &'static [Option<(Field, usize, bool)>; MAX_OWNERS] = &{
        let (mut offers, query) = ([None; MAX_OWNERS], Query::new(B::RECORD.info.parameters));
        let found = owner_fields(Node::<B, I>::SHAPE, &query, Some(Self::THROUGH)).binding;
        let (mut owners, mut rank) = (query.owners, 0);
        while let Some(entry) = take_first(&mut owners) {
            if found.fields[entry] != UNBOUND {
                let index = found.fields[entry] as usize;
                offers[rank] = Some((Node::<B, I>::field(index), index, found.is_stand_in(entry)));
            }
            rank += 1;
        }
        offers
    };
}

/// # Safety
///
/// As for [`both_halves`].
#[inline(always)]
unsafe fn one_edge<B: Bound, I: Index, S: Span>(
    row: &Row<'_>,
    value: *mut u8,
    inherited: &Inherited,
    depth: usize,
) -> SystemResult {
    let (shape, through, to) = (Node::<B, I>::SHAPE, Way::<B, I, S>::THROUGH, Way::<B, I, S>::TO);
    // SAFETY: promised by the caller, and each pointer is found through the shape's own description.
    unsafe {
        let place = match const { Node::<B, I>::SHAPE.kind } {
            Kind::Enum(access) if access.find(value, through).is_none() => return Ok(()),
            Kind::Enum(_) => return to(row, value, 1, 0, inherited, depth),
            Kind::Container { .. } if depth == MAX_RECURSION => {
                return row.call.finish_with_cursor(
                    B::RECORD,
                    row.table,
                    (row.row, *inherited),
                    (I::VALUE, value),
                );
            }
            Kind::Container { access, .. } => {
                let elements = (access.open)(value, true);
                if elements.len == 0 {
                    return Ok(());
                }
                let Some(remove) = access.remove.filter(|_| const { B::RECORD.traits.acts }) else {
                    return to(
                        row,
                        elements.first,
                        elements.len,
                        access.stride,
                        inherited,
                        depth + 1,
                    );
                };
                let marks = row.call.state.detached.begin();
                let inherited = Inherited {
                    detach: DetachTarget::EachOwn { start: marks.first() },
                    ..*inherited
                };
                let outcome =
                    to(row, elements.first, elements.len, access.stride, &inherited, depth + 1);
                marks.end(|picked| remove(value, picked));
                return outcome;
            }
            Kind::Row => Place::Columns(value.cast()),
            _ => Place::owned(shape, value, 0),
        };
        let find = |field, index| {
            let (first, stride) = place.field(field, index);
            first.add(row.row * stride)
        };
        if const { B::RECORD.traits.owners == 0 } {
            return to(row, find(Way::<B, I, S>::FIELD, through), 1, 0, inherited, depth);
        }
        let mut inherited = *inherited;
        for (owner, offer) in inherited.owners.iter_mut().zip(Way::<B, I, S>::OFFERS) {
            *owner = match offer {
                Some((field, index, true)) => {
                    field.payload_in(find(field, *index)).unwrap_or(*owner)
                }
                Some((field, index, false)) => find(field, *index),
                None => *owner,
            };
        }
        to(row, find(Way::<B, I, S>::FIELD, through), 1, 0, &inherited, depth)
    }
}
