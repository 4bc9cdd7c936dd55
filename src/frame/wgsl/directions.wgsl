// A surface's bump-mapped normals or its tangents, in world space, as colours.

override SHOWS_TANGENTS: bool;
// Whether the bump image has x in alpha, and not in red.
override HAS_X_IN_ALPHA: bool;
// Whether it leaves z to be worked out.
override HAS_TWO_CHANNELS: bool;

struct Object {
    to_clip: mat4x4f,
    to_world: mat4x4f,
    // The rows of the bump stage's texture matrix.
    matrix_s: vec4f,
    matrix_t: vec4f,
}

@group(0) @binding(0) var<uniform> object: Object;
@group(1) @binding(0) var bump: texture_2d<f32>;
@group(1) @binding(1) var bump_sampler: sampler;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) st: vec2f,
    @location(1) tangent: vec3f,
    @location(2) bitangent: vec3f,
    @location(3) normal: vec3f,
}

fn in_world(direction: vec3f) -> vec3f {
    return (object.to_world * vec4f(direction, 0.0)).xyz;
}

@vertex
fn vertex_main(vertex: Vertex) -> Point {
    let coordinates = vec4f(vertex.st, 0.0, 1.0);
    return Point(
        object.to_clip * vec4f(vertex.position, 1.0),
        vec2f(dot(coordinates, object.matrix_s), dot(coordinates, object.matrix_t)),
        in_world(vertex.tangent),
        in_world(vertex.bitangent),
        in_world(vertex.normal),
    );
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    let texel = textureSample(bump, bump_sampler, point.st);
    var bumped = 2.0 * select(texel.rgb, texel.agb, HAS_X_IN_ALPHA) - 1.0;
    if HAS_TWO_CHANNELS {
        bumped.z = sqrt(max(0.0, 1.0 - dot(bumped.xy, bumped.xy)));
    }
    let normal = mat3x3f(point.tangent, point.bitangent, point.normal) * bumped;
    let direction = select(normal, point.tangent, SHOWS_TANGENTS);
    return vec4f(0.5 * normalize(direction) + 0.5, 1.0);
}
