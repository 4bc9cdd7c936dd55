#version 330

// The vertex shader of gallery/ward. It runs once for each vertex.

// A file of the core game, which declares the matrices and tdm_transform.
#pragma tdm_include "tdm_transform.glsl"

// The game fills these by their names. There are also attr_Normal, attr_Tangent and attr_Color.
in vec4 attr_Position;
in vec2 attr_TexCoord;

// The fragment shader gets this under the same name, blended across each triangle.
out vec2 var_FromCenter;

void main() {
	var_FromCenter = 2.0 * attr_TexCoord - 1.0;
	gl_Position = tdm_transform(attr_Position);
}
