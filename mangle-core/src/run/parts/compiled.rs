//! A walk over parts that is generated from one system's plan.
//!
//! Each shape between a row and a match gets its own function, in which every offset, stride and
//! binding is a constant. The optimiser turns these into the nested loops that one would write by
//! hand. Callees are picked as function pointers in constants, so unused ones are never compiled.
//!
//! The walk can't be paused, and is slow to compile. Lenders, data nested deeper than
//! [`MAX_RECURSION`] and debug builds use a [`Cursor`](super::cursor::Cursor) instead.
#![expect(unsafe_code, reason = "follows raw pointers from rows to their parts")]

use std::marker::PhantomData;
use std::ops::Range;

use super::node::Node;
use super::place::{DetachTarget, Inherited, PartLocation, Place};
use crate::api::schema::Schema;
use crate::error::SystemResult;
use crate::model::access::Elements;
use crate::model::shape::{Edge, Field, Kind, Shape, UNBOUND};
use crate::plan::bind::Binding;
use crate::plan::planner::{Plan, owner_fields};
use crate::plan::query::{MAX_ENTRIES, Request, take_first};
use crate::run::batch::Batch;
use crate::run::bound_system::BoundSystem;
use crate::run::call::Call;
use crate::run::kernel::{OnParts, StaticSystem};
use crate::storage::table::Table;

/// The most `#[owner]` entries that [`Inherited`] can hold.
pub(super) const MAX_OWNERS: usize = 8;

/// How many containers deep the walk recurses, so that no data can overflow the stack.
const MAX_RECURSION: usize = 32;

/// The most shapes, rows aside, that may own a match. Keeps the nested instantiations of the
/// functions here under the compiler's recursion limit.
const MAX_OWNING_SHAPES: usize = 24;

/// The most shapes in the model, since [`Digits`] holds three hexadecimal digits.
const MAX_SHAPES: usize = 4096;

/// The system's compiled walk, or `None` if the plan exceeds a limit and needs a cursor.
pub(crate) const fn compile<B: StaticSystem>(
    system: &BoundSystem,
    tables: usize,
) -> Option<OnParts> {
    let plan = &system.plan;
    let mut owning_shapes = 0;
    count!(shape in tables, plan.bindings.len() => {
        owning_shapes += plan.bindings[shape].descends as usize;
    });
    let fits = system.mode.owners.count_ones() as usize <= MAX_OWNERS
        && owning_shapes <= MAX_OWNING_SHAPES
        && plan.bindings.len() <= MAX_SHAPES;
    if fits { Some(visit_table::<B, AllTables<B>>) } else { None }
}

/// A range of indices as a type. Halving it recursively replaces a loop over constants.
trait ConstRange: 'static {
    const START: usize;
    const LEN: usize;
}

struct Left<R>(PhantomData<R>);
struct Right<R>(PhantomData<R>);

impl<R: ConstRange> ConstRange for Left<R> {
    const START: usize = R::START;
    const LEN: usize = R::LEN / 2;
}

impl<R: ConstRange> ConstRange for Right<R> {
    const START: usize = R::START + R::LEN / 2;
    const LEN: usize = R::LEN - R::LEN / 2;
}

/// A shape's index as a type.
trait ShapeIndex: 'static {
    const VALUE: usize;
}

struct Digits<const HIGH: usize, const MID: usize, const LOW: usize>;

impl<const HIGH: usize, const MID: usize, const LOW: usize> ShapeIndex for Digits<HIGH, MID, LOW> {
    const VALUE: usize = HIGH << 8 | MID << 4 | LOW;
}

/// The whole range of the system's `plan.tables`.
struct AllTables<B>(PhantomData<B>);

impl<B: StaticSystem> ConstRange for AllTables<B> {
    const START: usize = 0;
    const LEN: usize = B::SYSTEM.plan.tables.len();
}

/// The first table in the range `R` of `plan.tables`.
struct FirstTable<B, R>(PhantomData<(B, R)>);

impl<B: StaticSystem, R: ConstRange> ShapeIndex for FirstTable<B, R> {
    const VALUE: usize = B::SYSTEM.plan.tables[R::START] as usize;
}

/// Constants for the shape `I` in the system `B`. As a [`ConstRange`], it covers those of the
/// shape's edges (links to the shapes that it owns) that lead to a match.
struct ShapePlan<B, I>(PhantomData<(B, I)>);

impl<B: StaticSystem, I: ShapeIndex> ShapePlan<B, I> {
    const SHAPE: &'static Shape = &{ B::Host::MODEL.shapes[I::VALUE] };
    const BINDING: &'static Binding = &B::SYSTEM.plan.bindings[I::VALUE];

    const ENTRY_FIELDS: &'static [Field; MAX_ENTRIES] = &{
        let mut fields = [Field::BLANK; MAX_ENTRIES];
        count!(entry in 0, MAX_ENTRIES => {
            fields[entry] = Self::field(Self::BINDING.fields[entry] as usize);
        });
        fields
    };

    const fn field(index: usize) -> Field {
        if index < Self::SHAPE.fields.len() { Self::SHAPE.fields[index] } else { Field::BLANK }
    }
}

impl<B: StaticSystem, I: ShapeIndex> ConstRange for ShapePlan<B, I> {
    const START: usize = 0;
    const LEN: usize = {
        let mut len = 0;
        while nth_edge_to_match(Self::SHAPE, &B::SYSTEM.plan, len).is_some() {
            len += 1;
        }
        len
    };
}

const fn nth_edge_to_match(shape: &Shape, plan: &Plan<'_>, mut skip: usize) -> Option<Edge> {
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

/// Constants for the first edge in the range `R` of a [`ShapePlan`].
struct EdgePlan<B, I, R>(PhantomData<(B, I, R)>);

impl<B: StaticSystem, I: ShapeIndex, R: ConstRange> EdgePlan<B, I, R> {
    const SHAPE: &'static Shape = ShapePlan::<B, I>::SHAPE;
    const EDGE: Edge = nth_edge_to_match(Self::SHAPE, &B::SYSTEM.plan, R::START).unwrap();
    const THROUGH: usize = Self::EDGE.through as usize;
    const FIELD: &'static Field = &ShapePlan::<B, I>::field(Self::THROUGH);
    const VISIT: VisitRun = run_visitor::<B>(Self::EDGE.to as usize);

    /// For each `#[owner]` entry, the field of this shape that it binds, if any: the field, its
    /// index, and whether it is an `Option` of the entry's type.
    const OWNER_FIELDS: &'static [Option<(Field, usize, bool)>; MAX_OWNERS] = &{
        let (mut fields, request) = ([None; MAX_OWNERS], Request::new(B::SYSTEM.info.parameters));
        let binding = owner_fields(Self::SHAPE, &request, Some(Self::THROUGH)).binding;
        let (mut owners, mut rank) = (request.owners, 0);
        while let Some(entry) = take_first(&mut owners) {
            let (index, in_option) = (binding.fields[entry] as usize, binding.is_in_option(entry));
            if binding.fields[entry] != UNBOUND {
                fields[rank] = Some((ShapePlan::<B, I>::field(index), index, in_option));
            }
            rank += 1;
        }
        fields
    };
}

/// The row whose parts are being visited.
struct Row<'a> {
    call: &'a Call<'a>,
    table: &'a Table,
    index: usize,
}

/// The type of [`visit_run`].
type VisitRun = unsafe fn(&Row<'_>, *mut u8, usize, usize, &Inherited, usize) -> SystemResult;

/// The type of [`visit_edge`].
type VisitEdges = unsafe fn(&Row<'_>, *mut u8, &Inherited, usize) -> SystemResult;

/// Evaluates `$then` with the lowest hexadecimal digit of `$value` as the constant `$digit`.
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

/// Picks the [`visit_run`] for a shape. The instance depends only on the shape's index, so a
/// recursive type gets a recursive function and not endlessly many instances.
const fn run_visitor<B: StaticSystem>(shape: usize) -> VisitRun {
    const fn mid<B: StaticSystem, const HIGH: usize>(shape: usize) -> VisitRun {
        digit!(shape >> 4, |MID| low::<B, HIGH, MID>(shape))
    }
    const fn low<B: StaticSystem, const HIGH: usize, const MID: usize>(shape: usize) -> VisitRun {
        match B::Host::MODEL.shapes[shape].can_match() {
            true => digit!(shape, |LOW| visit_structures::<B, Digits<HIGH, MID, LOW>>),
            false => digit!(shape, |LOW| visit_run::<B, Digits<HIGH, MID, LOW>>),
        }
    }
    digit!(shape >> 8, |HIGH| mid::<B, HIGH>(shape))
}

const fn edges_visitor<B: StaticSystem, I: ShapeIndex, R: ConstRange>() -> VisitEdges {
    match R::LEN {
        0 => |_, _, _, _| Ok(()),
        1 => visit_edge::<B, I, R>,
        _ => visit_both_halves::<B, I, R>,
    }
}

const fn match_visitor<B: StaticSystem, I: ShapeIndex>() -> VisitRun {
    if ShapePlan::<B, I>::BINDING.matches { run_system::<B, I> } else { |_, _, _, _, _, _| Ok(()) }
}

/// Finds the table's function by binary search, and calls it.
///
/// # Safety
///
/// `table` is in the range `R` of the plan's tables, and has `rows`. Nothing in the rows is
/// borrowed. If the system can detach, no cursor is in use on this thread.
unsafe fn visit_table<B: StaticSystem, R: ConstRange>(
    call: &Call<'_>,
    table: usize,
    rows: Range<usize>,
) -> SystemResult {
    let (left, right): (OnParts, OnParts) = const {
        match R::LEN {
            1 => (visit_rows::<B, FirstTable<B, R>>, visit_rows::<B, FirstTable<B, R>>),
            _ => (visit_table::<B, Left<R>>, visit_table::<B, Right<R>>),
        }
    };
    let half = if table < FirstTable::<B, Right<R>>::VALUE { left } else { right };
    // SAFETY: the plan's tables are in ascending order, so this half contains the table.
    unsafe { half(call, table, rows) }
}

/// # Safety
///
/// As for [`visit_table`], and `table` is `I`.
unsafe fn visit_rows<B: StaticSystem, I: ShapeIndex>(
    call: &Call<'_>,
    table: usize,
    rows: Range<usize>,
) -> SystemResult {
    let visit_edges = const { edges_visitor::<B, I, ShapePlan<B, I>>() };
    let table = &call.state.tables[table];
    let columns = table.columns().cast_mut().cast();
    for index in rows {
        // SAFETY: guaranteed by the caller.
        unsafe { visit_edges(&Row { call, table, index }, columns, &Inherited::NONE, 0) }?;
    }
    Ok(())
}

/// [`visit_run`] without forced inlining. Every cycle of shapes contains a structure, so recursion
/// happens here. Containers and enums are inlined, and an empty container costs no call.
#[inline]
unsafe fn visit_structures<B: StaticSystem, I: ShapeIndex>(
    row: &Row<'_>,
    first: *mut u8,
    len: usize,
    stride: usize,
    inherited: &Inherited,
    depth: usize,
) -> SystemResult {
    // SAFETY: the caller passes unborrowed values of the shape `I` in `row`, as `visit_run` needs.
    unsafe { visit_run::<B, I>(row, first, len, stride, inherited, depth) }
}

/// Visits `len` consecutive values and their parts. `depth` counts the enclosing containers.
///
/// # Safety
///
/// The values have the shape `I`, are inside `row` and aren't borrowed. `inherited` comes from
/// their owners.
#[inline(always)]
unsafe fn visit_run<B: StaticSystem, I: ShapeIndex>(
    row: &Row<'_>,
    first: *mut u8,
    len: usize,
    stride: usize,
    inherited: &Inherited,
    depth: usize,
) -> SystemResult {
    // SAFETY: guaranteed by the caller. The system's references to a value end before the value's
    // parts are located.
    unsafe {
        if const { !ShapePlan::<B, I>::BINDING.descends } {
            return (const { match_visitor::<B, I>() })(row, first, len, stride, inherited, depth);
        }
        for index in 0..len {
            let value = first.add(index * stride);
            let inherited = if const { B::SYSTEM.mode.has_context } {
                &Inherited { detach: inherited.detach.of_element(index), ..*inherited }
            } else {
                inherited
            };
            (const { match_visitor::<B, I>() })(row, value, 1, 0, inherited, depth)?;
            (const { edges_visitor::<B, I, ShapePlan<B, I>>() })(row, value, inherited, depth)?;
        }
    }
    Ok(())
}

/// # Safety
///
/// As for [`visit_run`], and the shape `I` matches the system.
#[inline(always)]
unsafe fn run_system<B: StaticSystem, I: ShapeIndex>(
    row: &Row<'_>,
    first: *mut u8,
    len: usize,
    stride: usize,
    inherited: &Inherited,
    _depth: usize,
) -> SystemResult {
    let (shape, binding) = (ShapePlan::<B, I>::SHAPE, ShapePlan::<B, I>::BINDING);
    let (place, fields) = (Place::owned(shape, first, stride), ShapePlan::<B, I>::ENTRY_FIELDS);
    let part =
        PartLocation { place, row: row.index, cursor: None, inherited, entry_fields: Some(fields) };
    let (table, part) = (Some(row.table), Some(part));
    let absent = const { B::SYSTEM.plan.summary.absent };
    let batch =
        Batch { end: len, table, shape, binding, part, absent, ..row.call.batch(B::SYSTEM) };
    // SAFETY: guaranteed by the caller, and the binding is the plan's binding for this shape.
    unsafe { B::run::<false>(&batch) }
}

#[inline(always)]
unsafe fn visit_both_halves<B: StaticSystem, I: ShapeIndex, R: ConstRange>(
    row: &Row<'_>,
    value: *mut u8,
    inherited: &Inherited,
    depth: usize,
) -> SystemResult {
    // SAFETY: the caller passes an unborrowed value of the shape `I` in `row`, as both halves need.
    unsafe {
        (const { edges_visitor::<B, I, Left<R>>() })(row, value, inherited, depth)?;
        (const { edges_visitor::<B, I, Right<R>>() })(row, value, inherited, depth)
    }
}

/// Visits the field, variant or elements that one edge of `value` leads to.
///
/// # Safety
///
/// `value` has the shape `I`, is `row` or is inside it, and isn't borrowed. For a row, it points at
/// the array of column pointers. `inherited` comes from its owners.
#[inline(always)]
unsafe fn visit_edge<B: StaticSystem, I: ShapeIndex, R: ConstRange>(
    row: &Row<'_>,
    value: *mut u8,
    inherited: &Inherited,
    depth: usize,
) -> SystemResult {
    let visit = EdgePlan::<B, I, R>::VISIT;
    // SAFETY: guaranteed by the caller, and every offset and function comes from the shape `I`.
    unsafe {
        if let Kind::Container { access, .. } = const { ShapePlan::<B, I>::SHAPE.kind } {
            if depth == MAX_RECURSION {
                let (from, container) = ((row.index, *inherited), (I::VALUE, value));
                return row.call.finish_with_cursor(B::SYSTEM, row.table, from, container);
            }
            let Elements { first, len } = (access.open)(value);
            if len == 0 {
                return Ok(());
            }
            let Some(remove) = access.remove.filter(|_| const { B::SYSTEM.mode.has_context })
            else {
                return visit(row, first, len, access.stride, inherited, depth + 1);
            };
            let scope = row.call.state.detached.scope();
            let detach = DetachTarget::EachElement { start: scope.start };
            let inherited = Inherited { detach, ..*inherited };
            let outcome = visit(row, first, len, access.stride, &inherited, depth + 1);
            scope.finish(|is_marked| remove(value, is_marked));
            return outcome;
        }
        let node = Node { shape: ShapePlan::<B, I>::SHAPE, value, row: row.index };
        let child = node.child(Some(EdgePlan::<B, I, R>::FIELD), EdgePlan::<B, I, R>::THROUGH);
        let Some(child) = child else { return Ok(()) };
        if const { B::SYSTEM.mode.owners == 0 || !ShapePlan::<B, I>::SHAPE.can_match() } {
            return visit(row, child, 1, 0, inherited, depth);
        }
        let mut inherited = *inherited;
        for (owner, offered) in inherited.owners.iter_mut().zip(EdgePlan::<B, I, R>::OWNER_FIELDS) {
            if let Some((field, index, in_option)) = offered {
                let value = node.field(field, *index);
                *owner = if *in_option { field.payload_in(value).unwrap_or(*owner) } else { value };
            }
        }
        visit(row, child, 1, 0, &inherited, depth)
    }
}
