// A particle that fades where it comes near to the surface behind it, or to the eye.

// Where nothing has been drawn, the scene counts as this far away.
const FARTHEST = 30000.0;

// Whether the vertex's colour takes the place of the stage's.
override HAS_VERTEX_COLOR: bool;

struct Object {
    to_clip: mat4x4f,
    // The plane that gives a point's distance along the view.
    along_view: vec4f,
    matrix_s: vec4f,
    matrix_t: vec4f,
    color: vec4f,
    faded_channels: vec4f,
    // The projection's z row gives a clip depth of `x * z + y`.
    depth_row: vec2f,
    radius: f32,
    reach: f32,
    picture_height: i32,
}

@group(0) @binding(0) var<uniform> object: Object;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;
@group(1) @binding(2) var depths: texture_2d<f32>;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) st: vec2f,
    @location(1) color: vec4f,
    @location(2) distance: f32,
}

@vertex
fn vertex_main(
    @location(0) position: vec3f,
    @location(4) st: vec2f,
    @location(5) color: vec4f,
) -> Point {
    let p = vec4f(position, 1.0);
    let coordinates = vec4f(st, 0.0, 1.0);
    return Point(
        object.to_clip * p,
        vec2f(dot(coordinates, object.matrix_s), dot(coordinates, object.matrix_t)),
        select(object.color, color, HAS_VERTEX_COLOR),
        dot(object.along_view, p),
    );
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    let pixel = vec2i(point.clip.xy);
    let depth = textureLoad(depths, vec2i(pixel.x, object.picture_height - 1 - pixel.y), 0).r;
    let row = object.depth_row;
    let scene = row.y / min(2.0 * depth - 1.0 + row.x, row.y / FARTHEST);
    let before_scene = saturate((scene - point.distance + object.radius) / object.reach);
    let fade = before_scene * saturate(point.distance / object.radius);
    let color = point.color * textureSample(image, image_sampler, point.st);
    return color * mix(vec4f(1.0), vec4f(fade), object.faded_channels);
}
