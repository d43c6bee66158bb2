use std::f32::consts::{FRAC_PI_2, TAU};

use camshaft::prelude::*;

use crate::{
    formulas::{Frame, Grid, spread},
    frames::Animation,
    stage::{self, Palette},
};

struct Circling {
    center: Vec3,
    phase: f32,
}

struct Rolling {
    phase: f32,
}

pub fn setup(cx: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    let (palette, grid) = (Palette::new(cx), Grid::new(count, 6.0));
    let bodies = palette.models(cx, Shape::cuboid(1.0, 0.5, 2.0));
    let wheel = cx.assets.add(Model::new(
        Shape::cylinder_with(0.25, 0.2, 12),
        palette.get(0),
    ));
    for index in 0..count {
        let (center, phase) = (grid.cell(index), TAU * spread(index)[0]);
        let car = cx
            .scene
            .spawn((bodies.get(index), Circling { center, phase }));
        for (x, z) in [(-0.6, -0.65), (0.6, -0.65), (-0.6, 0.65), (0.6, 0.65)] {
            let place = Transform::at(x, -0.25, z);
            cx.scene
                .spawn_child(car, (wheel.clone(), place, Rolling { phase }))?;
        }
    }
    stage::shadowed_ground(cx, &palette, grid.width());
    Ok(drive)
}

fn drive(cx: &mut Context, frame: Frame) -> Result {
    let (time, on_its_side) = (frame.seconds(), Quat::from_rotation_z(FRAC_PI_2));
    cx.scene
        .par_query::<(&Circling, &mut Transform)>(|(car, transform)| {
            let angle = time + car.phase;
            let around = 2.0 * Vec2::from_angle(angle);
            transform.position = car.center + vec3(around.x, 0.5, around.y);
            transform.rotation = Quat::from_rotation_y(-angle);
        });
    cx.scene
        .par_query::<(&Rolling, &mut Transform)>(|(wheel, transform)| {
            transform.rotation = Quat::from_rotation_x(8.0 * time + wheel.phase) * on_its_side;
        });
    stage::orbit(cx, frame);
    Ok(())
}
