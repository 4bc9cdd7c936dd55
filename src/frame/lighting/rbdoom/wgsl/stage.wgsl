// A stage that has no program of its own.

// The values of `Coordinates`.
const MESH = 0u;
const SCREEN = 1u;
const SKY = 2u;
const REFLECT = 3u;
const SUBVIEW = 5u;

override COORDINATES: u32;

struct Object {
    transform: Transform,
    to_world: mat4x4f,
    // In object space.
    eye: vec4f,
    // The rows that turn a sky.
    turn: mat3x3f,
    matrix: TextureMatrix,
    color: vec4f,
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
    // These are in object space.
    @location(2) to_eye: vec3f,
    @location(3) tangent: vec3f,
    @location(4) bitangent: vec3f,
    @location(5) normal: vec3f,
}

@vertex
fn vertex_main(vertex: Vertex) -> Point {
    let clip = to_clip(object.transform, vec4f(vertex.position, 1.0));
    let to_eye = object.eye.xyz - vertex.position;
    var coordinates = vec3f(stored_st(vertex.st), 1.0);
    if COORDINATES == MESH {
        coordinates = vec3f(mapped(object.matrix, coordinates.xy), 1.0);
    } else if COORDINATES == SCREEN || COORDINATES == SUBVIEW {
        coordinates = vec3f(0.5 * (clip.xy + clip.w), clip.w);
    } else if COORDINATES == SKY {
        coordinates = -to_eye * object.turn;
    }
    let axes = stored_axes(vertex.normal, vertex.tangent, vertex.bitangent);
    let tint = object.color * tinted(object.tint, vertex.color);
    return Point(clip, tint, coordinates, to_eye, axes[0], axes[1], axes[2]);
}

fn mirrored_light(direction: vec3f) -> vec4f {
    return vec4f(decoded(textureSample(cube, cube_sampler, direction).rgb), 1.0);
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    let at = point.coordinates;
    if COORDINATES == MESH {
        return decoded_with_alpha(point.color * textureSample(image, image_sampler, at.xy));
    } else if COORDINATES == SCREEN {
        return point.color * decoded_with_alpha(textureSample(image, image_sampler, at.xy / at.z));
    } else if COORDINATES == SUBVIEW {
        return textureSample(image, image_sampler, at.xy / at.z);
    } else if COORDINATES == SKY {
        return point.color * decoded_with_alpha(textureSample(cube, cube_sampler, at));
    }
    let view = normalize(point.to_eye);
    if COORDINATES == REFLECT {
        return decoded_with_alpha(point.color) * mirrored_light(reflect(-view, normalize(point.normal)));
    }
    let bumped = bump_normal(textureSample(image, image_sampler, at.xy));
    let normal = mat3x3f(point.tangent, point.bitangent, point.normal) * bumped;
    return point.color * mirrored_light((object.to_world * vec4f(reflect(-view, normal), 0.0)).xyz);
}
