#version 330
// Stands in for The Dark Mod's program of this name.
#pragma tdm_include "haze_fragment.glsl"

uniform sampler2D u_texture2; // _currentDepth

void main() {
    vec2 shift = ripple();
    result = vec4(picture(unhidden(u_texture2, shifted(shift), shifted(-shift))), 1.0);
}
