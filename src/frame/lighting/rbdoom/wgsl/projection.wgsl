// A light's two images at a point. Both always have a black border.

struct Projection {
    // Planes in object space.
    s: vec4f,
    t: vec4f,
    q: vec4f,
    falloff: vec4f,
    // The texels of the image, and of the falloff image.
    sizes: vec4f,
}

fn bordered(map: texture_2d<f32>, map_sampler: sampler, at: vec2f, size: vec2f) -> vec4f {
    let texel = textureSample(map, map_sampler, within_edges(at, size));
    let inside = saturate(min(at, 1.0 - at) * size + 0.5);
    return mix(vec4f(0.0, 0.0, 0.0, 1.0), texel, inside.x * inside.y);
}

fn projected(
    projection: Projection,
    position: vec3f,
    map: texture_2d<f32>,
    map_sampler: sampler,
    fading: texture_2d<f32>,
    fading_sampler: sampler,
) -> vec4f {
    let p = vec4f(position, 1.0);
    let at = vec2f(dot(projection.s, p), dot(projection.t, p)) / max(dot(projection.q, p), 1e-6);
    let along = vec2f(dot(projection.falloff, p), 0.5);
    return bordered(map, map_sampler, at, projection.sizes.xy)
        * bordered(fading, fading_sampler, along, projection.sizes.zw);
}
