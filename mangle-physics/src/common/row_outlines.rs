//! Outlines of colliders that no step has seen.

use std::collections::HashMap;
use std::iter::once;

use mangle_core::prelude::*;

use super::collider::Collider;
use super::dimension::rapier::dynamics::RigidBodySet;
use super::dimension::rapier::geometry::{ColliderBuilder, ColliderSet};
use super::dimension::{Placement, Transform, Vector};
use super::ground::map_outlines;
use super::outlines::{Outline, kind_of, trace};
use super::rows::{Bodied, Placed};

#[derive(Signature)]
struct Single<'a> {
    transform: Option<&'a Transform>,
    collider: &'a Collider,
    row: AnyHandle,
}

#[derive(Signature)]
struct Listed<'a> {
    transform: Option<&'a Transform>,
    colliders: &'a Vec<Collider>,
    row: AnyHandle,
}

impl Outline {
    /// The colliders as their rows have them now, whether or not a step has ever run. `is_wanted`
    /// gets the row and the origin of each, before its shape is built. For a map it gets the middle of
    /// each piece.
    ///
    /// A collider that a step would refuse is left out. One in a part that has no transform goes by
    /// its row's.
    pub fn of_rows<R: Schema>(
        world: &World<R>,
        mut is_wanted: impl FnMut(AnyHandle, Vector) -> bool,
    ) -> Vec<Self> {
        let single = world.iter::<Single>().map(|it| (it.row, it.transform, it.collider));
        let listed = world.iter::<Listed>().flat_map(|it| {
            it.colliders.iter().map(move |collider| (it.row, it.transform, collider))
        });
        let (mut built, mut labels) = (ColliderSet::new(), Vec::new());
        let mut nearest = HashMap::new();
        for (row, transform, collider) in single.chain(listed) {
            let transform = transform.or_else(|| nearest_transform(world, row, &mut nearest));
            let at = transform.map_or(Placement::IDENTITY, Transform::world);
            if is_wanted(row, at.point(collider.offset))
                && let Ok(Some(place)) = collider.place_within(at.to_affine())
                && let Ok(shape) = collider.shape.build(place.scale)
            {
                let builder = ColliderBuilder::new(shape).position(place.pose());
                built.insert(builder.user_data(labels.len() as u128));
                let body = world.peek::<Bodied>(row).map(|it| it.body.kind);
                labels.push((row, kind_of(body, collider.sensor, false)));
            }
        }
        let mut lines =
            trace(&RigidBodySet::new(), &built, |it| Some(labels[it.user_data as usize]));
        lines.extend(map_outlines(world, &mut is_wanted));
        lines
    }
}

/// The transform of a row or of its nearest ancestor. `known` keeps a long chain from being climbed
/// again for each of its rows.
fn nearest_transform<'a, R: Schema>(
    world: &'a World<R>,
    row: AnyHandle,
    known: &mut HashMap<AnyHandle, Option<&'a Transform>>,
) -> Option<&'a Transform> {
    let mut climbed = Vec::new();
    let found = once(row).chain(world.ancestors(row)).find_map(|row| {
        climbed.push(row);
        known.get(&row).copied().or_else(|| world.peek::<Placed>(row).map(|it| Some(it.transform)))
    });
    known.extend(climbed.into_iter().map(|row| (row, found.flatten())));
    found.flatten()
}
