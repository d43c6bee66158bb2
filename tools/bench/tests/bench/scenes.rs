use camshaft::prelude::*;

use crate::{report, run};

const SMALL: &str = "--count 400 --frames 2 --warmup 1 --size 160x90";

#[test]
fn each_scene_draws_and_prints_the_fields_that_the_peer_does() {
    let fields = "engine scene count size frames adapter backend threads workers tuning mean_ms \
        median_ms p99_ms gpu_wait_ms cpu_ms first_frame_ms peak_rss_mib coverage";
    for scene in [
        "city",
        "swarm",
        "traffic",
        "churn",
        "sprites",
        "shapes",
        "labels",
        "shaped-labels",
        "crowd",
        "lamps",
        "variety",
        "sparse",
        "glass",
        "herd",
    ] {
        let line = report([scene].into_iter().chain(SMALL.split(' ')));
        assert!(line.as_object().unwrap().keys().eq(fields.split(' ')));
        assert_eq!(
            (&line["scene"], &line["count"]),
            (&scene.into(), &400.into())
        );
        assert!(
            (0.005..0.9).contains(&line["coverage"].as_f64().unwrap()),
            "{line}"
        );
    }
}

#[test]
fn the_top_of_the_box_is_lit_as_the_scenes_specify() {
    let folder = tempfile::tempdir().unwrap();
    let png = folder.path().join("hello.png");
    report(
        ["hello", "--png", png.to_str().unwrap()]
            .into_iter()
            .chain(SMALL.split(' ')),
    );
    let picture = Picture::load(png).unwrap();
    assert_eq!(picture.pixel(0, 0), [24, 32, 48, 255]);

    let light = 0.8 * vec3(2.0, 3.0, 1.0).normalize().y + 0.2;
    let expected = Color::from_linear(Color::rgb(0.95, 0.45, 0.2).to_linear() * light).to_bytes();
    let top = picture.pixel(80, 35);
    assert!(
        (0..3).all(|channel| top[channel].abs_diff(expected[channel]) < 24),
        "{top:?}"
    );
}

#[test]
fn bad_options_are_refused() {
    for arguments in [
        "nowhere",
        "city --frames 0",
        "city --size 640",
        "city --size 0x9",
    ] {
        assert_eq!(run(arguments.split(' ')).status.code(), Some(2));
    }
}

#[test]
fn a_level_file_places_its_models_in_front_of_its_camera() {
    let directory = tempfile::tempdir().unwrap();
    let [level, png, assets] =
        ["level.json", "level.png", "assets"].map(|name| directory.path().join(name));
    std::fs::create_dir(&assets).unwrap();
    let square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";
    std::fs::write(assets.join("square.obj"), square).unwrap();
    let description = serde_json::json!({
        "models": [{"path": "square.obj", "clip": null, "instances": [[-3, 0, 0, 0, 2], [3, 0, 0, 0, 1]]}],
        "lights": [], "sun_direction": [0, -1, -1], "sun_speed": 0, "shadow_distance": 20,
        "eye": [0, 0, 10], "target": [0, 0, 0], "orbit_radius": 0,
    });
    std::fs::write(&level, description.to_string()).unwrap();
    let [level, png] = [&level, &png].map(|path| path.to_str().unwrap());
    let arguments = ["level", "--file", level, "--png", png];
    let line = report(arguments.into_iter().chain(SMALL.split(' ')));

    let view_height = 20.0 * 30_f64.to_radians().tan();
    let expected_coverage = (16.0 + 4.0) / (view_height.powi(2) * 16.0 / 9.0);
    let coverage = line["coverage"].as_f64().unwrap();
    assert!((coverage / expected_coverage - 1.0).abs() < 0.15, "{line}");
    assert_eq!(line["count"], 2);
}
