#version 330
// Stands in for The Dark Mod's program of this name.
#pragma tdm_include "haze_fragment.glsl"

void main() {
    result = vec4(picture(shifted(ripple())), 1.0);
}
