// Where a point is in a light.

// Planes, in the space of the points that are asked about.
struct LightVolume {
    s: vec4f,
    t: vec4f,
    q: vec4f,
    falloff: vec4f,
    // S and T with the stage's texture matrix.
    image_s: vec4f,
    image_t: vec4f,
}

struct InLight {
    // Where its image is read, and its falloff image.
    image: vec2f,
    falloff: vec2f,
    // From -1 to 1 across the volume, as a cubic light has it.
    cubic: vec3f,
    is_inside: bool,
}

fn in_light(volume: LightVolume, position: vec3f) -> InLight {
    let p = vec4f(position, 1.0);
    let q = dot(volume.q, p);
    let along = vec3f(dot(volume.s, p), dot(volume.t, p), dot(volume.falloff, p));
    return InLight(
        vec2f(dot(volume.image_s, p), dot(volume.image_t, p)) / q,
        vec2f(along.z, 0.5),
        2.0 * along - 1.0,
        q > 0.0 && all(along >= vec3f(0.0)) && all(along <= vec3f(q, q, 1.0)),
    );
}
