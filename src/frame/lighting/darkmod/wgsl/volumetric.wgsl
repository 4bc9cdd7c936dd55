// The light that dust scatters along each pixel's ray.

// `r_volumetricSamples`.
const SAMPLES = 24;

// In eye space.
struct Light {
    volume: LightVolume,
    from_clip: mat4x4f,
    // For each unit of length.
    color: vec4f,
    // The projection's z row gives a clip depth of `x * z + y`.
    depth_row: vec2f,
}

@group(0) @binding(0) var<uniform> light: Light;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;
@group(1) @binding(2) var falloff: texture_2d<f32>;
@group(1) @binding(3) var falloff_sampler: sampler;
@group(1) @binding(4) var depths: texture_2d<f32>;

// The part of a stretch of a ray that lies on the positive side of a plane.
fn cut(stretch: vec2f, ray: vec3f, plane: vec4f) -> vec2f {
    let approach = dot(plane.xyz, ray);
    let crossing = -plane.w / approach;
    if approach > 0.0 {
        return vec2f(max(stretch.x, crossing), stretch.y);
    }
    if approach < 0.0 {
        return vec2f(stretch.x, min(stretch.y, crossing));
    }
    return select(vec2f(0.0), stretch, plane.w >= 0.0);
}

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(depths));
    let from_bottom = vec2f(position.x, size.y - position.y);
    let near = (light.from_clip * vec4f(2.0 * from_bottom / size - 1.0, -1.0, 1.0)).xyz;
    // It advances one unit along the view.
    let ray = near / -near.z;
    let depth = 2.0 * textureLoad(depths, vec2i(from_bottom), 0).r - 1.0;
    let to_surface = light.depth_row.y / min(depth + light.depth_row.x, -0.00001);

    let volume = light.volume;
    var stretch = vec2f(0.0, to_surface);
    stretch = cut(stretch, ray, volume.s);
    stretch = cut(stretch, ray, volume.q - volume.s);
    stretch = cut(stretch, ray, volume.t);
    stretch = cut(stretch, ray, volume.q - volume.t);
    stretch = cut(stretch, ray, volume.falloff);
    stretch = cut(stretch, ray, vec4f(0.0, 0.0, 0.0, 1.0) - volume.falloff);
    let piece = (stretch.y - stretch.x) / f32(SAMPLES);
    if !(piece > 0.0) {
        return vec4f(0.0);
    }

    var sum = vec3f(0.0);
    for (var sample = 0; sample < SAMPLES; sample++) {
        let at = in_light(volume, ray * (stretch.x + piece * (f32(sample) + 0.5)));
        sum += textureSampleLevel(image, image_sampler, at.image, 0.0).rgb
            * textureSampleLevel(falloff, falloff_sampler, at.falloff, 0.0).rgb;
    }
    return vec4f(sum * light.color.rgb * (piece * length(ray)), 0.0);
}
