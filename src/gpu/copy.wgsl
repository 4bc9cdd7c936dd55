// Copies a picture as the engine does: bottom row first, alpha 1, and the last row and column repeated.
// A scissor leaves the rest black. LINEAR is declared in front of this text.

@group(0) @binding(0) var picture: texture_2d<f32>;

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let size = vec2i(textureDimensions(picture));
    let at = vec2i(position.xy);
    let inside = min(at, size - 1);
    var color = textureLoad(picture, vec2i(inside.x, size.y - 1 - inside.y), 0).rgb;
    if LINEAR {
        color = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
    }
    return vec4f(color, 1.0);
}
