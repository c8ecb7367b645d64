//! Collects the colliders in owned parts and in lists, each with its place inside its row.

use mangle_core::Part;
use mangle_core::prelude::*;
use mangle_transform::Inherit;

use super::body::Body;
use super::collider::Collider;
use super::controller::Characters;
use super::dimension::rapier::math::Rotation as Turn;
use super::dimension::{self, Affine, Transform, Vector};
use super::physics::Physics;
use super::place::{Place, inherited};

/// Where a part is inside its row's transform. It is worked out from the parts' own fields, since
/// their places in the world would make it waver as the row moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Within {
    turning: Affine,
    /// From the first part that inherits only a position, the rest of the way is in the world's
    /// directions.
    upright: Option<Affine>,
}

impl Within {
    fn then(self, transform: &Transform) -> Self {
        let own = transform.local().to_affine();
        match (self.upright, transform.inherits) {
            (Some(upright), _) => {
                Self { upright: Some(inherited(upright, transform) * own), ..self }
            }
            (None, Inherit::Position) => Self { upright: Some(own), ..self },
            (None, _) => Self { turning: self.turning * own, ..self },
        }
    }

    pub(super) fn on_body(self, scale: Vector, turn: impl FnOnce() -> Turn) -> Affine {
        let turning = Affine::from_scale(scale) * self.turning;
        self.upright.map_or(turning, |upright| {
            let (position, rotation) = (dimension::origin(turning), turn().inverse());
            Place { position, rotation: dimension::from_turn(rotation), scale: Vector::ONE }.map()
                * upright
        })
    }
}

#[derive(Clone, Default)]
pub(super) struct Gathered {
    pub(super) colliders: Vec<(AnyHandle, Within, Collider)>,
    pub(super) characters: Characters,
    /// A row with a body in one of its parts.
    pub(super) misplaced: Option<AnyHandle>,
    /// The transforms from `row`'s down to the last part's, by their addresses.
    path: Vec<(usize, Within)>,
    row: AnyHandle,
}

impl Gathered {
    pub(super) fn clear(&mut self) {
        self.colliders.clear();
        self.path.clear();
    }

    /// Parts come depth first, so an owner is on the path unless it is the row itself.
    fn enter(
        &mut self,
        row: AnyHandle,
        own: Option<&Transform>,
        owner: Option<&Transform>,
    ) -> Within {
        let address = |transform: &Transform| std::ptr::from_ref(transform).addr();
        if std::mem::replace(&mut self.row, row) != row {
            self.path.clear();
        }
        let owner = self.path.iter().rposition(|step| Some(step.0) == owner.map(address));
        self.path.truncate(owner.map_or(0, |owner| owner + 1));
        let above = self.path.last().map(|step| step.1).unwrap_or_default();
        let Some(own) = own else { return above };
        self.path.push((address(own), above.then(own)));
        self.path[self.path.len() - 1].1
    }
}

#[system(optional, stage = PostFixedUpdate)]
pub(super) fn gather_lists(
    colliders: &Vec<Collider>,
    _: Root,
    row: AnyHandle,
    #[extra] physics: &mut Physics,
) {
    let listed = colliders.iter().map(|collider| (row, Within::default(), collider.clone()));
    physics.gathered.colliders.extend(listed);
}

#[system(optional, stage = PostFixedUpdate)]
pub(super) fn gather_parts(
    transform: Option<&Transform>,
    collider: Option<&Collider>,
    colliders: Option<&Vec<Collider>>,
    _: Part,
    #[owner] owner: Option<&Transform>,
    row: AnyHandle,
    #[extra] physics: &mut Physics,
) {
    if transform.is_some() || collider.is_some() || colliders.is_some() {
        let within = physics.gathered.enter(row, transform, owner);
        let all = collider.into_iter().chain(colliders.into_iter().flatten());
        physics.gathered.colliders.extend(all.map(|collider| (row, within, collider.clone())));
    }
}

#[system(optional, stage = PostFixedUpdate)]
pub(super) fn find_misplaced(
    _body: &Body,
    _: Part,
    row: AnyHandle,
    #[extra] physics: &mut Physics,
) {
    physics.gathered.misplaced.get_or_insert(row);
}
