// Between the game's values, which a monitor shows as sRGB, and those of the host's target.

// Whether the host's values are linear light.
override IS_LINEAR: bool;

fn to_host(color: vec4f) -> vec4f {
    if !IS_LINEAR {
        return color;
    }
    let curve = pow((color.rgb + 0.055) / 1.055, vec3f(2.4));
    return vec4f(select(curve, color.rgb / 12.92, color.rgb <= vec3f(0.04045)), color.a);
}

fn from_host(color: vec4f) -> vec4f {
    if !IS_LINEAR {
        return color;
    }
    let curve = 1.055 * pow(color.rgb, vec3f(1.0 / 2.4)) - 0.055;
    return vec4f(select(curve, color.rgb * 12.92, color.rgb <= vec3f(0.0031308)), color.a);
}
