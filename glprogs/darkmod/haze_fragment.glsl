// What the fragment shaders of the heat hazes share. Places count from 0 to 1 across the window.

uniform sampler2D u_texture0; // _currentRender
uniform sampler2D u_texture1; // a normal map
uniform vec4 u_localParam0;   // xy: how far the normal map has scrolled
uniform vec4 u_scaleWindowToUnit;

in vec2 st;
in vec2 reach;

out vec4 result;

vec2 here() {
    return gl_FragCoord.xy * u_scaleWindowToUnit.xy;
}

vec2 ripple() {
    return (2.0 * texture(u_texture1, st + u_localParam0.xy).rg - 1.0) * reach;
}

vec2 shifted(vec2 shift) {
    return clamp(here() + shift, 0.0, 1.0);
}

// The first of two places at which nothing stands in front of this surface, or else its own.
vec2 unhidden(sampler2D depth, vec2 first, vec2 second) {
    if (textureLod(depth, first, 0.0).r >= gl_FragCoord.z) {
        return first;
    }
    if (textureLod(depth, second, 0.0).r >= gl_FragCoord.z) {
        return second;
    }
    return here();
}

vec3 picture(vec2 place) {
    return textureLod(u_texture0, place, 0.0).rgb;
}

// The mean of a colour and of four more around a place.
vec3 blurred(vec3 color, vec2 place, float pixels) {
    vec2 across = vec2(pixels * u_scaleWindowToUnit.x, 0.0);
    vec2 up = vec2(0.0, pixels * u_scaleWindowToUnit.y);
    vec3 around = picture(place - across) + picture(place + across)
        + picture(place - up) + picture(place + up);
    return (color + around) / 5.0;
}
