// One bump, one diffuse and one specular stage, and what they make of a pixel.

override IS_PBR: bool;
override HAS_SPECULAR: bool;

// What a surface that is no metal reflects, face on.
const PLAIN_REFLECTANCE = 0.04;

struct Surface {
    transform: Transform,
    to_world: mat4x4f,
    // In object space.
    eye: vec4f,
    bump_matrix: TextureMatrix,
    diffuse_matrix: TextureMatrix,
    specular_matrix: TextureMatrix,
    tint: Tint,
    diffuse_color: vec4f,
    specular_color: vec4f,
    // That of the surroundings.
    strength: f32,
}

@group(0) @binding(0) var<uniform> surface: Surface;
@group(1) @binding(0) var bump: texture_2d<f32>;
@group(1) @binding(0) var bump_sampler: sampler;
@group(1) @binding(0) var diffuse: texture_2d<f32>;
@group(1) @binding(0) var diffuse_sampler: sampler;
@group(1) @binding(0) var specular: texture_2d<f32>;
@group(1) @binding(0) var specular_sampler: sampler;

struct Values {
    // In tangent space.
    normal: vec3f,
    base: vec3f,
    reflectance: vec3f,
    roughness: f32,
    metal: f32,
    occlusion: f32,
}

// The engine's guess at a surface from a specular image of the old kind.
fn estimate(values: ptr<function, Values>, texel: vec3f) {
    let brightness = dot(texel, vec3f(0.2125, 0.7154, 0.0721));
    let energy = linear(vec3f(2.0 * brightness)).x;
    let steps = saturate(brightness / 0.214) + saturate((brightness - 0.214) / 0.786) - 1.0;
    let reflectance = PLAIN_REFLECTANCE * exp2(2.0 * steps);
    let alpha = sqrt(2.0 / max(2.0, 8.0 * energy / reflectance));
    (*values).roughness = sqrt(alpha);
    (*values).reflectance = select(vec3f(min(reflectance, 4.0 * energy)), decoded(texel), alpha <= 0.3);
}

fn values_at(st: vec2f) -> Values {
    var values = Values(FLAT_NORMAL, vec3f(0.0), vec3f(0.0), 1.0, 0.0, 1.0);
    if NORMAL_LAYOUT != FLAT {
        values.normal = bump_normal(textureSample(bump, bump_sampler, mapped(surface.bump_matrix, st)));
    }
    values.base = decoded(textureSample(diffuse, diffuse_sampler, mapped(surface.diffuse_matrix, st)).rgb);
    if HAS_SPECULAR {
        let texel = textureSample(specular, specular_sampler, mapped(surface.specular_matrix, st)).rgb;
        if IS_PBR {
            values.roughness = texel.r;
            values.metal = texel.g;
            values.occlusion = texel.b;
            values.reflectance = mix(vec3f(PLAIN_REFLECTANCE), values.base, texel.g);
        } else {
            estimate(&values, texel);
        }
    }
    return values;
}
