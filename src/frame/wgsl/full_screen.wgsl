// The vertex shader of every pass that works on a flat picture. Its mesh is already in clip space.

@vertex
fn vertex_main(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return vec4f(position, 1.0);
}
