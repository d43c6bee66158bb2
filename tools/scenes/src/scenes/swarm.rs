use std::f32::consts::TAU;

use camshaft::prelude::*;

use crate::{
    formulas::{Cloud, Frame, spread},
    frames::Animation,
    stage::{self, Palette},
};

struct Flight {
    home: Vec3,
    phase: f32,
}

pub fn setup(cx: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    let (boxes, cloud) = (
        Palette::new(cx).models(cx, Shape::cube(1.0)),
        Cloud::new(count),
    );
    for index in 0..count {
        let flight = Flight {
            home: cloud.point(index),
            phase: TAU * spread(index)[3],
        };
        cx.scene.spawn((boxes.get(index), flight));
    }
    stage::look_from(cx, cloud.eye());
    Ok(fly)
}

fn fly(cx: &mut Context, frame: Frame) -> Result {
    let (time, axis) = (frame.seconds(), vec3(1.0, 2.0, 2.0) / 3.0);
    cx.scene
        .par_query::<(&Flight, &mut Transform)>(|(flight, transform)| {
            let angle = time + flight.phase;
            transform.position = flight.home + 1.5 * Vec2::from_angle(angle).extend(0.0);
            transform.rotation = Quat::from_axis_angle(axis, angle);
        });
    Ok(())
}
