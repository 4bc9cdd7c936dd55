#version 330
// Stands in for The Dark Mod's program of this name.
#pragma tdm_include "haze_fragment.glsl"

uniform sampler2D u_texture2; // a mask

void main() {
    vec2 shift = ripple() * texture(u_texture2, st).rg;
    result = vec4(picture(shifted(shift)), 1.0);
}
