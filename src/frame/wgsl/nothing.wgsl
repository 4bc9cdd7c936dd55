// For a draw that is made only for its effect on the stencil buffer.

@fragment
fn fragment_main() -> @location(0) vec4f {
    return vec4f();
}
