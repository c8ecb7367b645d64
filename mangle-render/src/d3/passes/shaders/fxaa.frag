// Blurs a finished picture along its edges, in the manner of FXAA. Used if the driver can't multisample.
uniform sampler2D source;
uniform vec2 texel_size;

in vec2 uv;
out vec4 pixel;

// How many pixels along an edge the blur may reach.
const float REACH = 4.0;

vec4 tap(vec2 offset) {
    return textureLod(source, uv + offset * texel_size, 0.0);
}

float luma(vec4 color) {
    return dot(color, vec4(0.299, 0.587, 0.114, 0.25));
}

void main() {
    vec4 center = tap(vec2(0.0));
    vec4 corners = vec4(
        luma(tap(vec2(-0.5, -0.5))), luma(tap(vec2(0.5, -0.5))),
        luma(tap(vec2(-0.5, 0.5))), luma(tap(vec2(0.5, 0.5))));
    float darkest = min(luma(center), min(min(corners.x, corners.y), min(corners.z, corners.w)));
    float lightest = max(luma(center), max(max(corners.x, corners.y), max(corners.z, corners.w)));

    vec2 along = vec2(dot(corners, vec4(1.0, 1.0, -1.0, -1.0)), dot(corners, vec4(-1.0, 1.0, -1.0, 1.0)));
    along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.125 * lightest + 0.008), -2.0 * REACH, 2.0 * REACH);
    vec4 narrow = 0.5 * (tap(along / -6.0) + tap(along / 6.0));
    vec4 wide = 0.5 * narrow + 0.25 * (tap(along * -0.5) + tap(along * 0.5));
    // The wide blur may have run off the edge, onto another object.
    vec4 blurred = luma(wide) < darkest || luma(wide) > lightest ? narrow : wide;
    pixel = lightest - darkest < max(0.04, 0.1 * lightest) ? center : blurred;
}
