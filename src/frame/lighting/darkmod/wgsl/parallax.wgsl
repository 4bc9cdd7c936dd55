// Finds where a ray meets the relief of a height map, and whether that point shades itself.
// Heights are in texture tiles.

struct Parallax {
    // The heights at texel values 0 and 1.
    range: vec2f,
    grazing_angle: f32,
    shadow_softness: f32,
    linear_steps: i32,
    refine_steps: i32,
    shadow_steps: i32,
}

// A height map as one pixel reads it.
struct Relief {
    st: vec2f,
    level: f32,
}

// The point of the relief that a pixel shows.
struct Hit {
    shift: vec2f,
    height: f32,
}

@group(1) @binding(0) var heights: texture_2d<f32>;
@group(1) @binding(1) var heights_sampler: sampler;

fn relief_at(st: vec2f) -> Relief {
    let texel = st * vec2f(textureDimensions(heights));
    let across = dpdx(texel);
    let down = dpdy(texel);
    return Relief(st, 0.5 * log2(max(dot(across, across), dot(down, down))));
}

fn height_at(relief: Relief, shift: vec2f, range: vec2f) -> f32 {
    let red = textureSampleLevel(heights, heights_sampler, relief.st + shift, relief.level).r;
    return range.x + (range.y - range.x) * red;
}

fn find_hit(parallax: Parallax, relief: Relief, to_eye: vec3f) -> Hit {
    // The relief is pressed flat where it is seen at a low angle.
    let steepness = min(to_eye.z / length(to_eye.xy) / parallax.grazing_angle, 1.5);
    let scale = max(steepness - 4.0 / 27.0 * steepness * steepness * steepness, 0.00001);
    let range = scale * parallax.range;
    let slope = to_eye.xy / to_eye.z;

    let bottom = min(range.x, range.y);
    let top = max(range.x, range.y);
    var stride = (top - bottom) / f32(max(parallax.linear_steps, 1));
    // The lowest height at which the ray is known to be above the relief.
    var upper = top;
    for (var step = 1; step < parallax.linear_steps; step++) {
        let height = upper - stride;
        if height_at(relief, height * slope, range) > height {
            break;
        }
        upper = height;
    }
    for (var step = 0; step < parallax.refine_steps; step++) {
        stride *= 0.5;
        let height = upper - stride;
        upper = select(height, upper, height_at(relief, height * slope, range) > height);
    }
    return Hit(upper * slope, upper / scale);
}

// An ordered dither from 0 to 1, for a pixel that is counted from the bottom left.
fn dither(pixel: vec2u) -> f32 {
    let bits = vec3u(0u, 1u, 2u);
    let of_x = (vec3u(pixel.x) >> bits) & vec3u(1u);
    let of_y = (vec3u(pixel.y) >> bits) & vec3u(1u);
    return dot(vec3f(2u * (of_x ^ of_y) + of_x), vec3f(16.0, 4.0, 1.0) / 64.0);
}

// The share of a light that gets past the relief.
fn unshaded(parallax: Parallax, relief: Relief, hit: Hit, to_light: vec3f, dither: f32) -> f32 {
    let range = parallax.range;
    let rise = abs(range.y - range.x) / f32(parallax.shadow_steps);
    let top = max(range.x, range.y);
    let slope = to_light.xy / to_light.z;
    var excess = -1.0;
    for (var step = 0; step <= parallax.shadow_steps; step++) {
        let above = rise * (f32(step) + 0.5 + dither);
        // From here on, not even the top of the relief could shade it more.
        if !(hit.height + above + max(excess, 0.0) < top) {
            break;
        }
        let height = height_at(relief, hit.shift + above * slope, range);
        excess = max(excess, height - hit.height - above);
    }
    return 1.0 - saturate(excess / parallax.shadow_softness);
}
