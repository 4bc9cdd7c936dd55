// The depth pass and the shadow maps, with holes and a mirror's clipping plane.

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

@vertex
fn vertex_main(@location(0) position: vec3f, @location(4) st: vec2f) -> Point {
    let p = vec4f(position, 1.0);
    let at = mapped(object.matrix, stored_st(st));
    return Point(to_clip(object.transform, p), at, dot(object.clip_plane, p));
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    if HAS_HOLES {
        let texel = textureSample(image, image_sampler, point.st);
        if texel.a * object.stage_alpha < object.threshold {
            discard;
        }
    }
    if IS_CLIPPED && point.before_plane < 0.0 {
        discard;
    }
    return vec4f(0.0, 0.0, 0.0, 1.0);
}
