// A light's images in its stage's colour, to be blended as that stage says.

struct Object {
    transform: Transform,
    projection: Projection,
    color: vec4f,
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    let images = projected(object.projection, point.position, image, image_sampler, falloff, falloff_sampler);
    return decoded_with_alpha(images * object.color);
}
