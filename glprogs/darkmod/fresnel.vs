#version 330
// Stands in for The Dark Mod's program of this name.
#pragma tdm_include "tdm_transform.glsl"

uniform vec4 u_localParam0; // x: the alpha of a surface that faces the eye
uniform vec4 u_viewOriginLocal;

in vec4 attr_Position;
in vec3 attr_Normal;

out float alpha;

void main() {
    gl_Position = tdm_transform(attr_Position);
    vec3 toEye = normalize(u_viewOriginLocal.xyz - attr_Position.xyz);
    float slant = 1.0 - dot(attr_Normal, toEye);
    float square = slant * slant;
    alpha = mix(square * square * slant, 1.0, u_localParam0.x);
}
