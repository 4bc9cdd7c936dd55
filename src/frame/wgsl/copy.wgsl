// Copies a picture with its bottom row first and alpha 1. Past its edges the last row and column
// repeat.

@group(1) @binding(0) var picture: texture_2d<f32>;

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let last = vec2i(textureDimensions(picture)) - 1;
    let inside = min(vec2i(position.xy), last);
    return vec4f(textureLoad(picture, vec2i(inside.x, last.y - inside.y), 0).rgb, 1.0);
}
