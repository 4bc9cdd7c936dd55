// A light's images in its stage's colour, to be blended as that stage says.

struct Object {
    transform: Transform,
    volume: LightVolume,
    color: vec4f,
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    let at = in_light(object.volume, point.position);
    let light = textureSample(image, image_sampler, at.image)
        * textureSample(falloff, falloff_sampler, at.falloff);
    return select(vec4f(0.0), light * object.color, at.is_inside);
}
