// Turns the game's picture into the host's values.

// Whether pixels that are still as they were before are left alone.
override SPARES_UNCHANGED: bool;

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(2) var before: texture_2d<f32>;

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let color = textureLoad(picture, pixel, 0);
    if SPARES_UNCHANGED && all(color == textureLoad(before, pixel, 0)) {
        discard;
    }
    return to_host(color);
}
