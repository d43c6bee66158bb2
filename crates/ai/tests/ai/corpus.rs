use std::path::Path;

use camshaft_ai::glam::{Vec3, Vec3Swizzles};
use camshaft_ai::*;

use crate::support::*;

/// The words after `keyword` on each line that starts with it.
fn records(file: &str, keyword: &str) -> Vec<Vec<String>> {
    let corpus = std::env::var("CAMSHAFT_CORPUS").expect("CAMSHAFT_CORPUS names the corpus");
    let text = std::fs::read_to_string(Path::new(&corpus).join("nav").join(file)).unwrap();
    let lines = text.lines().filter_map(|line| line.strip_prefix(keyword));
    let words = |line: &str| line.split_whitespace().map(str::to_owned).collect();
    lines.map(words).collect()
}

fn point(words: &[String]) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|i| words[i].parse().unwrap()))
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_paths_on_the_baked_test_level_stay_on_the_mesh() {
    let vertices = records("nav_test.obj", "v ");
    let corner = |word: &String| {
        let number: usize = word.split('/').next().unwrap().parse().unwrap();
        point(&vertices[number - 1])
    };
    let triangles: Vec<_> = records("nav_test.obj", "f ")
        .iter()
        .flat_map(|words| face(&words.iter().map(corner).collect::<Vec<_>>()))
        .collect();
    let layout = NavLayout::bake(&triangles, &BakeSettings::default()).unwrap();
    let (mesh, settings) = (layout.build().unwrap(), PathSettings::default());

    let check = |start: Vec3, goal: Vec3| {
        let path = path(&mesh, start, goal);
        // A straight line over a stair passes a little above or below its treads.
        assert_on_mesh(&mesh, &path, 0.25);
        for leg in path.points().windows(2) {
            let line = mesh.cast_line(leg[0], leg[1], &settings).unwrap();
            assert!(line.clear, "{leg:?} stops at {}", line.end);
        }
        path
    };
    let queries = records("nav_mesh_test.txt", "pf ");
    assert_eq!(queries.len(), 21);
    for words in queries {
        let goal = point(&words[3..]);
        let path = check(point(&words), goal);
        assert!(!path.is_partial(), "{words:?}");
        assert!(end(&path).xz().distance(goal.xz()) < 0.5, "{words:?}");
    }
    let mut rng = fastrand::Rng::with_seed(3);
    let mut anywhere = || mesh.random_point(&settings, || rng.f32()).unwrap();
    let paths = (0..300).map(|_| check(anywhere(), anywhere()));
    let climbs = |path: &NavPath| (end(path).y - path.points()[0].y).abs() > 3.0;
    assert!(paths.filter(climbs).count() > 10);
}
