//! Derives particles' flights from an emitter's settings and runs, a group at a time.

use std::f32::consts::{PI, TAU};

use mangle_core::prelude::*;

use super::emitter::Emitter;
use super::group::{Group, Motion};
use super::lanes::{Damping, Vectors, directions};
use super::random::{BLOCK, Block, Property, Random};
use super::settings::{Between, MAX_LENGTH, MAX_LIFE, SpawnShape, Trail, limited};
use super::space::{Pose, Space};
use super::wide::{LANES, Wide};
use crate::base::with_best_vectors;

const MAX_DRAG: f32 = 1e3;
/// In radians, or radians a second. Over the longest life, this stays within what `directions` takes.
const MAX_ANGLE: f32 = 5e3;

/// An emitter's settings within their limits, with angles in turns.
pub(super) struct Flight<'a, V: Space> {
    pub(super) emitter: &'a Emitter<V>,
    life: Between,
    /// The `direction`, and then two axes at right angles to it.
    aim: Mat3,
    spread: f32,
    /// The height of the cap that `spread` cuts from the unit sphere.
    cap: f32,
    speed: Between,
    outward_speed: Between,
    inherit_velocity: f32,
    gravity: Vec3,
    drag: f32,
    /// Whether there is neither gravity nor drag.
    coasts: bool,
    pub(super) size: Between,
    pub(super) aspect: f32,
    rotation: Between,
    spin: Between,
    /// Whether `rotation` or `spin` has an effect.
    pub(super) turns: bool,
    pub(super) streak: Option<f32>,
    pub(super) trail: Option<Trail>,
}

fn length(value: f32) -> f32 {
    limited(value, -MAX_LENGTH, MAX_LENGTH)
}

impl<'a, V: Space> Flight<'a, V> {
    /// `proportions` is the image's width over its height.
    pub(super) fn new(emitter: &'a Emitter<V>, proportions: f32) -> Self {
        let ahead = emitter.direction.to_3d().map(length).normalize_or(Vec3::Y);
        let (side, other_side) = match V::IS_3D {
            true => ahead.any_orthonormal_pair(),
            false => (Vec3::Z.cross(ahead), Vec3::ZERO),
        };
        let spread = limited(emitter.spread, 0.0, PI) / TAU;
        let turns = |angle: Between| {
            let Between(one, other) = angle.limited(-MAX_ANGLE, MAX_ANGLE);
            Between(one / TAU, other / TAU)
        };
        Self {
            emitter,
            life: emitter.life.limited(0.0, MAX_LIFE),
            aim: Mat3::from_cols(ahead, side, other_side),
            spread,
            cap: 1.0 - directions(Wide::splat(spread)).x.0[0].max(-1.0),
            speed: emitter.speed.limited(-MAX_LENGTH, MAX_LENGTH),
            outward_speed: emitter.outward_speed.limited(-MAX_LENGTH, MAX_LENGTH),
            inherit_velocity: length(emitter.inherit_velocity),
            gravity: emitter.gravity.to_3d().map(length),
            drag: limited(emitter.drag, 0.0, MAX_DRAG),
            coasts: emitter.gravity.to_3d() == Vec3::ZERO && emitter.drag == 0.0,
            size: emitter.size.limited(0.0, MAX_LENGTH),
            aspect: limited(emitter.aspect * proportions, 0.0, MAX_LENGTH),
            rotation: turns(emitter.rotation),
            spin: turns(emitter.spin),
            turns: emitter.streak.is_none()
                && [emitter.rotation, emitter.spin] != [Between(0.0, 0.0); 2],
            streak: emitter.streak.map(|seconds| limited(seconds, 0.0, MAX_LIFE)),
            trail: emitter.trail.map(Trail::limited),
        }
    }

    /// Visits the live particles, oldest first. `at` is where the emitter is drawn.
    #[inline(always)]
    pub(super) fn each(&self, at: Pose, mut visit: impl FnMut(&Group<'_, V>)) {
        let (emitter, progress) = (self.emitter, self.emitter.shown());
        let seed = emitter.seed.unwrap_or(progress.own_seed);
        // Zero, unless `OnScreen` or `Canvas::draw` shows the emitter away from its transform.
        let shift = at.position - progress.pose.unwrap_or(at).position;
        let mut drafts = [Draft::BLANK; BLOCK as usize / LANES];
        for run in progress.runs() {
            let (pose, drift) = match emitter.local {
                true => (at, Vec3::ZERO),
                false => (Pose { position: run.pose.position + shift, ..run.pose }, run.velocity),
            };
            let (oldest, interval) = ((progress.time - run.born) as f32, run.interval as f32);
            let (scale, mut done) = (pose.scale(), 0);
            while done < run.count {
                let number = run.first.wrapping_add(done);
                let count = (BLOCK - number % BLOCK).min(run.count - done);
                let random = Random { block: &Block::of(seed, number), number };
                let drafts = &mut drafts[..(count as usize).div_ceil(LANES)];
                let mut places = Wide::INDICES + done as f32;
                for draft in &mut *drafts {
                    (draft.age, places) =
                        ((oldest - places * interval).at_least(0.0), places + LANES as f32);
                }
                with_best_vectors(
                    #[inline(always)]
                    || self.fill(drafts, random, &pose, drift, oldest),
                );
                // The lanes past the end count as dead.
                if let (Some(last), used @ 1..) = (drafts.last_mut(), count as usize % LANES) {
                    last.fraction.0[used..].fill(1.0);
                }
                for (index, draft) in drafts.iter().enumerate() {
                    let alive = draft.fraction.lanes_below(1.0);
                    if alive != 0 {
                        let random = random.group(index);
                        visit(&Group { flight: self, random, pose: &pose, scale, alive, draft });
                    }
                }
                done += count;
            }
        }
    }

    /// Completes drafts that have their ages. In one long loop, the processor would mostly wait for
    /// results, so the work is cut into short loops, whose rounds overlap.
    #[inline(always)]
    fn fill(
        &self,
        drafts: &mut [Draft],
        random: Random<'_>,
        pose: &Pose,
        drift: Vec3,
        oldest: f32,
    ) {
        let randoms = || (0..).map(|index| random.group(index));
        for (draft, random) in drafts.iter_mut().zip(randoms()) {
            let heading = random.of(Property::Heading);
            draft.launch.set::<V>(match V::IS_3D {
                true => on_sphere(heading, 1.0 - random.of(Property::Elevation) * self.cap),
                false => directions(Between(-self.spread, self.spread).at(heading)),
            });
            draft.fraction = draft.age / self.life.at(random.of(Property::Life));
        }
        if self.turns {
            for (draft, random) in drafts.iter_mut().zip(randoms()) {
                let spun = self.spin.at(random.of(Property::Spin)) * draft.age;
                let turns = self.rotation.at(random.of(Property::Rotation)) + spun;
                draft.facing.set::<Vec2>(directions(turns));
            }
        }
        let (aim, inherited) =
            (pose.axes * self.aim, Vectors::splat(drift * self.inherit_velocity));
        let (pose, shape, outward) = (*pose, self.emitter.shape, self.outward_speed);
        let (pushes, moves) = (outward != Between(0.0, 0.0), drift != Vec3::ZERO);
        for (draft, random) in drafts.iter_mut().zip(randoms()) {
            let speed = self.speed.at(random.of(Property::Speed));
            let mut launch = draft.launch.transformed::<V>(&aim) * speed;
            let local = spawn_points(&shape, random);
            let offset = local.transformed::<V>(&pose.axes);
            let mut origin = Vectors::splat(pose.position) + offset;
            if moves {
                origin = origin + Vectors::along(drift, oldest - draft.age);
                launch = launch + inherited;
            }
            if pushes {
                let distance = local.lengths::<V>().at_least(1e-9);
                launch =
                    launch + offset * (outward.at(random.of(Property::OutwardSpeed)) / distance);
            }
            draft.origin.set::<V>(origin);
            draft.launch.set::<V>(launch);
            let Motion { position, velocity } = self.motion(draft, draft.age);
            draft.now.position.set::<V>(position);
            draft.now.velocity.set::<V>(velocity);
        }
        if self.emitter.has_many_colors() {
            for (draft, random) in drafts.iter_mut().zip(randoms()) {
                draft.colors = self.emitter.colors(draft.fraction, random);
            }
        }
    }

    #[inline(always)]
    pub(super) fn motion(&self, draft: &Draft, age: Wide) -> Motion {
        if self.coasts {
            return Motion { position: draft.origin + draft.launch * age, velocity: draft.launch };
        }
        let Damping { left, once, twice } = Damping::after(age, self.drag);
        Motion {
            position: draft.origin + draft.launch * once + Vectors::along(self.gravity, twice),
            velocity: draft.launch * left + Vectors::along(self.gravity, once),
        }
    }
}

/// What a group's motion and look are made from.
#[derive(Clone, Copy)]
pub(super) struct Draft {
    pub(super) age: Wide,
    /// The share of the life that has passed.
    pub(super) fraction: Wide,
    pub(super) now: Motion,
    /// The position and the velocity at birth, in the world.
    origin: Vectors,
    launch: Vectors,
    /// The direction of the image's right side, if the particles [turn](Flight::turns).
    pub(super) facing: Vectors,
    /// Red, green, blue and alpha. Unused while all particles have one colour.
    pub(super) colors: [Wide; 4],
}

impl Draft {
    const BLANK: Self = Self {
        age: Wide::ZERO,
        fraction: Wide::ZERO,
        now: Motion { position: Vectors::ZERO, velocity: Vectors::ZERO },
        origin: Vectors::ZERO,
        launch: Vectors::ZERO,
        facing: Vectors::ZERO,
        colors: [Wide::ZERO; 4],
    };
}

/// The points of the unit sphere that have this x, and are this many turns around the x axis.
#[inline(always)]
fn on_sphere(turns: Wide, x: Wide) -> Vectors {
    let around = directions(turns) * (1.0 - x * x).at_least(0.0).sqrt();
    Vectors { x, y: around.x, z: around.y }
}

#[inline(always)]
fn spawn_points<V: Space>(shape: &SpawnShape<V>, random: Random<'_>) -> Vectors {
    use Property::{ShapeA, ShapeB, ShapeC, ShapeD, ShapeE};
    let (a, b, c) = (random.of(ShapeA), random.of(ShapeB), random.of(ShapeC));
    let distances = match *shape {
        SpawnShape::Point => return Vectors::ZERO,
        SpawnShape::Box { size } => {
            let size = size.to_3d();
            return Vectors { x: (a - 0.5) * size.x, y: (b - 0.5) * size.y, z: (c - 0.5) * size.z };
        }
        SpawnShape::Ball { radius } if V::IS_3D => {
            // The greatest of three fractions is distributed as the cube root of one.
            let distances = c.max(random.of(ShapeD)).max(random.of(ShapeE)) * radius;
            return on_sphere(a, b * 2.0 - 1.0) * distances;
        }
        SpawnShape::Ball { radius } | SpawnShape::Disc { radius } => b.sqrt() * radius,
        SpawnShape::Ring { radius } => Wide::splat(radius),
    };
    let flat = directions(a) * distances;
    if V::IS_3D { Vectors { x: flat.x, y: Wide::ZERO, z: flat.y } } else { flat }
}
