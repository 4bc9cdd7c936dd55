// How much of a light reaches a point, by its depth map.

// The values of `Kind`.
const CUBE = 1u;
const PARALLEL = 3u;

const NEAR = 1.0;
const FACE_MARGIN = 1.04;
const BLOCK = vec2f(3.0, 2.0);
// The steepest slope towards the light that a surface does not shade itself at.
const MOST_SLOPE = 12.0;

struct Shadow {
    // Planes in object space, as `ShadowMap` describes them.
    x: vec4f,
    y: vec4f,
    z: vec4f,
    // Where its block starts, in texels.
    corner: vec2f,
    to_window_depth: vec2f,
    square: f32,
    texel_width: f32,
    far: f32,
}

@group(1) @binding(0) var shadows: texture_2d<f32>;

fn is_nearer(shadow: Shadow, texel: vec2f, depth: f32) -> f32 {
    let stored = textureLoad(shadows, vec2i(texel), 0).r;
    return step(depth, stored * shadow.to_window_depth.x + shadow.to_window_depth.y);
}

// `cosine` is that between the surface's own normal and the way to the light.
fn unshadowed(kind: u32, shadow: Shadow, position: vec3f, cosine: f32) -> f32 {
    let p = vec4f(position, 1.0);
    var seen = vec3f(dot(shadow.x, p), dot(shadow.y, p), dot(shadow.z, p));
    var corner = shadow.corner;
    var size = BLOCK * shadow.square;
    if kind == CUBE {
        let away = abs(seen);
        var column = 2.0;
        if away.x >= away.y && away.x >= away.z {
            seen = seen.yzx;
            column = 0.0;
        } else if away.y >= away.z {
            seen = seen.zxy;
            column = 1.0;
        }
        corner += shadow.square * vec2f(column, select(0.0, 1.0, seen.z < 0.0));
        size = vec2f(shadow.square);
        seen = vec3f(seen.xy / FACE_MARGIN, abs(seen.z));
    }

    // The point is moved towards the light by as much as its own surface can rise within a texel.
    let slope = min(sqrt(saturate(1.0 - cosine * cosine)) / max(abs(cosine), 1e-3), MOST_SLOPE);
    let bias = shadow.texel_width * (0.5 + 1.5 * slope);
    var across = seen.xy;
    var depth = min((seen.z - bias) / shadow.far, 1.0);
    if kind != PARALLEL {
        across /= max(seen.z, 1e-6);
        depth = 1.0 - NEAR / max(seen.z * (1.0 - min(bias, 0.5)), 1e-6);
    }

    let at = clamp((0.5 * across + 0.5) * size - 0.5, vec2f(0.0), size - 1.001);
    let first = corner + floor(at);
    let weight = fract(at);
    let upper = mix(is_nearer(shadow, first, depth), is_nearer(shadow, first + vec2f(1.0, 0.0), depth), weight.x);
    let lower = mix(is_nearer(shadow, first + vec2f(0.0, 1.0), depth), is_nearer(shadow, first + 1.0, depth), weight.x);
    return select(mix(upper, lower, weight.y), 1.0, any(abs(across) > vec2f(1.0)));
}
