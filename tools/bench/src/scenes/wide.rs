//! Scenes with no peer. Each leans on one part of the engine that the compared scenes spare.

use std::hint::black_box;

use camshaft::prelude::*;
use camshaft_scenes::{
    Animation,
    formulas::{Cloud, Frame, Grid, spread},
    stage::{self, Palette},
};

/// `count` different meshes, with a texture for every five.
pub fn variety(cx: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    let material = |index: u32| {
        let (light, dark) = (stage::color(index as usize), Color::GRAY);
        let check = 2 + index % 30;
        let texel = |x: u32, y: u32| [light, dark][((x / check + y / check) % 2) as usize];
        (cx.assets).add(Material::textured(Image::from_fn(128, 128, texel)))
    };
    let materials = Vec::from_iter((0..count.div_ceil(5)).map(material));
    let grid = Grid::new(count, 1.5);
    for (index, material) in (0..count).zip(materials.iter().cycle()) {
        let [radius, levels, slices, _] = spread(index);
        let [levels, slices] = [levels, slices].map(|share| 6 + (12.0 * share) as u32);
        let mesh = Shape::sphere_with(0.4 + 0.3 * radius, levels, slices);
        let model = cx.assets.add(Model::new(mesh, material.clone()));
        let place = Transform::from_position(grid.cell(index).with_y(0.7));
        cx.scene.spawn((model, place));
    }
    stage::shadowed_ground(cx, &Palette::new(cx), grid.width());
    Ok(|cx: &mut Context, frame| {
        stage::orbit_close(cx, frame);
        Ok(())
    })
}

struct Circling(Vec3);

/// Fills a cloud with boxes, of which one in `period` circles.
fn cloud(cx: &mut Context, boxes: &Palette<Model>, count: u32, period: u32) -> Result<Cloud> {
    let cloud = Cloud::new(count);
    for index in 0..count {
        let home = cloud.point(index);
        let object = (cx.scene).spawn((boxes.get(index), Transform::from_position(home)));
        if index % period == 0 {
            cx.scene.add(object, Circling(home))?;
        }
    }
    stage::look_from(cx, cloud.eye());
    Ok(cloud)
}

fn circle(cx: &mut Context, frame: Frame) -> Result {
    let time = frame.seconds();
    cx.scene
        .par_query::<(&Circling, &mut Transform)>(|(Circling(home), transform)| {
            transform.position = home + Vec2::from_angle(time + home.x).extend(0.0);
        });
    Ok(())
}

fn boxes(cx: &Context) -> Palette<Model> {
    Palette::new(cx).models(cx, Shape::cube(1.0))
}

/// One box in a hundred moves.
pub fn sparse(cx: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    cloud(cx, &boxes(cx), count, 100)?;
    Ok(circle)
}

/// Blended boxes that all move.
pub fn glass(cx: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    let panes = Palette::from_fn(cx, |index| Material {
        alpha: AlphaMode::Blend,
        ..Material::solid(stage::color(index).with_alpha(0.4))
    });
    cloud(cx, &panes.models(cx, Shape::cube(1.0)), count, 1)?;
    Ok(circle)
}

/// Boxes that all move, and 1,000 sphere queries and 1,000 rays a frame.
pub fn radar(cx: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    let cloud = cloud(cx, &boxes(cx), count, 1)?;
    Ok(move |cx: &mut Context, frame: Frame| {
        circle(cx, frame)?;
        for index in 1000 * frame.0..1000 * (frame.0 + 1) {
            let (from, to) = (cloud.point(count + index), cloud.point(2 * count + index));
            black_box(cx.scene.in_sphere(from, 5.0).len());
            black_box(cx.scene.cast_ray(Ray::new(from, to - from), 100.0));
        }
        Ok(())
    })
}

struct Link(f32);

/// Chains of 50 boxes, each the child of the last, that all bend.
pub fn chains(cx: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    const DEPTH: u32 = 50;
    let links = Palette::new(cx).models(cx, Shape::cube(0.3));
    let grid = Grid::new(count.div_ceil(DEPTH), 4.0);
    let mut last = None;
    for index in 0..count {
        let link = (links.get(index), Link(spread(index)[0]));
        let object = cx.scene.spawn(link);
        cx.scene.transform_mut(object)?.position = match last.filter(|_| index % DEPTH > 0) {
            Some(parent) => {
                cx.scene.set_parent(object, parent)?;
                Vec3::Y * 0.4
            }
            None => grid.cell(index / DEPTH),
        };
        last = Some(object);
    }
    Ok(|cx: &mut Context, frame: Frame| {
        cx.scene
            .par_query::<(&Link, &mut Transform)>(|(Link(phase), transform)| {
                transform.rotation = Quat::from_rotation_z(0.05 * (frame.seconds() + phase).sin());
            });
        stage::orbit(cx, frame);
        Ok(())
    })
}

/// The car game's animated glTF pedestrian, many times over.
pub fn herd(cx: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    let file = include_bytes!("../../../../games/drive/assets/models/person.glb");
    cx.assets.embed("person.glb", file);
    let (person, grid) = (
        cx.assets.load_now::<Model>("person.glb")?,
        Grid::new(count, 2.0),
    );
    for index in 0..count {
        let place = Transform::from_position(grid.cell(index));
        let walker = cx.scene.spawn((person.clone(), place));
        cx.scene.play(walker, "Walk")?.time = spread(index)[0];
    }
    stage::shadowed_ground(cx, &Palette::new(cx), grid.width());
    Ok(|cx: &mut Context, frame| {
        stage::orbit_close(cx, frame);
        Ok(())
    })
}
