#version 330
// Stands in for The Dark Mod's program of this name.

uniform sampler2D u_texture0;
uniform vec4 u_scaleWindowToUnit;

in float alpha;

out vec4 result;

void main() {
    result = vec4(texture(u_texture0, gl_FragCoord.xy * u_scaleWindowToUnit.xy).rgb, alpha);
}
