// Fog, from the two images that Doom 3 has for it.

struct Object {
    transform: Transform,
    // Planes in object space.
    depth: vec4f,
    height: vec4f,
    color: vec4f,
    eye_height: f32,
}

@group(0) @binding(0) var<uniform> object: Object;
@group(1) @binding(0) var density: texture_2d<f32>;
@group(1) @binding(1) var density_sampler: sampler;
@group(1) @binding(2) var entering: texture_2d<f32>;
@group(1) @binding(3) var entering_sampler: sampler;

struct Point {
    @builtin(position) @invariant clip: vec4f,
    @location(0) depth: f32,
    @location(1) height: f32,
}

@vertex
fn vertex_main(@location(0) position: vec3f) -> Point {
    let p = vec4f(position, 1.0);
    return Point(to_clip(object.transform, p), dot(object.depth, p), dot(object.height, p));
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    let by_depth = textureSample(density, density_sampler, vec2f(point.depth, 0.5));
    let by_height = textureSample(entering, entering_sampler, vec2f(object.eye_height, point.height));
    return decoded_with_alpha(by_depth * by_height * object.color);
}
