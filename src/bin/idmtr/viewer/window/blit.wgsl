// Copies a canvas into the viewport, and leaves out its alpha channel.

@group(0) @binding(0) var canvas: texture_2d<f32>;

struct Point {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) corner: vec2f,
}

// One triangle covers the viewport. The viewport's top left corner, in pixels, arrives as the
// instance's index, which saves a buffer: x is in the low half, and y in the high one.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) corner: u32) -> Point {
    let position = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Point(vec4f(position, 0.0, 1.0), vec2f(f32(corner & 0xffffu), f32(corner >> 16u)));
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    return vec4f(textureLoad(canvas, vec2i(point.position.xy - point.corner), 0).rgb, 1.0);
}
