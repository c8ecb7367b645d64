//! The simulation against the closed-form answers of mechanics, at the default settings. Lengths
//! here are in metres, which in the plane are 100 units.

use std::f32::consts::TAU;

use mangle_core::prelude::*;

const G: f32 = 9.81;
const STEP: f32 = 1.0 / 60.0;
/// The solver moves bodies four times in a step.
const SUBSTEP: f32 = STEP / 4.0;

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

/// The tests, for a module that has named one dimension's types and functions.
macro_rules! laws {
    () => {
        #[derive(Mangle)]
        struct Thing {
            transform: Transform,
            body: Body,
            collider: Collider,
            joint: Option<Joint>,
        }

        #[derive(Schema)]
        #[mangle(types(Thing), plugins(Plugin))]
        struct Game;

        #[derive(Default)]
        struct Lab(Registry<Game>);

        impl Lab {
            fn add(
                &mut self,
                transform: Transform,
                body: Body,
                collider: Collider,
            ) -> Handle<Thing> {
                self.0.add(Thing { transform, body, collider, joint: None })
            }

            fn run(&mut self, steps: u32) {
                (0..steps).for_each(|_| self.0.process(STEP).unwrap());
            }

            fn position(&self, row: Handle<Thing>) -> Vec2 {
                metres(self.0.get(row).unwrap().transform.position)
            }

            fn velocity(&self, row: Handle<Thing>) -> Vec2 {
                metres(self.0.get(row).unwrap().body.velocity)
            }
        }

        fn at(x: f32, y: f32) -> Transform {
            Transform::at(units(vec2(x, y)))
        }

        fn ball(radius: f32) -> Collider {
            Collider::ball(radius * METRE)
        }

        #[test]
        fn a_thrown_body_of_any_mass_follows_a_parabola() {
            let (mut lab, throw) = (Lab::default(), vec2(3.0, 4.0));
            let rows = [(0.0, 0.01), (5.0, 100.0)].map(|(x, mass)| {
                let body = Body::dynamic().with_velocity(units(throw));
                (x, lab.add(at(x, 0.0), body, ball(0.1).with_mass(mass)))
            });
            for step in 1..=120 {
                lab.run(1);
                let t = step as f32 * STEP;
                for (x, row) in rows {
                    // Only rounding spoils the velocity and x. Each substep moves the body at the
                    // speed that it ends with, which adds g·t·substep/2 to the fall.
                    assert_near(lab.velocity(row).y, throw.y - G * t, 1e-3);
                    assert_near(lab.position(row).x, x + throw.x * t, 1e-3);
                    let tolerance = G * t * SUBSTEP / 2.0 + 1e-3;
                    assert_near(lab.position(row).y, throw.y * t - G * t * t / 2.0, tolerance);
                }
            }
        }

        #[test]
        fn a_bounce_rises_by_the_square_of_the_restitution() {
            for (height, restitution) in
                [(2.0, 0.0), (3.0, 0.3), (2.0, 0.5), (2.5, 0.8), (2.0, 1.0)]
            {
                let mut lab = Lab::default();
                lab.add(at(0.0, -0.75), Body::fixed(), cuboid(10.0, 1.0));
                let rubber = ball(0.25).with_restitution(restitution);
                let row = lab.add(at(0.0, height), Body::dynamic(), rubber);
                let fall = (2.0 * height / G).sqrt();
                lab.run((fall / STEP) as u32 + 2);
                let heights = (0..(fall / STEP) as u32 + 5).map(|_| {
                    lab.run(1);
                    lab.position(row).y
                });
                // The impact falls anywhere in a step, so its speed v is off by up to g·step, and
                // the rise (e·v)²/2g by e²·v·step. A body at rest may sink by 5 mm.
                let kept = restitution * restitution;
                let tolerance = kept * G * fall * STEP + 0.005;
                assert_near(heights.fold(f32::MIN, f32::max), kept * height, tolerance);
            }
        }

        /// The time from one swing through the bottom to the next the same way.
        fn period(joint: Joint, length: f32, radius: f32, angle: f32) -> f32 {
            let mut lab = Lab::default();
            let start = turned(at(length * angle.sin(), -length * angle.cos()), angle);
            let bob = lab.add(start, Body::dynamic(), ball(radius));
            *lab.0.get_mut(bob).unwrap().joint = Some(joint);
            let mut crossings = (0..600).filter_map(|step| {
                let before = lab.position(bob).x;
                lab.run(1);
                let after = lab.position(bob).x;
                (before > 0.0 && after <= 0.0)
                    .then(|| (step as f32 + before / (before - after)) * STEP)
            });
            let [first, second] = [(); 2].map(|()| crossings.next().expect("it swings"));
            second - first
        }

        #[test]
        fn a_pendulum_keeps_the_period_of_its_length_and_inertia() {
            for (length, radius, angle) in [(1.0_f32, 0.5_f32, 0.2_f32), (2.5, 0.1, 0.5)] {
                let simple = TAU * (length / G).sqrt() * (1.0 + angle * angle / 16.0);
                // On a rope to its centre the bob needn't turn. On a rod it must.
                let rigid = simple * (1.0 + BALL_INERTIA * (radius / length).powi(2)).sqrt();
                let arm = units(Vec2::Y * length);
                for (joint, expected) in [
                    (Joint::rope(length * METRE), simple),
                    (Joint::point().with_anchor(arm), rigid),
                    (hinge().with_anchor(arm), rigid),
                ] {
                    // The series' next term is 0.02%, and the solver's slight damping shortens the
                    // swing. Leaving out the angle would be off by 1.6%, and the inertia by 5%.
                    assert_near(period(joint, length, radius, angle), expected, expected * 0.002);
                }
            }
        }

        /// How fast a body that is let go on a slope gathers speed.
        fn acceleration(angle: f32, collider: Collider, friction: f32) -> f32 {
            let (mut lab, up) = (Lab::default(), Vec2::from_angle(angle).perp());
            let slope = cuboid(40.0, 1.0).with_friction(friction);
            lab.add(turned(at(0.0, 0.0), angle), Body::fixed(), slope);
            let start = turned(at(up.x * 0.75, up.y * 0.75), angle);
            let row = lab.add(start, Body::dynamic(), collider.with_friction(friction));
            let [early, late] = [15, 60].map(|steps| {
                lab.run(steps);
                lab.velocity(row).dot(up.perp())
            });
            (late - early) / (60.0 * STEP)
        }

        #[test]
        fn a_block_slides_only_on_a_slope_that_is_steeper_than_its_friction() {
            for (angle, friction) in
                [(0.5_f32, 0.0), (0.5, 0.3), (0.5, 0.52), (0.5, 0.57), (0.9, 1.0)]
            {
                let expected = G * (angle.sin() - friction * angle.cos()).max(0.0);
                // Once the contact has settled the forces are constant, so steps add no error. A
                // friction that was off by 1% would be past this tolerance.
                assert_near(acceleration(angle, cuboid(2.0, 0.5), friction), expected, 0.02);
            }
        }

        #[test]
        fn a_ball_rolls_down_a_slope_as_its_inertia_allows() {
            let expected = G * 0.3_f32.sin() / (1.0 + BALL_INERTIA);
            // As for the block. A disc and a sphere differ by 7%.
            assert_near(acceleration(0.3, ball(0.25), 1.0), expected, 0.02);
        }

        #[test]
        fn a_collision_keeps_momentum_and_parts_the_bodies_by_the_restitution() {
            for restitution in [0.0, 0.5, 1.0] {
                let mut lab = Lab::default();
                let [light, heavy] =
                    [(-1.0, 1.0, 4.0), (1.0, 3.0, -1.0)].map(|(x, mass, speed)| {
                        let body = Body::dynamic().with_velocity(units(Vec2::X * speed));
                        let collider = ball(0.25).with_mass(mass).with_restitution(restitution);
                        lab.add(at(x, 0.0), body, collider)
                    });
                lab.run(40);
                let [light, heavy] = [light, heavy].map(|row| lab.velocity(row).x);
                // Impulses come in equal pairs, so only rounding changes the momentum. The speed of
                // parting is solved for, to a hundredth of that of meeting.
                assert_near(light + 3.0 * heavy, 4.0 - 3.0, 1e-4);
                assert_near(heavy - light, restitution * 5.0, 0.05);
            }
        }
    };
}

mod plane {
    use mangle_physics::prelude::{
        Body2d as Body, Collider2d as Collider, Joint2d as Joint, Physics2dPlugin as Plugin,
        Transform2d as Transform,
    };

    use super::*;

    const METRE: f32 = 100.0;
    /// A disc's, in times m·r².
    const BALL_INERTIA: f32 = 0.5;

    fn units(metres: Vec2) -> Vec2 {
        metres * METRE
    }

    fn metres(units: Vec2) -> Vec2 {
        units / METRE
    }

    fn turned(transform: Transform, angle: f32) -> Transform {
        transform.with_rotation(angle)
    }

    fn cuboid(width: f32, height: f32) -> Collider {
        Collider::cuboid(units(vec2(width, height)))
    }

    fn hinge() -> Joint {
        Joint::hinge()
    }

    laws!();
}

/// Everything happens in an upright plane that lies along neither x nor z.
mod space {
    use mangle_physics::prelude::{
        Body3d as Body, Collider3d as Collider, Joint3d as Joint, Physics3dPlugin as Plugin,
        Transform3d as Transform,
    };

    use super::*;

    const METRE: f32 = 1.0;
    /// A sphere's, in times m·r².
    const BALL_INERTIA: f32 = 0.4;

    fn heading() -> Quat {
        Quat::from_rotation_y(0.6)
    }

    fn units(metres: Vec2) -> Vec3 {
        heading() * metres.extend(0.0)
    }

    fn metres(units: Vec3) -> Vec2 {
        (heading().inverse() * units).truncate()
    }

    fn turned(transform: Transform, angle: f32) -> Transform {
        transform.with_rotation(Quat::from_axis_angle(heading() * Vec3::Z, angle))
    }

    fn cuboid(width: f32, height: f32) -> Collider {
        Collider::cuboid(vec3(width, height, width))
    }

    fn hinge() -> Joint {
        Joint::hinge(heading() * Vec3::Z)
    }

    laws!();
}
