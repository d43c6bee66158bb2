use std::collections::VecDeque;

use camshaft::prelude::*;

use crate::{
    formulas::{Cloud, Frame},
    frames::Animation,
    stage::{self, Palette},
};

pub fn setup(cx: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    let (boxes, cloud) = (
        Palette::new(cx).models(cx, Shape::cube(1.0)),
        Cloud::new(count),
    );
    let spawn = move |scene: &mut Scene, index| {
        scene.spawn((
            boxes.get(index),
            Transform::from_position(cloud.point(index)),
        ))
    };
    let mut oldest_first: VecDeque<Entity> = (0..count)
        .map(|index| spawn(&mut cx.scene, index))
        .collect();
    stage::look_from(cx, cloud.eye());

    let turnover = count / 50;
    Ok(move |cx: &mut Context, Frame(frame)| {
        if frame > 0 {
            for entity in oldest_first.drain(..turnover as usize) {
                cx.scene.despawn(entity)?;
            }
            let end = count + frame * turnover;
            oldest_first.extend((end - turnover..end).map(|index| spawn(&mut cx.scene, index)));
        }
        Ok(())
    })
}
