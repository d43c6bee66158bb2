//! Keeps rapier's joints in step with the scene's.

use camshaft_math::{Quat, Transform, Vec3};
use camshaft_scene::{Entity, Scene, Watch};
use foldhash::HashMap;
use rapier3d::{
    dynamics::{
        GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, MotorModel, RigidBodyBuilder,
        RigidBodyHandle, RopeJoint, SpringJoint,
    },
    math::Pose,
    pipeline::PhysicsWorld,
};

use super::{Joint, JointKind};
use crate::{
    body::Bodies,
    error::{Faults, Outcome, are_amounts, require},
    physics::placement,
};

/// One of rapier's joints, and what it was made from.
struct Link {
    handle: ImpulseJointHandle,
    settings: Joint,
    /// The other body, then the joint's own.
    bodies: [RigidBodyHandle; 2],
}

#[derive(Default)]
pub struct Joints {
    watch: Watch<Joint>,
    links: HashMap<Entity, Link>,
    /// Stands for the world.
    ground: Option<RigidBodyHandle>,
    due: Vec<Entity>,
}

impl Joints {
    pub fn mirror(
        &mut self,
        scene: &mut Scene,
        world: &mut PhysicsWorld,
        bodies: &Bodies,
        origin_offset: Option<Vec3>,
        faults: &mut Faults,
    ) {
        self.watch.update(scene);
        for entity in &self.watch.removed {
            if let Some(link) = self.links.remove(entity) {
                world.remove_impulse_joint(link.handle);
            }
        }
        if let Some(offset) = origin_offset {
            self.shift_origin(scene, world, offset);
        }
        let mut due = std::mem::take(&mut self.due);
        if bodies.came_or_went().next().is_some() {
            due.extend(scene.query::<(Entity, &Joint)>().map(|(entity, _)| entity));
        } else {
            due.extend(self.watch.added.iter().chain(&self.watch.changed));
        }
        for entity in due.drain(..) {
            let outcome = self.update(scene, entity, world, bodies);
            faults.note(scene, entity, outcome);
        }
        self.due = due;
    }

    /// Moves the ends that are attached to the world. The body that stands for it stays at the origin.
    fn shift_origin(&mut self, scene: &mut Scene, world: &mut PhysicsWorld, offset: Vec3) {
        let Some(ground) = self.ground else {
            return;
        };
        world.bodies[ground].set_position(Pose::IDENTITY, false);
        let shift_joint = |joint: &mut Joint| {
            if let Some(start) = &mut joint.start {
                start.position -= offset;
            }
            if let (None, JointKind::Rope { end, .. } | JointKind::Spring { end, .. }) =
                (joint.other, &mut joint.kind)
            {
                *end -= offset;
            }
        };
        for (&entity, link) in (self.links.iter_mut()).filter(|(_, link)| link.bodies[0] == ground)
        {
            shift_joint(&mut link.settings);
            scene.get_mut(entity).map(shift_joint).ok();
            if let Some(joint) = world.impulse_joints.get_mut(link.handle, false) {
                joint.data.local_frame1.translation -= offset;
            }
        }
    }

    fn update(
        &mut self,
        scene: &mut Scene,
        entity: Entity,
        world: &mut PhysicsWorld,
        bodies: &Bodies,
    ) -> Outcome {
        let mut joint = *scene.get::<Joint>(entity)?;
        let ground =
            *(self.ground).get_or_insert_with(|| world.insert_body(RigidBodyBuilder::fixed()));
        let own = bodies.owner(scene, entity);
        let other = joint.other.and_then(|other| bodies.owner(scene, other));
        let pair = [other, own].map(|side| side.map_or(ground, |(_, handle)| handle));
        require(
            own.is_some() || joint.start.is_some(),
            "it has a joint but no body",
        )?;
        let ended = own.is_none() || joint.other.is_some_and(|other| !scene.contains(other));

        if let Some(link) = self.links.remove(&entity) {
            if !ended && (link.bodies, link.settings) == (pair, joint) {
                self.links.insert(entity, link);
                return Ok(());
            }
            world.remove_impulse_joint(link.handle);
            let footing = |joint: &Joint| (joint.anchor, joint.other, axis(joint.kind));
            if link.bodies != pair || footing(&link.settings) != footing(&joint) {
                joint.start = None;
            }
        }
        let Some((own, _)) = own.filter(|_| !ended) else {
            return Ok(());
        };
        require(pair[0] != pair[1], "its joint ties a body to itself")?;
        require(
            is_valid(&joint),
            "its joint has a number that is out of range or not finite",
        )?;

        let frame_of = |side: Option<Entity>| {
            side.map_or(Ok((Pose::IDENTITY, Vec3::ONE)), |side| {
                placement(scene, side)
            })
        };
        let (holder, scale) = placement(scene, entity)?;
        // Rapier's joints act along X.
        let along = Quat::from_rotation_arc(Vec3::X, axis(joint.kind).normalize());
        let anchor = holder * Pose::from_parts(joint.anchor * scale, along);
        let (other_body, _) = frame_of(other.map(|(other, _)| other))?;
        let far = match joint.kind {
            JointKind::Rope { end, .. } | JointKind::Spring { end, .. } => {
                let (pose, scale) = frame_of(joint.other)?;
                other_body.inv_mul(&Pose::from_translation(pose * (end * scale)))
            }
            _ => joint.start.map_or(other_body.inv_mul(&anchor), |start| {
                Pose::from_parts(start.position, start.rotation)
            }),
        };
        let mut made = constraint(&joint);
        made.set_local_frame1(far)
            .set_local_frame2(placement(scene, own)?.0.inv_mul(&anchor))
            .set_contacts_enabled(joint.collides);

        joint.start = Some(Transform::from_position(far.translation).with_rotation(far.rotation));
        *scene.get_mut(entity)? = joint;
        if joint.motor.is_some() {
            // With rapier's usual number, a motor at the end of a long arm loses a third of its speed.
            world.bodies[pair[1]].set_additional_pgs_iterations(16);
        }
        let link = Link {
            handle: world.impulse_joints.insert(pair[0], pair[1], made, true),
            settings: joint,
            bodies: pair,
        };
        self.links.insert(entity, link);
        Ok(())
    }
}

fn axis(kind: JointKind) -> Vec3 {
    match kind {
        JointKind::Hinge(axis) | JointKind::Slider(axis) => axis,
        _ => Vec3::X,
    }
}

fn is_valid(joint: &Joint) -> bool {
    let kind = match joint.kind {
        JointKind::Rope { end, length } => end.is_finite() && are_amounts([length]),
        JointKind::Spring {
            end,
            length,
            stiffness,
            damping,
        } => end.is_finite() && are_amounts([length, stiffness, damping]),
        kind => axis(kind).try_normalize().is_some(),
    };
    kind && joint.anchor.is_finite()
        && (joint.limits).is_none_or(|[least, greatest]| least <= greatest)
        && (joint.motor).is_none_or(|motor| motor.speed.is_finite() && motor.strength >= 0.0)
}

fn constraint(joint: &Joint) -> GenericJoint {
    let (locked, free) = match joint.kind {
        JointKind::Hinge(_) => (JointAxesMask::LOCKED_REVOLUTE_AXES, JointAxis::AngX),
        JointKind::Slider(_) => (JointAxesMask::LOCKED_PRISMATIC_AXES, JointAxis::LinX),
        JointKind::Fixed => return GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES),
        JointKind::Ball => return GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES),
        JointKind::Rope { length, .. } => return RopeJoint::new(length).into(),
        JointKind::Spring {
            length,
            stiffness,
            damping,
            ..
        } => return SpringJoint::new(length, stiffness, damping).into(),
    };
    let mut made = GenericJoint::new(locked);
    if let Some(limits) = joint.limits {
        made.set_limits(free, limits);
    }
    if let Some(motor) = joint.motor {
        // So stiff that only `strength` holds it back.
        made.set_motor_model(free, MotorModel::AccelerationBased)
            .set_motor_velocity(free, motor.speed, 1e4)
            .set_motor_max_force(free, motor.strength.min(f32::MAX));
    }
    made
}
