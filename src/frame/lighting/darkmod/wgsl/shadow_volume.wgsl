// A vertex with s = 1 stays where it is. One with s = 0 becomes the direction from the light to it.

struct Object {
    transform: Transform,
    source: vec3f,
}

@group(0) @binding(0) var<uniform> object: Object;

@vertex
fn vertex_main(@location(0) position: vec3f, @location(4) st: vec2f) -> @builtin(position) vec4f {
    let stays = st.x;
    return to_clip(object.transform, vec4f(position + (stays - 1.0) * object.source, stays));
}

@fragment
fn fragment_main() -> @location(0) vec4f {
    return vec4f();
}
