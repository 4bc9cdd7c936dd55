// Stands in for the file of this name in The Dark Mod.
#pragma tdm_include "tdm_utils.glsl"

uniform mat4 u_modelViewMatrix;
uniform mat4 u_projectionMatrix;

// From object space to clip space.
vec4 tdm_transform(vec4 position) {
    return objectPosToClip(position, u_modelViewMatrix, u_projectionMatrix);
}
