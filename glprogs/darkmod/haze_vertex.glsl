// The vertex shader of every heat haze.
#pragma tdm_include "tdm_transform.glsl"

uniform vec4 u_localParam1; // xy: how far the picture is shifted

in vec4 attr_Position;
in vec2 attr_TexCoord;

out vec2 st;
out vec2 reach;

// The shift shrinks with distance, and stops growing this close to the eye.
const float LARGEST_SCALE = 0.02;

void main() {
    gl_Position = tdm_transform(attr_Position);
    st = attr_TexCoord;
    float scale = u_projectionMatrix[0][0] / max(gl_Position.w, 1.0);
    reach = u_localParam1.xy * min(scale, LARGEST_SCALE);
}
