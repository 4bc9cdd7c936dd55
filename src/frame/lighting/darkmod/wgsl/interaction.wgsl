// One group of a surface's lit stages, under up to four lights.

// The bits of `LightTraits`.
const ORDINARY = 1u;
const AMBIENT = 2u;
const CUBIC = 4u;
const HAS_IMAGE = 8u;
const HAS_FALLOFF = 16u;
const HAS_DIFFUSE_CUBE = 32u;
const HAS_SPECULAR_CUBE = 64u;
const SELF_SHADOWS = 128u;

override LIGHT_0: u32;
override LIGHT_1: u32 = 0u;
override LIGHT_2: u32 = 0u;
override LIGHT_3: u32 = 0u;
override HAS_DIFFUSE_IMAGE: bool;
override HAS_SPECULAR: bool;
override HAS_PARALLAX: bool;
override IS_TWO_SIDED: bool;

struct Surface {
    transform: Transform,
    to_world: mat4x4f,
    // In object space.
    eye: vec4f,
    bump_matrix: TextureMatrix,
    diffuse_matrix: TextureMatrix,
    specular_matrix: TextureMatrix,
    parallax_matrix: TextureMatrix,
    tint: Tint,
    diffuse_color: vec4f,
    specular_color: vec4f,
    parallax: Parallax,
    @align(16) picture_height: f32,
}

// In object space.
struct Light {
    volume: LightVolume,
    eye_to_source: vec4f,
    // The light's colour as each of the two terms gets it.
    diffuse: vec4f,
    specular: vec4f,
}

struct Lights {
    each: array<Light, 4>,
}

@group(0) @binding(0) var<uniform> surface: Surface;
@group(0) @binding(1) var<uniform> lights: Lights;

@group(1) @binding(0) var bump: texture_2d<f32>;
@group(1) @binding(0) var bump_sampler: sampler;
@group(1) @binding(0) var diffuse: texture_2d<f32>;
@group(1) @binding(0) var diffuse_sampler: sampler;
@group(1) @binding(0) var specular: texture_2d<f32>;
@group(1) @binding(0) var specular_sampler: sampler;
@group(1) @binding(0) var light_cube: texture_cube<f32>;
@group(1) @binding(0) var light_cube_sampler: sampler;
@group(1) @binding(0) var diffuse_cube: texture_cube<f32>;
@group(1) @binding(0) var diffuse_cube_sampler: sampler;
@group(1) @binding(0) var specular_cube: texture_cube<f32>;
@group(1) @binding(0) var specular_cube_sampler: sampler;

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(0) var image_sampler: sampler;
@group(1) @binding(0) var falloff: texture_2d<f32>;
@group(1) @binding(0) var falloff_sampler: sampler;
@group(1) @binding(0) var image_1: texture_2d<f32>;
@group(1) @binding(0) var image_1_sampler: sampler;
@group(1) @binding(0) var falloff_1: texture_2d<f32>;
@group(1) @binding(0) var falloff_1_sampler: sampler;
@group(1) @binding(0) var image_2: texture_2d<f32>;
@group(1) @binding(0) var image_2_sampler: sampler;
@group(1) @binding(0) var falloff_2: texture_2d<f32>;
@group(1) @binding(0) var falloff_2_sampler: sampler;
@group(1) @binding(0) var image_3: texture_2d<f32>;
@group(1) @binding(0) var image_3_sampler: sampler;
@group(1) @binding(0) var falloff_3: texture_2d<f32>;
@group(1) @binding(0) var falloff_3_sampler: sampler;

struct Point {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) st: vec2f,
    @location(2) tangent: vec3f,
    @location(3) bitangent: vec3f,
    @location(4) normal: vec3f,
    // In tangent space.
    @location(5) to_eye: vec3f,
    @location(6) tint: vec3f,
}

@vertex
fn vertex_main(vertex: Vertex) -> Point {
    return Point(
        to_clip(surface.transform, vec4f(vertex.position, 1.0)),
        vertex.position,
        vertex.st,
        vertex.tangent,
        vertex.bitangent,
        vertex.normal,
        (surface.eye.xyz - vertex.position) * mat3x3f(vertex.tangent, vertex.bitangent, vertex.normal),
        tinted(surface.tint, vertex.color).rgb,
    );
}

// What all lights need to know of a pixel.
struct Pixel {
    position: vec3f,
    axes: mat3x3f,
    // In tangent space, from the point of the relief.
    to_eye: vec3f,
    view: vec3f,
    normal: vec3f,
    // How nearly edge-on it is seen.
    grazing: f32,
    diffuse: vec3f,
    specular: vec3f,
    specular_power: f32,
    relief: Relief,
    hit: Hit,
    dither: f32,
}

// The shift of a parallax stage does not change the level of detail.
fn read_shifted(
    map: texture_2d<f32>,
    map_sampler: sampler,
    matrix: TextureMatrix,
    st: vec2f,
    shift: vec2f,
) -> vec4f {
    let at = mapped(matrix, st);
    if HAS_PARALLAX {
        return textureSampleGrad(map, map_sampler, at + moved(matrix, shift), dpdx(at), dpdy(at));
    }
    return textureSample(map, map_sampler, at);
}

// From the surface to the point of the relief, in tangent space and object units.
fn displacement(point: Point, hit: Hit) -> vec3f {
    let across = dpdx(point.st);
    let down = dpdy(point.st);
    let by_s = dpdx(point.position) * down.y - dpdy(point.position) * across.y;
    let by_t = dpdy(point.position) * across.x - dpdx(point.position) * down.x;
    let area = across.x * down.y - across.y * down.x;
    let tile = vec2f(dot(by_s, point.tangent), dot(by_t, point.bitangent)) / area;
    return vec3f(tile * hit.shift, 0.5 * (abs(tile.x) + abs(tile.y)) * hit.height);
}

fn pixel_at(point: Point) -> Pixel {
    var pixel: Pixel;
    pixel.position = point.position;
    pixel.axes = mat3x3f(point.tangent, point.bitangent, point.normal);
    pixel.to_eye = point.to_eye;
    if HAS_PARALLAX {
        pixel.relief = relief_at(mapped(surface.parallax_matrix, point.st));
        pixel.hit = find_hit(surface.parallax, pixel.relief, point.to_eye);
        pixel.to_eye -= displacement(point, pixel.hit);
        pixel.dither = dither(vec2u(vec2f(point.clip.x, surface.picture_height - point.clip.y)));
    }

    let shift = pixel.hit.shift;
    pixel.normal = FLAT_NORMAL;
    if NORMAL_LAYOUT != FLAT {
        let texel = read_shifted(bump, bump_sampler, surface.bump_matrix, point.st, shift);
        pixel.normal = normal_of(texel);
    }
    pixel.diffuse = point.tint * surface.diffuse_color.rgb;
    if HAS_DIFFUSE_IMAGE {
        let texel = read_shifted(diffuse, diffuse_sampler, surface.diffuse_matrix, point.st, shift);
        pixel.diffuse *= texel.rgb;
    }
    if HAS_SPECULAR {
        let matrix = surface.specular_matrix;
        let texel = read_shifted(specular, specular_sampler, matrix, point.st, shift);
        pixel.specular = point.tint * surface.specular_color.rgb * texel.rgb;
        pixel.specular_power = 10.0 + 20.0 * texel.b;
    }

    pixel.view = normalize(pixel.to_eye);
    let sideways = 1.0 - saturate(dot(pixel.normal, pixel.view));
    pixel.grazing = (sideways * sideways) * (sideways * sideways);
    return pixel;
}

fn ordinary_light(traits: u32, light: Light, pixel: Pixel) -> vec3f {
    // This equals the interpolation of each vertex's own vector to the light.
    let to_light = pixel.to_eye + light.eye_to_source.xyz * pixel.axes;
    let direction = normalize(to_light);
    let facing = saturate(dot(pixel.normal, direction));

    // Light that skims the surface fades, whatever the bump image says.
    let elevation = max(direction.z, 0.0);
    let skims = !IS_TWO_SIDED && elevation < 0.25 && elevation < facing;
    let lit = select(facing, mix(elevation, facing, 4.0 * elevation), skims);
    let above_horizon = saturate(4.0 * direction.z);
    let rim = 1.8 * pixel.grazing * clamp(facing - 0.3, 0.0, 0.5);

    var color = light.diffuse.rgb * pixel.diffuse;
    if HAS_SPECULAR {
        let aligned = saturate(dot(pixel.normal, normalize(direction + pixel.view)));
        let gloss = 120.0 * (0.023 + 0.23 * pixel.grazing) * pow(aligned, pixel.specular_power);
        color += light.specular.rgb * pixel.specular * (gloss * above_horizon);
    }
    var strength = lit + rim * above_horizon;
    if (traits & SELF_SHADOWS) != 0u {
        strength *= unshaded(surface.parallax, pixel.relief, pixel.hit, to_light, pixel.dither);
    }
    return color * strength;
}

fn in_world(direction: vec3f) -> vec3f {
    return normalize((surface.to_world * vec4f(direction, 0.0)).xyz);
}

fn ambient_light(traits: u32, light: Light, pixel: Pixel) -> vec3f {
    let normal = in_world(pixel.axes * pixel.normal);
    var color = light.diffuse.rgb * pixel.diffuse;
    if (traits & HAS_DIFFUSE_CUBE) != 0u {
        color *= textureSample(diffuse_cube, diffuse_cube_sampler, normal).rgb;
    }
    var shine = light.specular.rgb * pixel.specular;
    if HAS_SPECULAR && (traits & HAS_SPECULAR_CUBE) != 0u {
        let to_eye = in_world(surface.eye.xyz - pixel.position);
        let direction = mirrored(to_eye, normal, saturate(dot(normal, to_eye)));
        shine *= textureSample(specular_cube, specular_cube_sampler, direction).rgb;
    }
    return max(color + shine, vec3f(0.0));
}

fn shine(
    traits: u32,
    light: Light,
    pixel: Pixel,
    projected: texture_2d<f32>,
    projected_sampler: sampler,
    fading: texture_2d<f32>,
    fading_sampler: sampler,
) -> vec3f {
    let at = in_light(light.volume, pixel.position);
    var color = vec3f(1.0);
    if (traits & CUBIC) != 0u {
        let nearness = saturate(1.0 - length(at.cubic));
        color *= nearness * nearness;
        if (traits & HAS_IMAGE) != 0u {
            color *= textureSample(light_cube, light_cube_sampler, at.cubic).rgb;
        }
    } else {
        if (traits & HAS_IMAGE) != 0u {
            color *= textureSample(projected, projected_sampler, at.image).rgb;
        }
        if (traits & HAS_FALLOFF) != 0u {
            color *= textureSample(fading, fading_sampler, at.falloff).rgb;
        }
        color = select(vec3f(0.0), color, at.is_inside);
    }
    if (traits & AMBIENT) != 0u {
        return color * ambient_light(traits, light, pixel);
    }
    return color * ordinary_light(traits, light, pixel);
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    let pixel = pixel_at(point);
    let each = &lights.each;
    var sum = shine(LIGHT_0, each[0], pixel, image, image_sampler, falloff, falloff_sampler);
    if LIGHT_1 != 0u {
        sum += shine(LIGHT_1, each[1], pixel, image_1, image_1_sampler, falloff_1, falloff_1_sampler);
    }
    if LIGHT_2 != 0u {
        sum += shine(LIGHT_2, each[2], pixel, image_2, image_2_sampler, falloff_2, falloff_2_sampler);
    }
    if LIGHT_3 != 0u {
        sum += shine(LIGHT_3, each[3], pixel, image_3, image_3_sampler, falloff_3, falloff_3_sampler);
    }
    // Adding no alpha leaves that of the depth pass.
    return vec4f(sum, 0.0);
}
