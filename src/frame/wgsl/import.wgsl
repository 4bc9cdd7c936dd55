// Turns the host's picture into the game's values.

@group(1) @binding(0) var picture: texture_2d<f32>;

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return from_host(textureLoad(picture, vec2i(position.xy), 0));
}
