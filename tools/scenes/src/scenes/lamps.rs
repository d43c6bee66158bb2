use std::f32::consts::TAU;

use camshaft::prelude::*;

use crate::{
    formulas::{Frame, Grid, spread},
    frames::Animation,
    stage::{self, Palette},
};

struct Lamp {
    center: Vec3,
    phase: f32,
}

pub fn setup(cx: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    let (palette, floor) = (Palette::new(cx), Grid::new(4 * count, 2.0));
    let boxes = palette.models(cx, Shape::cube(1.0));
    for index in 0..4 * count {
        let height = 0.5 + spread(index)[2];
        let place = Transform::from_position(floor.cell(index).with_y(height / 2.0));
        (cx.scene).spawn((boxes.get(index), place.with_scale(vec3(0.8, height, 0.8))));
    }
    stage::shadowed_ground(cx, &palette, floor.width());
    let sun = &mut cx.scene.environment.sun;
    (sun.strength, sun.shadows) = (0.0, false);

    let grid = Grid::new(count, 4.0);
    for index in 0..count {
        let [red, green, blue, phase] = spread(index);
        let light = Light::point(Color::rgb(red, green, blue), 4.0).with_range(6.0);
        let (center, phase) = (grid.cell(index), TAU * phase);
        cx.scene.spawn((light, Lamp { center, phase }));
    }
    Ok(circle)
}

fn circle(cx: &mut Context, frame: Frame) -> Result {
    for (lamp, transform) in cx.scene.query_mut::<(&Lamp, &mut Transform)>() {
        let around = 2.0 * Vec2::from_angle(frame.seconds() + lamp.phase);
        transform.position = lamp.center + vec3(around.x, 2.5, around.y);
    }
    stage::orbit_close(cx, frame);
    Ok(())
}
