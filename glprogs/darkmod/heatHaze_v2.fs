#version 330
// Stands in for The Dark Mod's program of this name.
#pragma tdm_include "haze_fragment.glsl"

uniform sampler2D u_texture2; // a mask
uniform sampler2D u_texture3; // _currentDepth
uniform vec4 u_localParam2;   // x: the radius of the blur, in pixels

void main() {
    vec2 shift = ripple() * texture(u_texture2, st).rg;
    vec3 color = picture(unhidden(u_texture3, shifted(shift), shifted(-shift)));
    if (u_localParam2.x > 0.0) {
        color = blurred(color, shifted(shift), u_localParam2.x);
    }
    result = vec4(color, 1.0);
}
