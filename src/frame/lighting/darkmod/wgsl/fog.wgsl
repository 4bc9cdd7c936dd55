// Fog, by the distance along the view and by how deep under the top of its volume the ray runs.

// The share of the picture that still shows at the fog's distance.
const LEFT_AT_DISTANCE = 0.009737;
// The fog reaches its full density this far below its top.
const RAMP = 125.0;
// With either end of a ray this far below the top, the ray counts as wholly in the fog.
const DEEP = 468.0;

struct Object {
    transform: Transform,
    // Planes in object space. The first is 1 at the fog's distance.
    distance: vec4f,
    above_top: vec4f,
    color: vec4f,
    eye_above_top: f32,
}

@group(0) @binding(0) var<uniform> object: Object;

struct Point {
    @builtin(position) @invariant clip: vec4f,
    @location(0) distance: f32,
    @location(1) above_top: f32,
}

@vertex
fn vertex_main(@location(0) position: vec3f) -> Point {
    let p = vec4f(position, 1.0);
    return Point(to_clip(object.transform, p), dot(object.distance, p), dot(object.above_top, p));
}

// The mean density along a ray between two heights.
fn density(lower: f32, higher: f32) -> f32 {
    if lower > 0.0 {
        return 0.0;
    }
    if higher < -RAMP {
        return 1.0;
    }
    let ramp_top = min(higher, 0.0);
    let ramp_bottom = max(lower, -RAMP);
    let clear_in_ramp = (ramp_top - ramp_bottom) * (1.0 + (ramp_top + ramp_bottom) / (2.0 * RAMP));
    let mean = 1.0 - (max(higher, 0.0) + clear_in_ramp) / max(higher - lower, 0.001);
    return mix(mean, 1.0, saturate(-lower / DEEP));
}

@fragment
fn fragment_main(point: Point) -> @location(0) vec4f {
    // Over the last tenth of the distance, what is left of the picture fades away too.
    let left = pow(LEFT_AT_DISTANCE, point.distance) * (1.0 - 10.0 * saturate(point.distance - 0.9));
    let lower = min(point.above_top, object.eye_above_top);
    let higher = max(point.above_top, object.eye_above_top);
    return vec4f(object.color.rgb, object.color.a * (1.0 - left) * density(lower, higher));
}
