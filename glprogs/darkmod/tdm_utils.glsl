// Stands in for the file of this name in The Dark Mod.

vec4 objectPosToClip(vec4 position, mat4 modelView, mat4 projection) {
    return projection * (modelView * position);
}

// The model matrix may only turn and move.
vec3 worldPosToObject(vec3 position, mat4 model) {
    return (position - model[3].xyz) * mat3(model);
}

// The distance along the view axis of what has this value in `_currentDepth`.
float depthToZ(mat4 projection, float depth) {
    return 6.0 / max(1.999 - 2.0 * depth, 0.00001);
}
