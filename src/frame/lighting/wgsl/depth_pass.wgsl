// What the depth passes share. Each model has an alpha test of its own.

override HAS_HOLES: bool = false;
override IS_CLIPPED: bool = false;

struct Object {
    transform: Transform,
    matrix: TextureMatrix,
    clip_plane: vec4f,
    threshold: f32,
    stage_alpha: f32,
}

@group(0) @binding(0) var<uniform> object: Object;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

struct Point {
    @builtin(position) @invariant clip: vec4f,
    @location(0) st: vec2f,
    @location(1) before_plane: f32,
}

fn point_at(position: vec3f, st: vec2f) -> Point {
    let p = vec4f(position, 1.0);
    return Point(to_clip(object.transform, p), mapped(object.matrix, st), dot(object.clip_plane, p));
}

fn is_clipped(point: Point) -> bool {
    return IS_CLIPPED && point.before_plane < 0.0;
}
