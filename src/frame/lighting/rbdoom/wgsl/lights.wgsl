// A surface under up to four lights, in tangent space.

// The low bits of a light's traits. The kind of its shadow lies above them.
const AMBIENT = 2u;
const SHADOW_SHIFT = 2u;

const LEAST_ROUGHNESS = 0.05;

override LIGHT_0: u32;
override LIGHT_1: u32 = 0u;
override LIGHT_2: u32 = 0u;
override LIGHT_3: u32 = 0u;

// In object space.
struct Light {
    projection: Projection,
    shadow: Shadow,
    eye_to_source: vec4f,
    color: vec4f,
}

struct Lights {
    each: array<Light, 4>,
}

@group(0) @binding(1) var<uniform> lights: Lights;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(0) var image_sampler: sampler;
@group(1) @binding(0) var falloff: texture_2d<f32>;
@group(1) @binding(0) var falloff_sampler: sampler;
@group(1) @binding(0) var image_1: texture_2d<f32>;
@group(1) @binding(0) var image_1_sampler: sampler;
@group(1) @binding(0) var falloff_1: texture_2d<f32>;
@group(1) @binding(0) var falloff_1_sampler: sampler;
@group(1) @binding(0) var image_2: texture_2d<f32>;
@group(1) @binding(0) var image_2_sampler: sampler;
@group(1) @binding(0) var falloff_2: texture_2d<f32>;
@group(1) @binding(0) var falloff_2_sampler: sampler;
@group(1) @binding(0) var image_3: texture_2d<f32>;
@group(1) @binding(0) var image_3_sampler: sampler;
@group(1) @binding(0) var falloff_3: texture_2d<f32>;
@group(1) @binding(0) var falloff_3_sampler: sampler;

struct Point {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) st: vec2f,
    @location(2) tangent: vec3f,
    @location(3) bitangent: vec3f,
    @location(4) normal: vec3f,
    // These are in tangent space. The second starts as a unit vector at each vertex.
    @location(5) to_eye: vec3f,
    @location(6) view: vec3f,
    @location(7) tint: vec3f,
}

@vertex
fn vertex_main(vertex: Vertex) -> Point {
    let axes = stored_axes(vertex.normal, vertex.tangent, vertex.bitangent);
    let to_eye = surface.eye.xyz - vertex.position;
    return Point(
        to_clip(surface.transform, vec4f(vertex.position, 1.0)),
        vertex.position,
        stored_st(vertex.st),
        axes[0],
        axes[1],
        axes[2],
        to_eye * axes,
        normalize(to_eye) * axes,
        tinted(surface.tint, vertex.color).rgb,
    );
}

// What a light of strength 1 from one direction gives.
fn reflected(values: Values, view: vec3f, direction: vec3f) -> vec3f {
    var color = values.base * (1.0 - values.metal) * surface.diffuse_color.rgb;
    if HAS_SPECULAR {
        let halfway = normalize(direction + view);
        let aligned = saturate(dot(values.normal, halfway));
        let steep = saturate(dot(direction, halfway));
        let roughness = select(values.roughness, max(values.roughness, LEAST_ROUGHNESS), IS_PBR);
        let spread = (roughness * roughness) * (roughness * roughness);
        let peak = (1.0 + aligned * aligned * (spread - 1.0)) * steep;
        let gloss = spread / max(4.0 * peak * peak * (roughness + 0.5), 1e-12);
        color += values.reflectance * gloss * surface.specular_color.rgb;
    }
    return color * saturate(dot(values.normal, direction));
}

fn shine(
    traits: u32,
    light: Light,
    point: Point,
    values: Values,
    map: texture_2d<f32>,
    map_sampler: sampler,
    fading: texture_2d<f32>,
    fading_sampler: sampler,
) -> vec3f {
    let images = projected(light.projection, point.position, map, map_sampler, fading, fading_sampler);
    var strength = light.color.rgb * decoded(images.rgb);
    if (traits & AMBIENT) != 0u {
        return strength * values.base * surface.diffuse_color.rgb;
    }
    // This equals the interpolation of each vertex's own vector to the light.
    let axes = mat3x3f(point.tangent, point.bitangent, point.normal);
    let direction = normalize(point.to_eye + light.eye_to_source.xyz * axes);
    if (traits >> SHADOW_SHIFT) != 0u {
        strength *= unshadowed(traits >> SHADOW_SHIFT, light.shadow, point.position, direction.z);
    }
    return strength * reflected(values, normalize(point.view), direction);
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    let values = values_at(point.st);
    let each = &lights.each;
    var sum = shine(LIGHT_0, each[0], point, values, image, image_sampler, falloff, falloff_sampler);
    if LIGHT_1 != 0u {
        sum += shine(LIGHT_1, each[1], point, values, image_1, image_1_sampler, falloff_1, falloff_1_sampler);
    }
    if LIGHT_2 != 0u {
        sum += shine(LIGHT_2, each[2], point, values, image_2, image_2_sampler, falloff_2, falloff_2_sampler);
    }
    if LIGHT_3 != 0u {
        sum += shine(LIGHT_3, each[3], point, values, image_3, image_3_sampler, falloff_3, falloff_3_sampler);
    }
    // A highlight on a mirror can pass what a half float holds. Adding no alpha leaves that of the
    // depth pass.
    return vec4f(min(sum * point.tint, vec3f(10000.0)), 0.0);
}
