//! A level of artists' models, drawn with the default graphics settings.

mod description;

use std::path::Path;

use anyhow::anyhow;
use camshaft::prelude::*;
use camshaft_scenes::{Animation, formulas::Frame, stage};

use description::{LevelDescription, get_clip_offset};

/// Returns the number of model instances, and the function that updates each frame.
pub fn spawn_level(cx: &mut Context, path: &Path) -> Result<(u32, Box<dyn Animation>)> {
    let level = LevelDescription::read_file(path).map_err(|error| anyhow!(error))?;
    let environment = &mut cx.scene.environment;
    environment.sun.color = Color::WHITE;
    environment.sun.strength = 0.8;
    environment.sun.shadow_distance = level.shadow_distance;
    environment.ambient_strength = 0.2;
    environment.sky = Sky::Color(stage::BACKGROUND);

    let models: Vec<Handle<Model>> = (level.models.iter())
        .map(|entry| cx.assets.load(&entry.path))
        .collect();
    let mut instance_count = 0;
    for (entry, model) in level.models.iter().zip(&models) {
        cx.assets.wait(model)?;
        for (index, &[x, y, z, yaw, scale]) in entry.instances.iter().enumerate() {
            let mut transform = Transform::at(x, y, z).with_scale(Vec3::splat(scale));
            transform.rotate_y(yaw);
            let entity = cx.scene.spawn((model.clone(), transform));
            if let Some(clip) = entry.clip {
                cx.scene.play(entity, clip)?.seek(get_clip_offset(index));
            }
            instance_count += 1;
        }
    }
    for entry in &level.lights {
        let [red, green, blue] = entry.color;
        let mut light = Light::point(Color::rgb(red, green, blue), entry.strength);
        (light.range, light.shadows) = (entry.range, entry.shadows);
        (cx.scene).spawn((light, Transform::from_position(entry.position.into())));
    }
    cx.scene.set_camera(Camera::default().without_input());

    let update_frame = move |cx: &mut Context, frame: Frame| {
        let camera = cx.scene.main_camera()?;
        let eye = level.get_eye_position(frame.seconds()).into();
        *cx.scene.transform_mut(camera)? =
            Transform::from_position(eye).looking_at(level.target.into());
        cx.scene.environment.sun.direction =
            Quat::from_rotation_y(level.sun_speed * frame.seconds())
                * Vec3::from(level.sun_direction);
        Ok(())
    };
    Ok((instance_count, Box::new(update_frame)))
}
