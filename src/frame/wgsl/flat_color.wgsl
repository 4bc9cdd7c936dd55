// A mesh in one colour.

struct Object {
    to_clip: mat4x4f,
    color: vec4f,
}

@group(0) @binding(0) var<uniform> object: Object;

@vertex
fn vertex_main(@location(0) position: vec3f) -> @builtin(position) @invariant vec4f {
    return object.to_clip * vec4f(position, 1.0);
}

@fragment
fn fragment_main() -> @location(0) vec4f {
    return object.color;
}
