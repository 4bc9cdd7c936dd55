#version 330
// Stands in for The Dark Mod's program of this name.
#pragma tdm_include "haze_fragment.glsl"

uniform sampler2D u_texture2; // _currentDepth
uniform vec4 u_localParam2;   // x: how murky the water is

// The sky counts as no deeper than this.
const float DEEPEST = 0.9994;

float range(float depth) {
    return 1.0 / (2.0 - 2.0 * depth);
}

void main() {
    vec2 first = shifted(ripple());
    vec2 place = unhidden(u_texture2, first, 2.0 * here() - first);
    float behind = min(textureLod(u_texture2, place, 0.0).r, DEEPEST);
    float murk = u_localParam2.x * (range(behind) - range(gl_FragCoord.z));
    result = vec4(picture(place), clamp(murk, 0.0, 1.0));
}
