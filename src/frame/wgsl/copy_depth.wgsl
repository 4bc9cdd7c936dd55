// Makes `_currentDepth`.

@fragment
fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return window_depth(position.xy);
}
