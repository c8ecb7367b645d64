//! The walks over the game's rows, before a step and after it.

use mangle_core::prelude::*;

use super::body::Body;
use super::collider::Collider;
use super::dimension::{Affine, Transform};
use super::parts::Gathered;
use super::place::inherited;
use super::simulation::Simulation;
use super::sync_bodies::{Fields, Parent};
use crate::row_order::RowOrder;

// The entries are named, so that of two transforms they pick the one that drawing does.

#[derive(Signature)]
struct WithBody<'a> {
    transform: Option<&'a mut Transform>,
    body: &'a mut Body,
    collider: Option<&'a Collider>,
    row: AnyHandle,
    _root: Root,
}

#[derive(Signature)]
struct WithoutBody<'a> {
    transform: Option<&'a mut Transform>,
    collider: &'a Collider,
    row: AnyHandle,
    _bodiless: Without<Body>,
    _root: Root,
}

#[derive(Signature)]
struct Any<'a> {
    transform: Option<&'a mut Transform>,
    body: Option<&'a mut Body>,
    collider: Option<&'a Collider>,
}

#[derive(Signature)]
pub(super) struct Moving<'a> {
    pub(super) transform: &'a mut Transform,
    pub(super) body: &'a mut Body,
    pub(super) row: AnyHandle,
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
    Some(Fields { transform: it.transform, body: it.body, collider: it.collider })
}

/// Takes in every body and collider. The walks only look: rapier is told afterwards, in `order`.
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
        fields_of(world, child).is_some_and(|it| it.body.is_some() || it.collider.is_some())
    });
    children.extend(with_parts().filter(|&row| world.parent(row).is_some()));
    simulation.has_children = !children.is_empty();
    children.sort_unstable_by_key(|&child| order.of_row(child));
    for child in children {
        simulation.claim(child);
    }

    world.each::<WithBody>(|it| {
        let fields = Fields { transform: it.transform, body: Some(it.body), collider: it.collider };
        simulation.check_root(it.row, fields);
    });
    world.each::<WithoutBody>(|it| {
        let fields = Fields { transform: it.transform, body: None, collider: Some(it.collider) };
        simulation.check_root(it.row, fields);
    });
    for row in with_parts() {
        if let Some(fields) = fields_of(world, row) {
            simulation.check_root(row, fields);
        }
    }
    let mut changed = std::mem::take(&mut simulation.scratch.changed);
    changed.sort_by_key(|&(row, _)| order.of_type(row));
    for (row, number) in changed.drain(..) {
        if let Some(number) = number.or_else(|| simulation.claim(row))
            && let Some(fields) = fields_of(world, row)
        {
            simulation.read(number, fields, None);
        }
    }
    simulation.scratch.changed = changed;

    if simulation.has_children {
        visit_children(world, order, |world, row, parent| {
            let is_claimed = |&number: &usize| simulation.motions[number].seen_at == simulation.now;
            if let Some(number) = simulation.find(row).filter(is_claimed)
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
    if simulation.collect() {
        world.each::<Moving>(|it| simulation.write(it.row, it.transform, it.body));
    }
    if simulation.has_children {
        visit_children(world, order, |world, row, parent| {
            if let Some(it) = world.find::<Moving>(row) {
                simulation.write_child(row, it.transform, parent.frame);
            }
        });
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
