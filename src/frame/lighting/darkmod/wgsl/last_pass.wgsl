// Makes bytes of the float picture: sharpening, then gamma and brightness.

override SHARPENS: bool = false;
override HAS_CURVE: bool = false;

struct Settings {
    sharpness: f32,
    inverse_gamma: f32,
    brightness: f32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(1) @binding(0) var picture: texture_2d<f32>;

fn color_at(x: i32, y: i32) -> vec3f {
    return textureLoad(picture, vec2i(x, y), 0).rgb;
}

// A pixel is pushed away from its four neighbours, and the less so the nearer any colour around it
// is to black or white.
fn sharpened(pixel: vec2i, center: vec3f) -> vec3f {
    let before = max(pixel - 1, vec2i(0));
    let after = min(pixel + 1, vec2i(textureDimensions(picture)) - 1);
    let left = color_at(before.x, pixel.y);
    let right = color_at(after.x, pixel.y);
    let above = color_at(pixel.x, before.y);
    let below = color_at(pixel.x, after.y);
    let above_left = color_at(before.x, before.y);
    let above_right = color_at(after.x, before.y);
    let below_left = color_at(before.x, after.y);
    let below_right = color_at(after.x, after.y);

    let cross_least = min(center, min(min(left, right), min(above, below)));
    let cross_most = max(center, max(max(left, right), max(above, below)));
    let corner_least = min(min(above_left, above_right), min(below_left, below_right));
    let corner_most = max(max(above_left, above_right), max(below_left, below_right));
    let low = cross_least + min(cross_least, corner_least);
    let high = cross_most + max(cross_most, corner_most);

    let room = select(saturate(min(low, 2.0 - high) / high), vec3f(0.0), high == vec3f(0.0));
    let weight = sqrt(room) * (1.0 / (8.0 - 3.0 * settings.sharpness));
    return saturate((center - weight * (left + right + above + below)) / (1.0 - 4.0 * weight));
}

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    var color = color_at(pixel.x, pixel.y);
    if SHARPENS {
        color = sharpened(pixel, color);
    }
    if HAS_CURVE {
        color = pow(max(color, vec3f(0.0)), vec3f(settings.inverse_gamma)) * settings.brightness;
    }
    return vec4f(saturate(color), 1.0);
}
