use camshaft::prelude::*;

use crate::{
    frames::Animation,
    stage::{self, Palette},
};

pub fn setup(cx: &mut Context, _count: u32) -> Result<impl Animation + use<>> {
    let cube = cx
        .assets
        .add(Model::new(Shape::cube(1.0), Palette::new(cx).get(7)));
    cx.scene.spawn((cube,));
    stage::look_from(cx, vec3(2.0, 1.5, 3.0));
    Ok(|_: &mut Context, _| Ok(()))
}
