//! The walks over the game's rows, before a step and after it.

use mangle_core::prelude::*;

use super::body::Body;
use super::character::Character;
use super::collider::Collider;
use super::controller::write_child_character;
use super::dimension::{Affine, Transform};
use super::parts::Gathered;
use super::place::inherited;
use super::record::{Motion, Record};
use super::simulation::Simulation;
use super::sync_bodies::{Fields, Parent};
use crate::row_order::RowOrder;

// The entries are named, so that of two transforms they pick the one that drawing does.

#[derive(Signature)]
struct Any<'a> {
    transform: Option<&'a mut Transform>,
    body: Option<&'a mut Body>,
    collider: Option<&'a Collider>,
    character: Option<&'a Character>,
}

#[derive(Signature)]
pub(super) struct Moving<'a> {
    pub(super) transform: &'a mut Transform,
    pub(super) body: &'a mut Body,
    row: AnyHandle,
    _root: Root,
}

#[derive(Signature)]
pub(super) struct Placed<'a> {
    pub(super) transform: &'a Transform,
}

#[derive(Signature)]
pub(super) struct Bodied<'a> {
    pub(super) body: &'a Body,
}

fn fields_of<'a, R: Schema>(world: &'a mut World<R>, row: AnyHandle) -> Option<Fields<'a>> {
    let it = world.find::<Any>(row)?;
    let (collider, character) = (it.collider, it.character);
    Some(Fields { transform: it.transform, body: it.body, collider, character })
}

/// Tells rapier, in `order`, of the new and changed rows, and of all children and parts.
pub(super) fn read_rows<R: Schema>(
    world: &mut World<R>,
    simulation: &mut Simulation,
    gathered: &Gathered,
    order: &RowOrder,
) {
    // A row has one run for its lists and one for its parts.
    let mut runs: Vec<_> = gathered.colliders.chunk_by(|a, b| a.0 == b.0).collect();
    runs.sort_by_key(|run| order.of_row(run[0].0));
    let with_parts = || runs.iter().map(|run| run[0].0);

    // Children are claimed first and read last, once their kinematic parents have moved.
    let mut children: Vec<_> = world.parents().flat_map(|parent| world.children(parent)).collect();
    children.retain(|&child| {
        fields_of(world, child)
            .is_some_and(|it| it.body.is_some() || it.collider.is_some() || it.character.is_some())
    });
    children.extend(with_parts().filter(|&row| world.parent(row).is_some()));
    simulation.has_children = !children.is_empty();
    children.sort_unstable_by_key(|&child| order.of_row(child));
    for child in children {
        let number = simulation.claim(child);
        simulation.scratch.children.extend(number);
    }

    let mut changed = std::mem::take(&mut simulation.scratch.changed);
    // A row whose only colliders are in lists or parts has not been compared.
    changed.extend(with_parts().filter(|&row| simulation.seen(row).is_none()));
    changed.sort_by_key(|&row| order.of_type(row));
    for row in changed.drain(..) {
        if let Some(number) = simulation.claim(row)
            && let Some(fields) = fields_of(world, row)
        {
            simulation.read(number, fields, None);
        }
    }
    simulation.scratch.changed = changed;

    if simulation.has_children {
        visit_children(world, order, |world, row, parent| {
            if let Some(number) = simulation.seen(row)
                && let Some(fields) = fields_of(world, row)
            {
                simulation.read(number, fields, Some(parent));
            }
        });
    }
    for runs in runs.chunk_by(|a, b| a[0].0 == b[0].0) {
        if let Some(number) = simulation.find(runs[0][0].0) {
            let parts = runs.iter().copied().flatten();
            simulation.read_parts(number, parts.map(|(_, within, collider)| (collider, *within)));
        }
    }
}

pub(super) fn write_rows<R: Schema>(
    world: &mut World<R>,
    simulation: &mut Simulation,
    order: &RowOrder,
) {
    simulation.collect_awake();
    simulation.collect_sleepers();
    let mut overflowed = Vec::new();
    visit_moved::<R, true>(
        world,
        simulation,
        #[inline(always)]
        |motion, _, transform, body| {
            if !motion.write(transform, body) {
                overflowed.push(motion.row);
            }
        },
    );
    for row in overflowed {
        if let Some(it) = world.find::<Moving>(row) {
            simulation.write_overflowed(row, it.transform, it.body);
        }
    }
    if simulation.has_children {
        visit_children(world, order, |world, row, parent| {
            if let Some(it) = world.find::<Moving>(row) {
                simulation.write_child(row, it.transform, parent.frame);
            }
            if !simulation.characters.is_empty() {
                write_child_character(world, simulation, row, parent.frame);
            }
        });
    }
}

/// Visits the row of each body that moved in the last step, with its motion and record.
/// `IS_FRESH` says that no row has come or gone since the sweep, which spares a test.
#[inline(always)]
pub(super) fn visit_moved<R: Schema, const IS_FRESH: bool>(
    world: &mut World<R>,
    simulation: &mut Simulation,
    mut visit: impl FnMut(&mut Motion, &Record, &mut Transform, &mut Body),
) {
    let (motions, index, now) = (&mut simulation.motions[..], &simulation.index, simulation.now);
    let records = &simulation.records[..motions.len()];
    // A walk costs less for each row than a look-up, but passes the rows at rest too.
    if simulation.moved.len() * 3 > motions.len() {
        return world.each::<Moving>(move |it| {
            if let Some(number) = index.get(it.row)
                && let Some(motion) = motions.get_mut(number)
                && motion.moved_at == now
                && (IS_FRESH || motion.row == it.row)
            {
                visit(motion, &records[number], it.transform, it.body);
            }
        });
    }
    for &number in &simulation.moved {
        let motion = &mut motions[number as usize];
        if let Some(it) = world.find::<Moving>(motion.row) {
            visit(motion, &records[number as usize], it.transform, it.body);
        }
    }
}

/// Visits each row that has a parent, after that parent, and goes by where the visits leave them.
pub(super) fn visit_children<R: Schema>(
    world: &mut World<R>,
    order: &RowOrder,
    mut visit: impl FnMut(&mut World<R>, AnyHandle, Parent),
) {
    let tops = world.parents().filter(|&row| world.parent(row).is_none());
    let mut waiting: Vec<_> = tops.map(|row| (row, None)).collect();
    waiting.sort_unstable_by_key(|&(row, _)| order.of_row(row));
    while let Some((row, parent)) = waiting.pop() {
        let mut frame = Affine::IDENTITY;
        if let Some(Parent { row: parent, frame: above }) = parent {
            frame = world.peek::<Placed>(row).map_or(above, |it| inherited(above, it.transform));
            visit(world, row, Parent { row: parent, frame });
        }
        let mut children = world.children(row).peekable();
        if children.peek().is_some() {
            if let Some(it) = world.peek::<Placed>(row) {
                frame *= it.transform.local().to_affine();
            }
            waiting.extend(children.map(|child| (child, Some(Parent { row, frame }))));
        }
    }
}
