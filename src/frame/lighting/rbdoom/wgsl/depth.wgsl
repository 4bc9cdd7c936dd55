// The depth pass and the shadow maps, with holes and a mirror's clipping plane.

@vertex
fn vertex_main(@location(0) position: vec3f, @location(4) st: vec2f) -> Point {
    return point_at(position, stored_st(st));
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    if HAS_HOLES {
        let texel = textureSample(image, image_sampler, point.st);
        if texel.a * object.stage_alpha < object.threshold {
            discard;
        }
    }
    if is_clipped(point) {
        discard;
    }
    return vec4f(0.0, 0.0, 0.0, 1.0);
}
