// A blend light's bindings and vertex shader. Each model has an `Object` and a fragment shader.

@group(0) @binding(0) var<uniform> object: Object;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;
@group(1) @binding(2) var falloff: texture_2d<f32>;
@group(1) @binding(3) var falloff_sampler: sampler;

struct Point {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn vertex_main(@location(0) position: vec3f) -> Point {
    return Point(to_clip(object.transform, vec4f(position, 1.0)), position);
}
