//! Picking through masked materials.

use camshaft_assets::{AlphaMode, Image, Material, Mesh, Model, PixelFormat, Texture, Wrap};
use camshaft_math::{Affine2, Color, Transform, Vec2, Vec3, vec2, vec3};
use camshaft_scene::{Camera, Scene};

use crate::support::cube;

/// A square from -1 to 1 in X and Y, whose U runs from 0 to 1 along X.
fn create_square() -> Mesh {
    let corners = [
        vec2(0.0, 0.0),
        vec2(1.0, 0.0),
        vec2(1.0, 1.0),
        vec2(0.0, 1.0),
    ];
    Mesh {
        positions: corners.map(|uv| (uv * 2.0 - 1.0).extend(0.0)).into(),
        uvs: corners.into(),
        indices: vec![0, 1, 2, 0, 2, 3],
        ..Mesh::default()
    }
}

/// Returns `#` for each quarter of the square that is picked, and `.` where the wall behind it is.
fn pick_quarters(mesh: Mesh, color_map: Option<Texture>) -> String {
    let material = Material {
        color_map,
        alpha: AlphaMode::Mask(0.5),
        ..Material::default()
    };
    let mut scene = Scene::new();
    let fence = scene.spawn(Model::new(mesh, material));
    scene.spawn((cube(), Transform::at(0.0, 0.0, -6.0).scaled(10.0)));
    scene.set_camera(Camera::fixed(Vec3::Z * 5.0, Vec3::ZERO));
    let pick_at = |x| {
        let point = scene.world_to_screen(vec3(x, 0.1, 0.0)).unwrap();
        let ray = scene.screen_ray(point).unwrap();
        assert_eq!(scene.cast_ray(ray, 99.0).unwrap().entity, fence);
        if scene.pick(point).unwrap().entity == fence {
            '#'
        } else {
            '.'
        }
    };
    [-0.75, -0.25, 0.25, 0.75]
        .into_iter()
        .map(pick_at)
        .collect()
}

fn create_texture(image: Image) -> Texture {
    camshaft_assets::Handle::new(image).into()
}

#[test]
fn picking_passes_through_transparent_texels_with_each_wrap_mode() {
    let image = Image::from_fn(2, 1, |x, _| Color::WHITE.with_alpha(x as f32));
    let mut texture = create_texture(image);
    assert_eq!(
        pick_quarters(create_square(), Some(texture.clone())),
        "..##"
    );
    texture.transform = Affine2::from_scale(Vec2::splat(2.0));
    for (wrap, expected) in [
        (Wrap::Repeat, ".#.#"),
        (Wrap::Mirror, ".##."),
        (Wrap::Clamp, ".###"),
    ] {
        texture.sampler.wrap_u = wrap;
        assert_eq!(
            pick_quarters(create_square(), Some(texture.clone())),
            expected
        );
    }
}

#[test]
fn picking_reads_compressed_alpha_and_vertex_alpha() {
    // In a BC1 block with equal endpoints, index 3 is transparent. Each row uses it for its second texel.
    let block = [[0; 4], [0b00_00_11_00; 4]].concat();
    let image = Image {
        format: PixelFormat::Bc1,
        ..Image::rgba(4, 4, block)
    };
    assert_eq!(
        pick_quarters(create_square(), Some(create_texture(image))),
        "#.##"
    );

    let mut mesh = create_square();
    mesh.colors = mesh
        .uvs
        .iter()
        .map(|uv| [1.0, 1.0, 1.0, 1.0 - uv.x])
        .collect();
    assert_eq!(pick_quarters(mesh, None), "##..");
    let render_target = create_texture(Image::target(4, 4));
    assert_eq!(pick_quarters(create_square(), Some(render_target)), "####");
}
