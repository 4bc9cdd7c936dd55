#version 330
#pragma tdm_define "VERTEX_SHADER"
#pragma tdm_include "tdm_transform.glsl"
#define TWICE(x) ((x) * 2)
#ifdef VERTEX_SHADER
#define VARYING out
in vec4 attr_Position;
#else
#define VARYING in
out vec4 color;
#endif
VARYING Data { mat2 m; flat int i; } data;
uniform sampler2D u_texture0;
uniform float gain = 1.5;
struct Band { vec3 tint; float edges[2]; };
const int COUNT = TWICE(1);
float read(sampler2D image, inout vec2 at);

void main() {
    Band band = Band(vec3(1), float[](0, .5));
    vec2 at = vec2(gain, 1e-2) * data.m;
    float sum = 0;
    for (int i = 0; i < COUNT && sum < 9; i++) sum += read(u_texture0, at) * band.edges[i];
    switch (data.i) { case 0: sum++; default: break; }
#if defined(VERTEX_SHADER)
    data.m = mat2(sum);
    gl_Position = tdm_transform(attr_Position);
#else
    do { sum /= 2; } while (sum > gl_FragCoord.y);
    color = sum > 0 ? vec4(band.tint, dFdy(sum)) : vec4(0);
#endif
}

float read(sampler2D image, inout vec2 at) { at.yx -= 1; return texture(image, at).r; }
