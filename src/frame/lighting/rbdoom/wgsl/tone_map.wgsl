// Makes bytes of the linear picture.

override MAPS_TONES: bool;

struct Settings {
    exposure: f32,
    inverse_gamma: f32,
    brightness: f32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(1) @binding(0) var picture: texture_2d<f32>;

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let light = clamp(textureLoad(picture, vec2i(position.xy), 0).rgb, vec3f(0.0), vec3f(65504.0));
    if !MAPS_TONES {
        return vec4f(saturate(light), 1.0);
    }
    let exposed = settings.exposure * light;
    let luminance = dot(exposed, vec3f(0.2126, 0.7152, 0.0722));
    let x = exposed * (1.0 + luminance / 9.0) / (1.0 + luminance);
    let filmic = saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
    return vec4f(saturate(pow(filmic, vec3f(settings.inverse_gamma / 2.2)) * settings.brightness), 1.0);
}
