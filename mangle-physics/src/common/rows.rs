//! The walks over the game's rows, before a step and after it.

use mangle_core::prelude::*;

use super::body::Body;
use super::collider::Collider;
use super::dimension::{Affine, Transform};
use super::parts::Gathered;
use super::place::inherited;
use super::simulation::Simulation;
use super::sync_bodies::{Fields, Parent};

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

fn fields_of<'a, R: Schema>(world: &'a mut World<R>, row: AnyHandle) -> Option<Fields<'a>> {
    let it = world.find::<Any>(row)?;
    Some(Fields { transform: it.transform, body: it.body, collider: it.collider })
}

/// Takes in every body and collider.
pub(super) fn read_rows<R: Schema>(
    world: &mut World<R>,
    simulation: &mut Simulation,
    gathered: &Gathered,
) {
    // Children are claimed first and read last, once their kinematic parents have moved.
    let mut has_children = false;
    for child in world.parents().flat_map(|parent| world.children(parent)).collect::<Vec<_>>() {
        if fields_of(world, child).is_some_and(|it| it.body.is_some() || it.collider.is_some()) {
            has_children |= simulation.claim(child).is_some();
        }
    }
    world.each::<WithBody>(|it| {
        let fields = Fields { transform: it.transform, body: Some(it.body), collider: it.collider };
        simulation.read_root(it.row, fields);
    });
    world.each::<WithoutBody>(|it| {
        let fields = Fields { transform: it.transform, body: None, collider: Some(it.collider) };
        simulation.read_root(it.row, fields);
    });
    for parts in gathered.colliders.chunk_by(|a, b| a.0 == b.0) {
        let row = parts[0].0;
        if world.parent(row).is_some() {
            has_children |= simulation.claim(row).is_some();
        } else if let Some(fields) = fields_of(world, row) {
            simulation.read_root(row, fields);
        }
    }
    if has_children {
        visit_children(world, |world, row, parent| {
            let is_claimed = |&number: &usize| simulation.motions[number].seen_at == simulation.now;
            if let Some(number) = simulation.find(row).filter(is_claimed)
                && let Some(fields) = fields_of(world, row)
            {
                simulation.read(number, fields, Some(parent));
            }
        });
    }
    for (row, within, collider) in &gathered.colliders {
        if let Some(number) = simulation.find(*row) {
            simulation.read_part(number, collider, *within);
        }
    }
    simulation.has_children = has_children;
}

pub(super) fn write_rows<R: Schema>(world: &mut World<R>, simulation: &mut Simulation) {
    if simulation.collect() {
        world.each::<Moving>(|it| simulation.write(it.row, it.transform, it.body));
    }
    if simulation.has_children {
        visit_children(world, |world, row, parent| {
            if let Some(it) = world.find::<Moving>(row) {
                simulation.write_child(row, it.transform, parent.frame);
            }
        });
    }
}

/// Visits each row that has a parent, after that parent, and goes by where the visits leave them.
pub(super) fn visit_children<R: Schema>(
    world: &mut World<R>,
    mut visit: impl FnMut(&mut World<R>, AnyHandle, Parent),
) {
    let tops = world.parents().filter(|&row| world.parent(row).is_none());
    let mut waiting: Vec<_> = tops.map(|row| (row, None)).collect();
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
