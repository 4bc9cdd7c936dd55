// Lays the game's picture over one that cannot be read, in two draws. The first multiplies the
// host's picture by the share of it that shows through, and the second adds what the game drew.

override ADDS: bool;

@group(1) @binding(0) var over_black: texture_2d<f32>;
@group(1) @binding(2) var over_white: texture_2d<f32>;

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let drawn = to_host(textureLoad(over_black, pixel, 0)).rgb;
    let shows_through = saturate(to_host(textureLoad(over_white, pixel, 0)).rgb - drawn);
    if ADDS {
        return vec4f(drawn, 1.0 - shows_through.g);
    }
    return shows_through.rgbg;
}
