// A surface under the light of its surroundings, in world space.

// What is written in place of that light: roughness, metalness or occlusion.
override SHOWN: u32;
override HAS_PROBE: bool;

@group(1) @binding(0) var split_sum: texture_2d<f32>;
@group(1) @binding(0) var split_sum_sampler: sampler;
@group(1) @binding(0) var irradiance: texture_2d<f32>;
@group(1) @binding(0) var irradiance_sampler: sampler;
@group(1) @binding(0) var radiance: texture_2d<f32>;
@group(1) @binding(0) var radiance_sampler: sampler;

struct Point {
    @builtin(position) @invariant clip: vec4f,
    @location(0) st: vec2f,
    @location(1) tangent: vec3f,
    @location(2) bitangent: vec3f,
    @location(3) normal: vec3f,
    @location(4) to_eye: vec3f,
    @location(5) tint: vec3f,
}

fn in_world(direction: vec3f) -> vec3f {
    return (surface.to_world * vec4f(direction, 0.0)).xyz;
}

@vertex
fn vertex_main(vertex: Vertex) -> Point {
    let axes = stored_axes(vertex.normal, vertex.tangent, vertex.bitangent);
    return Point(
        to_clip(surface.transform, vec4f(vertex.position, 1.0)),
        stored_st(vertex.st),
        in_world(axes[0]),
        in_world(axes[1]),
        in_world(axes[2]),
        in_world(surface.eye.xyz - vertex.position),
        tinted(surface.tint, vertex.color).rgb,
    );
}

// A plane fitted to the light of the engine's built-in room.
fn stand_in(direction: vec3f) -> vec3f {
    return vec3f(0.0344, 0.0225, 0.0124)
        + direction.x * vec3f(0.0059, 0.0026, -0.0006)
        + direction.y * vec3f(0.0149, 0.0089, 0.0042)
        + direction.z * vec3f(0.0096, 0.0020, -0.0017);
}

fn on_octahedron(direction: vec3f) -> vec2f {
    let upper = direction.xy / dot(abs(direction), vec3f(1.0));
    let lower = (1.0 - abs(upper.yx)) * select(vec2f(1.0), vec2f(-1.0), upper < vec2f(0.0));
    return 0.5 * select(upper, lower, direction.z < 0.0) + 0.5;
}

// A source image has its smaller levels to the right of the first. A compiled one is square, and
// has real levels.
fn probe_level(probe: texture_2d<f32>, probe_sampler: sampler, at: vec2f, level: f32) -> vec3f {
    let size = vec2f(textureDimensions(probe));
    let last = max(floor(log2(size.y) + 0.001) - 2.0, 0.0);
    let used = min(level, last);
    let side = floor(size.y / exp2(used) + 0.001);
    let inside = within_edges(at, vec2f(side));
    if size.x == size.y {
        return textureSampleLevel(probe, probe_sampler, inside, used).rgb;
    }
    let corner = select(vec2f(size.y, size.y - 2.0 * side), vec2f(0.0), used == 0.0);
    return textureSampleLevel(probe, probe_sampler, (corner + inside * side) / size, 0.0).rgb;
}

fn falling_on(normal: vec3f) -> vec3f {
    if HAS_PROBE {
        return probe_level(irradiance, irradiance_sampler, on_octahedron(normal), 0.0);
    }
    return stand_in(normal);
}

fn coming_from(direction: vec3f, roughness: f32) -> vec3f {
    if HAS_PROBE {
        let at = on_octahedron(direction);
        let level = 6.0 * roughness;
        let sharper = probe_level(radiance, radiance_sampler, at, floor(level));
        let softer = probe_level(radiance, radiance_sampler, at, floor(level) + 1.0);
        return mix(sharper, softer, fract(level));
    }
    return stand_in(direction);
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    let values = values_at(point.st);
    if SHOWN != 0u {
        let shown = vec4f(0.0, values.roughness, values.metal, values.occlusion)[SHOWN];
        return vec4f(shown * point.tint, 0.0);
    }
    let normal = normalize(mat3x3f(point.tangent, point.bitangent, point.normal) * values.normal);
    let view = normalize(point.to_eye);
    let facing = saturate(dot(normal, view));
    let roughness = values.roughness;
    let occlusion = values.occlusion;

    let sideways = 1.0 - facing;
    let grazing = (sideways * sideways) * (sideways * sideways) * sideways;
    let at_edge = max(vec3f(1.0 - roughness), values.reflectance);
    let fresnel = mix(values.reflectance, at_edge, grazing);
    let table = textureSample(split_sum, split_sum_sampler, vec2f(facing, roughness));
    let openness = saturate(pow(max(facing + occlusion, 1e-6), exp2(-16.0 * roughness - 1.0)) - 1.0 + occlusion);

    let plain = (1.0 - values.metal) * (1.0 - values.metal);
    let scattered = falling_on(normal) * (1.0 - fresnel) * values.base * (plain * occlusion);
    let mirrored = coming_from(reflect(-view, normal), roughness) * (fresnel * table.x + table.y) * openness;
    let color = scattered * surface.diffuse_color.rgb + mirrored * surface.specular_color.rgb;
    return vec4f(surface.strength * point.tint * color, 0.0);
}
