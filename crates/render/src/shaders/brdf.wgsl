// glTF's metallic-roughness BRDF, from appendix B of its specification.
// Light is in units of the screen, which is radiance times pi.
#import math
#import surface

const DIELECTRIC_F0 = 0.04;

// Walter et al., "Microfacet Models for Refraction through Rough Surfaces", times pi.
fn D_GGX(n_dot_h: f32, alpha2: f32) -> f32 {
    let denominator = n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0;
    return alpha2 / max(denominator * denominator, 1e-12);
}

// Heitz, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs".
fn V_SmithGGXCorrelated(n_dot_v: f32, n_dot_l: f32, alpha2: f32) -> f32 {
    return 0.5 / max(n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2)) + n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha2)), 1e-8);
}

// The BRDF times the cosine: a mix of a dielectric and a metal, with Schlick's Fresnel term factored out.
fn evaluate_brdf(point: Surface, to_eye: vec3f, to_light: vec3f) -> vec3f {
    let diffuse = (1.0 - DIELECTRIC_F0) * (1.0 - point.metallic) * point.color.rgb;
    let f0 = mix(vec3f(DIELECTRIC_F0), point.color.rgb, point.metallic);
    let alpha = max(point.roughness * point.roughness, 0.002);
    let n_dot_v = dot(point.normal, to_eye);
    let n_dot_l = saturate(dot(point.normal, to_light));
    let one_plus_v_dot_l = 1.0 + dot(to_eye, to_light);
    let inverse_half_length = inverseSqrt(max(2.0 * one_plus_v_dot_l, 1e-8));
    let n_dot_h = saturate((n_dot_l + n_dot_v) * inverse_half_length);
    let specular = D_GGX(n_dot_h, alpha * alpha) * V_SmithGGXCorrelated(abs(n_dot_v) + 1e-4, n_dot_l, alpha * alpha);
    let fresnel = pow5(1.0 - saturate(one_plus_v_dot_l * inverse_half_length));
    return n_dot_l * mix(diffuse + specular * f0, vec3f(specular), fresnel);
}
