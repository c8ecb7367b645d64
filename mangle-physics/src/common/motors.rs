//! Sets rapier's motors before a step, and measures the joints after it.

use super::dimension::rapier::dynamics::{
    GenericJoint, ImpulseJoint, ImpulseJointHandle, JointAxis, JointMotor, MassProperties,
    MotorModel, RigidBodyHandle,
};
use super::dimension::rapier::math::Pose;
use super::dimension::{Vector, hinge_angle, hinge_inertia};
use super::simulation::Engine;
use crate::Motor;
use crate::angle::wrapped;
use crate::check::LARGEST_NUMBER;
use crate::motor::spring_rates;

/// A servo that is this near its target, in radians or metres, lets its bodies sleep.
const ARRIVED: f32 = 1e-3;

/// The most extra solver iterations for a motor's bodies, and all that they touch.
const MOST_ITERATIONS: usize = 64;

impl Engine {
    /// The frame of the joint's own end, as the other end sees it. The axis of both is x.
    pub(super) fn gap(&self, joint: &ImpulseJoint) -> Pose {
        let other = self.bodies[joint.body1()].position() * joint.data.local_frame1;
        other.inverse() * (self.bodies[joint.body2()].position() * joint.data.local_frame2)
    }

    /// The mass, or the inertia about the hinge, that the joint's motor moves.
    fn load(&self, joint: &ImpulseJoint, axis: JointAxis) -> f32 {
        match axis {
            JointAxis::AngX => self.reduced(joint, hinge_inertia),
            _ => self.reduced(joint, |mass, _| mass.mass()),
        }
    }

    /// Combines a mass or an inertia of each body into that of their motion against each other. It uses
    /// only the bodies' own frames, so it stays the same bit for bit while they move.
    fn reduced(&self, joint: &ImpulseJoint, of_body: fn(&MassProperties, Pose) -> f32) -> f32 {
        let GenericJoint { local_frame1, local_frame2, .. } = joint.data;
        let ends = [(joint.body1(), local_frame1), (joint.body2(), local_frame2)];
        let inverses = ends.map(|(body, frame)| {
            let body = &self.bodies[body];
            let load = of_body(&body.mass_properties().local_mprops, frame);
            if body.is_dynamic() && load > 0.0 { load.recip() } else { 0.0 }
        });
        (inverses[0] + inverses[1]).recip().min(LARGEST_NUMBER)
    }

    /// How many more solver iterations a motor needs. rapier solves a motor as if each body turned about
    /// its centre of mass, so each iteration removes only that share of the error, and an arm would creep.
    fn extra_iterations(&self, joint: &ImpulseJoint) -> usize {
        let about_centres = self.reduced(joint, |mass, frame| {
            hinge_inertia(mass, Pose { translation: mass.local_com, ..frame })
        });
        let leverage = self.reduced(joint, hinge_inertia) / about_centres;
        ((6.0 * (leverage - 1.0)).round() as usize).min(MOST_ITERATIONS)
    }

    /// Takes back the extra iterations. The motors that remain ask for theirs again in `drive`.
    pub(super) fn relieve(&mut self, bodies: [RigidBodyHandle; 2]) {
        for body in bodies {
            if self.bodies[body].additional_pgs_iterations() > 0 {
                self.bodies[body].set_additional_pgs_iterations(0);
            }
        }
    }

    /// Makes rapier's motor do a checked motor's work in the next step.
    pub(super) fn drive(
        &mut self,
        handle: ImpulseJointHandle,
        axis: JointAxis,
        motor: Option<Motor>,
    ) {
        let Some(joint) = self.impulse_joints.get(handle) else { return };
        let idle = JointMotor { model: MotorModel::ForceBased, ..JointMotor::default() };
        // With no stiffness and no damping, rapier holds the speed exactly.
        let at_speed = |target_vel, max_force: f32| JointMotor {
            target_vel,
            max_force: max_force.min(LARGEST_NUMBER * LARGEST_NUMBER),
            ..idle
        };
        let (wanted, is_working) = match motor {
            None => (None, false),
            Some(Motor::Speed { speed, max_force }) => {
                (Some(at_speed(speed, max_force)), speed != 0.0 && max_force > 0.0)
            }
            Some(Motor::Target { target, speed, max_force }) => {
                let (way, unit) = self.way_to(joint, axis, target);
                // Slow enough to stop at the target with half the force, which leaves some for a load.
                let stoppable = (max_force / self.load(joint, axis) * way.abs()).sqrt();
                let closing = way.abs() / (2.0 * self.integration_parameters.dt);
                let speed = speed.min(stoppable).min(closing);
                let is_working = way.abs() > ARRIVED * unit && speed > 0.0;
                (Some(at_speed(speed.copysign(way), max_force)), is_working)
            }
            Some(Motor::Spring { target, frequency, damping }) => {
                let rates = spring_rates(frequency, damping).unwrap_or_default();
                let [stiffness, damping] = rates.map(|it| it * self.load(joint, axis));
                let target_pos = if axis == JointAxis::AngX { wrapped(target) } else { target };
                (Some(JointMotor { target_pos, stiffness, damping, ..idle }), false)
            }
        };
        let bodies = [joint.body1(), joint.body2()];
        let iterations = wanted.map_or(0, |_| self.extra_iterations(joint));
        let current = joint.data.motor(axis).map(|it| JointMotor { impulse: 0.0, ..*it });
        // Any mutable access makes rapier gather all its joints again.
        if current != wanted
            && let Some(joint) = self.impulse_joints.get_mut(handle, false)
        {
            let motor = &mut joint.data.motors[axis as usize];
            *motor = wanted.map_or(idle, |it| JointMotor { impulse: motor.impulse, ..it });
            joint.data.motor_axes.set(axis.into(), wanted.is_some());
        }
        for body in bodies {
            let it = &self.bodies[body];
            if it.is_dynamic() && it.additional_pgs_iterations() < iterations {
                self.bodies[body].set_additional_pgs_iterations(iterations);
            }
        }
        // Otherwise a slow motor's bodies would fall asleep.
        if is_working {
            self.rouse(bodies);
        }
    }

    /// How far a joint is from a target, or from the limit before it, and the length of a radian or a metre.
    fn way_to(&self, joint: &ImpulseJoint, axis: JointAxis, target: f32) -> (f32, f32) {
        let (gap, limits) = (self.gap(joint), joint.data.limits(axis));
        let target = limits.map_or(target, |it| target.clamp(it.min, it.max));
        if axis != JointAxis::AngX {
            return (target - gap.translation.x, self.integration_parameters.length_unit);
        }
        // Measured from the middle of the limits, a hinge that is pressed past π doesn't wrap round.
        let middle = limits.map_or(target, |it| it.min.midpoint(it.max));
        (target - middle - wrapped(hinge_angle(gap.rotation) - middle), 1.0)
    }

    /// The ends of a slider's travel in the world, if it has limits.
    pub(super) fn rail(&self, joint: &ImpulseJoint) -> Option<[Vector; 2]> {
        let limits =
            joint.data.limits(JointAxis::LinX).filter(|_| joint.data.coupled_axes.is_empty())?;
        let frame = self.bodies[joint.body1()].position() * joint.data.local_frame1;
        Some([limits.min, limits.max].map(|travel| frame * (Vector::X * travel)))
    }
}
