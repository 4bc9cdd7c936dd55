// Normals from bump images.

// The values of `NormalLayout`.
const FLAT = 0u;
const TWO_CHANNELS = 1u;
const X_IN_ALPHA = 3u;

override NORMAL_LAYOUT: u32 = FLAT;

// `_flat` holds 128, which is not quite the middle of a byte.
const FLAT_NORMAL = vec3f(1.0 / 255.0, 1.0 / 255.0, 0.9999846);

fn normal_of(texel: vec4f) -> vec3f {
    if NORMAL_LAYOUT == TWO_CHANNELS {
        let xy = 2.0 * texel.rg - 1.0;
        return vec3f(xy, sqrt(max(0.0, 1.0 - dot(xy, xy))));
    }
    return normalize(2.0 * select(texel.rgb, texel.agb, NORMAL_LAYOUT == X_IN_ALPHA) - 1.0);
}

// The direction that the eye sees mirrored. It is not of unit length if the normal faces away.
fn mirrored(to_eye: vec3f, normal: vec3f, cosine: f32) -> vec3f {
    return 2.0 * cosine * normal - to_eye;
}

// The same as RBDOOM has it, where z always follows from the other two.
fn bump_normal(texel: vec4f) -> vec3f {
    let xy = 2.0 * select(texel.rg, texel.ag, NORMAL_LAYOUT == X_IN_ALPHA) - 1.0;
    return normalize(vec3f(xy, sqrt(abs(1.0 - dot(xy, xy)))));
}
