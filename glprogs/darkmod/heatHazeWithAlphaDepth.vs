#version 330
// Stands in for The Dark Mod's program of this name.
#pragma tdm_include "haze_vertex.glsl"
