// What every shader for a mesh has in common.

struct Transform {
    model_view: mat4x4f,
    // To OpenGL's clip space.
    projection: mat4x4f,
    // The factors of z and w that give wgpu's clip depth.
    clip_depth: vec4f,
}

// The game's own shaders multiply in this order, and their depth has to equal ours.
fn to_clip(transform: Transform, position: vec4f) -> vec4f {
    var clip = transform.projection * (transform.model_view * position);
    clip.z = clip.z * transform.clip_depth.x + clip.w * transform.clip_depth.y;
    return clip;
}

// The rows that act on (s, t, 0, 1).
struct TextureMatrix {
    s: vec4f,
    t: vec4f,
}

fn moved(matrix: TextureMatrix, step: vec2f) -> vec2f {
    return vec2f(dot(matrix.s.xy, step), dot(matrix.t.xy, step));
}

fn mapped(matrix: TextureMatrix, st: vec2f) -> vec2f {
    return moved(matrix, st) + vec2f(matrix.s.w, matrix.t.w);
}

// A colour that may follow the mesh's: `constant + of_vertex * vertex colour`.
struct Tint {
    constant: vec4f,
    of_vertex: vec4f,
}

fn tinted(tint: Tint, vertex_color: vec4f) -> vec4f {
    return tint.constant + tint.of_vertex * vertex_color;
}
