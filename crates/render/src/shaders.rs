//! The WGSL modules that shaders can `#import`.

use crate::{
    gpu_scene::NO_INDEX,
    passes::{
        light_clusters::CLUSTER_SIZE,
        shadows::{DYNAMIC_LAYER, STATIC_LAYER},
        sky::{SKY_COLOR, SKY_CUBEMAP, SKY_PANORAMA},
    },
    pipeline::{ShaderModule, constants},
};

macro_rules! module {
    ($name:literal $(, $constant:ident)*) => {
        ShaderModule {
            name: $name,
            source: include_str!(concat!("shaders/", $name, ".wgsl")),
            constants: constants![$($constant),*],
        }
    };
}

pub static MODULES: &[ShaderModule] = &[
    module!("brdf"),
    module!("camera"),
    module!("clusters", CLUSTER_SIZE),
    module!("depth_pyramid"),
    module!("fog"),
    module!("gbuffer"),
    module!("ibl"),
    module!("lighting"),
    module!("material"),
    module!("math"),
    module!("mesh"),
    module!("punctual_lights", NO_INDEX),
    module!("screen"),
    module!("shadows", STATIC_LAYER, DYNAMIC_LAYER),
    module!("sky", SKY_COLOR, SKY_CUBEMAP, SKY_PANORAMA),
    module!("surface"),
    module!("tangent_frame"),
    module!("transparent_layer"),
];
