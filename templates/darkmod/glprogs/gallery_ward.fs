#version 330

// The fragment shader of gallery/ward. It runs once for each pixel.

uniform sampler2D u_texture0;	// the stage's fragmentMap 0
uniform vec4 u_localParam0;		// its vertexParm 0, which both shaders can read
uniform vec4 u_localParam1;		// its vertexParm 1

in vec2 var_FromCenter;
out vec4 FragColor;

vec2 turned(vec2 point, float angle) {
	return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * point;
}

void main() {
	float seconds = u_localParam0.x;
	float radius = length(var_FromCenter);

	// Two layers of cloud, wound more tightly towards the middle, turn at different speeds.
	float winding = u_localParam0.y * (1.0 - radius);
	float slow = texture(u_texture0, 0.3 * turned(var_FromCenter, winding + 0.4 * seconds)).r;
	float fast = texture(u_texture0, 0.5 * turned(var_FromCenter, winding + 0.9 * seconds) + 0.5).r;
	float mist = 2.5 * slow * fast * (1.0 - smoothstep(0.6, 0.85, radius));

	// A ring that the mist tugs at.
	float fromRing = abs(radius - 0.78 - 0.08 * (slow - 0.5));
	float ring = 0.04 / (fromRing + 0.012) * (1.0 - smoothstep(0.0, 0.17, fromRing));

	// Nothing is clamped until the picture is finished, so the ring can be brighter than 1.
	FragColor = vec4(u_localParam1.rgb * (mist + ring), 1.0);
}
