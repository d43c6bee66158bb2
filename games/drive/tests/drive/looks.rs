use camshaft::prelude::*;

use crate::session::{Session, tap_all};

use Key::*;

fn brightness([r, g, b, _]: [u8; 4]) -> f32 {
    Color::rgb8(r, g, b).to_linear().truncate().element_sum()
}

#[test]
fn the_sun_of_the_skybox_is_where_the_cars_shadow_points_from() -> Result {
    let (mut game, car) = Session::free_drive()?;
    let spot = vec3(100.0, 0.0, 45.0);
    game.scene.teleport(car, Transform::from_position(spot))?;
    game.tap(Digit3).tap(H).skip(2)?;
    let Sky::Image(sky) = &game.scene.environment.sky else {
        panic!("there is no skybox");
    };
    assert_eq!(sky.get().unwrap().faces, 6);
    let light = game.scene.environment.sun.direction.normalize();

    game.scene
        .set_camera(Camera::fixed(spot + vec3(0.0, 9.0, 0.1), spot));
    game.skip(1)?;
    // On the ground just beside the car, which is 2.1 m wide.
    let (picture, offset) = (game.picture()?, Vec3::X * 1.25_f32.copysign(light.x));
    let [shaded, sunny] =
        [1.0, -1.0].map(|side| brightness(game.pixel_at(&picture, spot + offset * side)));
    assert!(shaded < 0.6 * sunny, "{shaded} against {sunny}");

    game.scene.set_camera(Camera::fixed(
        spot + Vec3::Y * 5.0,
        spot + Vec3::Y * 5.0 - light,
    ));
    game.skip(1)?;
    let picture = game.picture()?;
    assert!(picture.pixel(160, 90)[0] > 230 && picture.pixel(160, 40)[0] < 200);
    Ok(())
}

#[test]
fn the_mirror_shows_what_is_behind_on_the_side_that_it_is() -> Result {
    let (mut game, car) = Session::free_drive()?;
    let marker = Material {
        unlit: true,
        ..Material::solid(Color::MAGENTA)
    };
    let marker = game.assets.add(Model::new(Shape::cube(3.0), marker));
    let left_behind = game
        .scene
        .transform(car)?
        .transform_point(vec3(-4.0, 1.5, 12.0));
    game.scene
        .spawn((marker, Transform::from_position(left_behind)));
    game.skip(2)?;
    let picture = game.picture()?;
    let is_marker = |&x: &u32| matches!(picture.pixel(x, 15), [200..=255, 0..80, 200..=255, _]);
    let columns = Vec::from_iter((0..320).filter(is_marker));
    assert!(
        columns.len() > 5 && columns.iter().all(|x| (123..160).contains(x)),
        "{columns:?}"
    );
    Ok(())
}

#[test]
fn at_night_the_headlights_light_the_road_ahead() -> Result {
    let (mut game, car) = Session::free_drive()?;
    let place = Transform::at(105.0, 0.0, 45.0);
    game.scene.teleport(car, place)?;
    tap_all(&mut game, &[N, N, H, Digit3])?;
    game.skip(60)?;
    game.scene.set_camera(Camera::fixed(
        place.position + vec3(0.0, 25.0, 0.1),
        place.position,
    ));
    game.skip(1)?;
    let picture = game.picture()?;
    let [ahead, behind] =
        [-8.0, 8.0].map(|z| brightness(game.pixel_at(&picture, place.position + Vec3::Z * z)));
    assert!(ahead > 4.0 * behind, "{ahead} against {behind}");
    Ok(())
}

#[test]
fn the_help_reads_in_english_and_in_chinese_beside_the_api_and_the_adapter() -> Result {
    let (mut game, _) = Session::free_drive()?;
    // With no 3D to draw, a picture that is large enough to read is cheap.
    let main = game.scene.main_camera()?;
    game.scene.get_mut::<Camera>(main)?.active = false;
    game.resize(1280, 720);
    let mut lit = |keys: &[Key], area: Rect| -> Result<Vec<bool>> {
        tap_all(&mut game, keys)?;
        let picture = game.picture()?;
        let points = (area.min.y as u32..area.max.y as u32)
            .flat_map(|y| (area.min.x as u32..area.max.x as u32).map(move |x| (x, y)));
        Ok(points.map(|(x, y)| picture.pixel(x, y)[0] > 140).collect())
    };
    let ink = |pixels: &[bool]| pixels.iter().filter(|&&lit| lit).count();
    let help = Rect::new(400.0, 644.0, 480.0, 22.0);
    let (english, chinese) = (lit(&[F12], help)?, lit(&[L], help)?);
    assert!(ink(&english) > 500 && ink(&chinese) > 500 && english != chinese);

    let panel = Rect::new(1070.0, 24.0, 180.0, 42.0);
    let real = lit(&[F12], panel)?;
    let mut others = Vec::new();
    for (api, adapter) in [
        (Api::Vulkan, "A"),
        (Api::Direct3D11, "A"),
        (Api::Direct3D11, "A longer name"),
    ] {
        let gpu = game.gpu.as_mut().expect("a frame was drawn");
        (gpu.api, gpu.adapter, gpu.software) = (api, adapter.into(), false);
        game.skip(1)?;
        others.push(game.picture()?);
    }
    assert!(ink(&real) > 200);
    assert!(
        others
            .windows(2)
            .all(|pair| pair[0].difference(&pair[1]) > 0.0)
    );
    Ok(())
}
