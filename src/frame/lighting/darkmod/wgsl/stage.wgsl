// A stage that has no program of its own.

// The values of `Coordinates`.
const MESH = 0u;
const SCREEN = 1u;
const SKY = 2u;
const REFLECT = 3u;

override COORDINATES: u32;

struct Object {
    transform: Transform,
    to_world: mat4x4f,
    // In object space.
    eye: vec4f,
    // For a reflection, that of the bump stage.
    matrix: TextureMatrix,
    tint: Tint,
}

@group(0) @binding(0) var<uniform> object: Object;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;
@group(1) @binding(2) var cube: texture_cube<f32>;
@group(1) @binding(3) var cube_sampler: sampler;

struct Point {
    @builtin(position) @invariant clip: vec4f,
    @location(0) color: vec4f,
    // What the image is read at. For the screen, the third is what the others are divided by.
    @location(1) coordinates: vec3f,
    // These are in world space.
    @location(2) to_eye: vec3f,
    @location(3) tangent: vec3f,
    @location(4) bitangent: vec3f,
    @location(5) normal: vec3f,
}

fn in_world(direction: vec3f) -> vec3f {
    return (object.to_world * vec4f(direction, 0.0)).xyz;
}

@vertex
fn vertex_main(vertex: Vertex) -> Point {
    let clip = to_clip(object.transform, vec4f(vertex.position, 1.0));
    var coordinates = vec3f(mapped(object.matrix, vertex.st), 1.0);
    if COORDINATES == SCREEN {
        coordinates = vec3f(0.5 * (clip.xy + clip.w), clip.w);
    } else if COORDINATES == SKY {
        coordinates = vertex.position - object.eye.xyz;
    }
    return Point(
        clip,
        tinted(object.tint, vertex.color),
        coordinates,
        in_world(object.eye.xyz - vertex.position),
        in_world(vertex.tangent),
        in_world(vertex.bitangent),
        in_world(vertex.normal),
    );
}

fn reflection(point: Point) -> vec3f {
    var bumped = FLAT_NORMAL;
    if NORMAL_LAYOUT != FLAT {
        bumped = normal_of(textureSample(image, image_sampler, point.coordinates.xy));
    }
    let normal = normalize(mat3x3f(point.tangent, point.bitangent, point.normal) * bumped);
    let to_eye = normalize(point.to_eye);
    return mirrored(to_eye, normal, dot(normal, to_eye));
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    let at = point.coordinates;
    if COORDINATES == MESH {
        return point.color * textureSample(image, image_sampler, at.xy);
    } else if COORDINATES == SCREEN {
        return point.color * textureSample(image, image_sampler, at.xy / at.z);
    } else if COORDINATES == SKY {
        return textureSample(cube, cube_sampler, at);
    }
    return point.color * textureSample(cube, cube_sampler, reflection(point));
}
