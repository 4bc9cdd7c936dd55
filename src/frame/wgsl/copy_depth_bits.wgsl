// Makes `_currentDepth` in a target of integers.

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4u {
    return vec4u(bitcast<u32>(window_depth(position.xy)));
}
