// All that a mesh gives a vertex shader.

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec3f,
    @location(3) bitangent: vec3f,
    @location(4) st: vec2f,
    @location(5) color: vec4f,
}
