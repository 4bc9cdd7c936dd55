// Applies `r_brightness` and `r_gamma`.

struct Settings {
    brightness: f32,
    inverse_gamma: f32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(1) @binding(0) var picture: texture_2d<f32>;

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let color = textureLoad(picture, vec2i(position.xy), 0).rgb;
    return vec4f(pow(saturate(color * settings.brightness), vec3f(settings.inverse_gamma)), 1.0);
}
