// The engine's shaders that a stage can name. They write the light that they read.

const HEAT_HAZE = 0u;
const WITH_MASK_AND_VERTEX = 2u;
const COLOR_PROCESS = 3u;

override PROGRAM: u32;
// Whether the first image is one of our copies of the picture, which have their bottom row first.
override IS_BOTTOM_FIRST: bool;

struct Object {
    transform: Transform,
    parm_0: vec4f,
    parm_1: vec4f,
    window_size: vec2f,
}

@group(0) @binding(0) var<uniform> object: Object;
@group(1) @binding(0) var map_0: texture_2d<f32>;
@group(1) @binding(1) var map_0_sampler: sampler;
@group(1) @binding(2) var map_1: texture_2d<f32>;
@group(1) @binding(3) var map_1_sampler: sampler;
@group(1) @binding(4) var map_2: texture_2d<f32>;
@group(1) @binding(5) var map_2_sampler: sampler;

struct Point {
    @builtin(position) @invariant clip: vec4f,
    @location(0) st: vec2f,
    // How far the picture is moved at most.
    @location(1) reach: vec2f,
    @location(2) color: vec2f,
}

@vertex
fn vertex_main(@location(0) position: vec3f, @location(4) st: vec2f, @location(5) color: vec4f) -> Point {
    let clip = to_clip(object.transform, vec4f(position, 1.0));
    let nearness = min(0.02, 0.43 * object.transform.projection[1].y / max(clip.w, 1.0));
    return Point(clip, stored_st(st), object.parm_1.xy * nearness, color.rg);
}

fn clamped(map: texture_2d<f32>, map_sampler: sampler, at: vec2f) -> vec4f {
    return textureSample(map, map_sampler, within_edges(at, vec2f(textureDimensions(map))));
}

fn picture_at(at: vec2f) -> vec4f {
    return clamped(map_0, map_0_sampler, vec2f(at.x, select(at.y, 1.0 - at.y, IS_BOTTOM_FIRST)));
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    if PROGRAM == COLOR_PROCESS {
        let seen = picture_at(point.st);
        return mix(seen, 0.333 * (seen.r + seen.g + seen.b) * object.parm_1, object.parm_0.x);
    }
    var mask = vec2f(1.0);
    if PROGRAM != HEAT_HAZE {
        let of_vertex = select(vec2f(1.0), point.color, PROGRAM == WITH_MASK_AND_VERTEX);
        mask = clamped(map_2, map_2_sampler, point.st).rg * of_vertex - 0.01;
    }
    let bent = 2.0 * clamped(map_1, map_1_sampler, point.st + object.parm_0.xy).rg - 1.0;
    let color = picture_at(point.clip.xy / object.window_size + mask * point.reach * bent);
    if any(mask < vec2f(0.0)) {
        discard;
    }
    return color;
}
