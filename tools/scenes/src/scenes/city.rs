use std::f32::consts::FRAC_PI_2;

use camshaft::prelude::*;

use crate::{
    formulas::{Grid, spread},
    frames::Animation,
    stage::{self, Palette},
};

pub fn setup(cx: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    let (palette, grid) = (Palette::new(cx), Grid::new(count, 3.0));
    let shapes = [
        Shape::cube(1.0),
        Shape::sphere_with(0.5, 8, 12).rotated(Quat::from_rotation_x(FRAC_PI_2)),
        Shape::cylinder_with(0.5, 1.0, 12),
        Shape::cone_with(0.5, 1.0, 12),
    ]
    .map(|mesh| palette.models(cx, mesh));
    for index in 0..count {
        let [shape, material, height, _] = spread(index);
        let height = 1.0 + 4.0 * height;
        cx.scene.spawn((
            shapes[(4.0 * shape) as usize].get((64.0 * material) as u32),
            Transform::from_position(grid.cell(index) + Vec3::Y * height / 2.0)
                .with_scale(vec3(1.5, height, 1.5)),
        ));
    }
    stage::shadowed_ground(cx, &palette, grid.width());

    Ok(|cx: &mut Context, frame| {
        stage::orbit(cx, frame);
        Ok(())
    })
}
