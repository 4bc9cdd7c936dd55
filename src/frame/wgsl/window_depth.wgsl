// Reads a depth buffer with its bottom row first, as OpenGL's window depths. Past its edges the
// last row and column repeat.

// Whether the fourth channel has the depth too, and not 1.
override KEEPS_ALPHA: bool;

struct Settings {
    // A scale and an offset.
    to_window_depth: vec2f,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(1) @binding(0) var depths: texture_2d<f32>;

fn window_depth(position: vec2f) -> vec4f {
    let last = vec2i(textureDimensions(depths)) - 1;
    let inside = min(vec2i(position), last);
    let stored = textureLoad(depths, vec2i(inside.x, last.y - inside.y), 0).r;
    let depth = stored * settings.to_window_depth.x + settings.to_window_depth.y;
    return vec4f(vec3f(depth), select(1.0, depth, KEEPS_ALPHA));
}
