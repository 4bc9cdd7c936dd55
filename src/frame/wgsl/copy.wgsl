// Copies a picture with its bottom row first. Past its edges the last row and column repeat.

override KEEPS_ALPHA: bool;

@group(1) @binding(0) var picture: texture_2d<f32>;

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let last = vec2i(textureDimensions(picture)) - 1;
    let inside = min(vec2i(position.xy), last);
    let color = textureLoad(picture, vec2i(inside.x, last.y - inside.y), 0);
    return vec4f(color.rgb, select(1.0, color.a, KEEPS_ALPHA));
}
