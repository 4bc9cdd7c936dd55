#version 330
// Stands in for The Dark Mod's program of this name.
#pragma tdm_include "haze_fragment.glsl"

uniform sampler2D u_texture2; // a mask

const float BLUR_PIXELS = 3.0;

void main() {
    vec2 shift = ripple() * texture(u_texture2, st).rg;
    vec2 place = shifted(shift);
    result = vec4(blurred(picture(place), place, BLUR_PIXELS), 1.0);
}
