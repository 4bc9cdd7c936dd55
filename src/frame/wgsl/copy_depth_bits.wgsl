// Makes `_currentDepth` in a target of integers.

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4u {
    return bitcast<vec4u>(window_depth(position.xy));
}
