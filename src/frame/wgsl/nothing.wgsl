// For a draw that is made only for its effect on the stencil buffer.

@fragment
fn fragment_main() {}
