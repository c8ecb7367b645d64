//! A fixed step with the physics plugin, beside rapier's own step on the same world.

use mangle_core::prelude::*;

use crate::{Engine, Workload};

const STEP: f32 = 1.0 / 60.0;

/// What the bodies do. The less rapier has to do, the more the plugin's share shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scene {
    /// Boxes lie like bricks, twenty deep, and never sleep.
    Pile,
    /// Balls drift and spin, and never touch.
    Flight,
    /// The same, in a whole frame, which also interpolates them for drawing.
    FlightFrame,
    /// One ball in a hundred drifts, and the others sleep.
    Asleep,
}

impl Scene {
    fn name(self) -> &'static str {
        match self {
            Self::Pile => "pile",
            Self::Flight => "flight",
            Self::FlightFrame => "flight/frame",
            Self::Asleep => "asleep",
        }
    }

    /// Enough to build the world and find its contacts, or to fall asleep.
    fn first_steps(self) -> usize {
        if self == Self::Asleep { 40 } else { 3 }
    }

    fn gravity(self) -> Vec3 {
        if self == Self::Pile { Vec3::NEG_Y * 9.81 } else { Vec3::ZERO }
    }

    /// The ground comes first. `depth` is how many lines of bodies there are along z.
    fn things(self, count: usize, depth: usize) -> impl Iterator<Item = Thing> {
        let height = count.isqrt().min(20);
        let bodies = (0..count).map(move |n| {
            let (level, column) = (n % height, n / height);
            let cell = vec3((column / depth) as f32, level as f32, (column % depth) as f32);
            if self == Self::Pile {
                let shift = vec3(0.3, 0.0, 0.3) * (level % 2) as f32;
                let position = cell * vec3(1.05, 1.0, 1.05) + shift;
                return Thing { position, size: Some(Vec3::ONE), ..Thing::default() };
            }
            let moves = self != Self::Asleep || n < count.div_ceil(100);
            let velocity = if moves { vec3(-3.0, 1.0, 0.0) } else { Vec3::ZERO };
            let (position, can_sleep) = (cell * 4.0 + Vec3::Y, !moves);
            Thing { position, velocity, spin: velocity.y, can_sleep, ..Thing::default() }
        });
        let size = Some(vec3(1200.0, 1.0, 1200.0));
        let ground = Thing { position: Vec3::NEG_Y, size, is_fixed: true, ..Thing::default() };
        [ground].into_iter().chain(bodies)
    }
}

/// In metres. The plane leaves out z.
#[derive(Default)]
struct Thing {
    position: Vec3,
    velocity: Vec3,
    spin: f32,
    /// That of a box. With none it is a ball, one across.
    size: Option<Vec3>,
    is_fixed: bool,
    can_sleep: bool,
}

/// Takes in every bit of every position.
fn checksum(coordinates: impl Iterator<Item = f32>) -> u64 {
    coordinates.fold(0, |sum, it| sum.wrapping_mul(31).wrapping_add(it.to_bits().into()))
}

fn advance<R: Schema>(registry: &mut Registry<R>, scene: Scene) {
    if scene == Scene::FlightFrame {
        return registry.process(STEP).unwrap();
    }
    for stage in [Stage::PreFixedUpdate, Stage::FixedUpdate, Stage::PostFixedUpdate] {
        registry.run(stage, STEP).unwrap();
    }
}

/// The workload, for a module that has named one dimension's types and functions.
macro_rules! workload {
    () => {
        #[derive(Mangle)]
        struct Row(Transform, Body, Collider);

        #[derive(Schema)]
        #[mangle(types(Row), plugins(Plugin))]
        struct Game;

        fn in_mangle(scene: Scene, count: usize) -> Registry<Game> {
            let mut registry = Registry::<Game>::default();
            let physics = registry.extra_of_mut::<Physics>().unwrap();
            (physics.gravity, physics.units_per_meter) = (vector(scene.gravity()), 1.0);
            registry.extend(scene.things(count, depth(count)).map(|it| {
                let body = if it.is_fixed { Body::fixed() } else { Body::dynamic() }
                    .with_velocity(vector(it.velocity))
                    .with_angular_velocity(spin(it.spin))
                    .with_can_sleep(it.can_sleep);
                let collider = it.size.map(vector).map_or(Collider::ball(0.5), Collider::cuboid);
                Row(Transform::at(vector(it.position)), body, collider)
            }));
            (0..scene.first_steps()).for_each(|_| advance(&mut registry, scene));
            registry
        }

        fn in_rapier(scene: Scene, count: usize) -> PhysicsWorld {
            let mut world = PhysicsWorld::new();
            (world.gravity, world.integration_parameters.dt) = (vector(scene.gravity()), STEP);
            world.integration_parameters.normalized_max_linear_velocity = 2e4;
            for it in scene.things(count, depth(count)) {
                let kind = if it.is_fixed { RigidBodyType::Fixed } else { RigidBodyType::Dynamic };
                let body = RigidBodyBuilder::new(kind)
                    .translation(vector(it.position))
                    .linvel(vector(it.velocity))
                    .angvel(spin(it.spin))
                    .allow_fast_rotation(it.size.is_none())
                    .can_sleep(it.can_sleep);
                world.insert(body, it.size.map_or(ColliderBuilder::ball(0.5), cuboid));
            }
            (0..scene.first_steps()).for_each(|_| world.step());
            world
        }

        pub(in super::super) fn step(scene: Scene, count: usize) -> Workload {
            Workload::new(format!("physics/{NAME}/{}", scene.name()))
                .with(
                    Engine::Mangle,
                    move || in_mangle(scene, count),
                    move |registry| advance(registry, scene),
                    |game| {
                        checksum(game.iter::<&Transform>().flat_map(|it| it.position.to_array()))
                    },
                )
                .with(
                    Engine::Peer("rapier"),
                    move || in_rapier(scene, count),
                    PhysicsWorld::step,
                    |world| {
                        checksum(world.bodies.iter().flat_map(|it| it.1.translation().to_array()))
                    },
                )
        }
    };
}

pub(super) mod plane {
    use mangle_physics::prelude::{
        Body2d as Body, Collider2d as Collider, Physics2d as Physics, Physics2dPlugin as Plugin,
        Transform2d as Transform,
    };
    use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyType};

    use super::*;

    const NAME: &str = "2d";

    fn depth(_count: usize) -> usize {
        1
    }

    fn vector(it: Vec3) -> Vec2 {
        it.truncate()
    }

    fn spin(speed: f32) -> f32 {
        speed
    }

    fn cuboid(size: Vec3) -> ColliderBuilder {
        ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0)
    }

    workload!();
}

pub(super) mod space {
    use mangle_physics::prelude::{
        Body3d as Body, Collider3d as Collider, Physics3d as Physics, Physics3dPlugin as Plugin,
        Transform3d as Transform,
    };
    use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyType};

    use super::*;

    const NAME: &str = "3d";

    fn depth(count: usize) -> usize {
        (count / 20).isqrt().max(1)
    }

    fn vector(it: Vec3) -> Vec3 {
        it
    }

    fn spin(speed: f32) -> Vec3 {
        Vec3::Z * speed
    }

    fn cuboid(size: Vec3) -> ColliderBuilder {
        ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0)
    }

    workload!();
}
