// Linear light, and vertices as the engine stores them.

fn linear(color: vec3f) -> vec3f {
    return select(pow((max(color, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn decoded(color: vec3f) -> vec3f {
    return linear(saturate(color));
}

// The engine treats alpha like a colour.
fn decoded_with_alpha(color: vec4f) -> vec4f {
    return vec4f(decoded(color.rgb), decoded(color.aaa).x);
}

// Texture coordinates are half floats, cut towards zero.
fn stored_st(st: vec2f) -> vec2f {
    return bitcast<vec2f>(bitcast<vec2u>(st) & vec2u(0xffffe000u));
}

// Directions are bytes, in which 0 becomes 1/255.
fn stored_direction(direction: vec3f) -> vec3f {
    return min(vec3f(255.0), round(127.5 * (direction + 1.0) + 0.5)) / 127.5 - 1.0;
}

// Of the bitangent only the side is stored.
fn stored_axes(normal: vec3f, tangent: vec3f, bitangent: vec3f) -> mat3x3f {
    let n = stored_direction(normal);
    let t = stored_direction(tangent);
    let side = select(1.0, -1.0, dot(cross(normal, tangent), bitangent) < 0.0);
    return mat3x3f(t, side * cross(n, t), n);
}

// Where to read an image so that it is clamped to its edge, whatever its sampler does.
fn within_edges(at: vec2f, size: vec2f) -> vec2f {
    return clamp(at, 0.5 / size, 1.0 - 0.5 / size);
}
