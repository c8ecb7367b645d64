// Doubles a picture through a tent filter, and blends it over the next larger one.
uniform sampler2D source;
// The size of one of the source's texels.
uniform vec2 texel;
uniform float share;

in vec2 uv;
out vec4 pixel;

vec3 tap(float x, float y) {
    return textureLod(source, uv + vec2(x, y) * texel, 0.0).rgb;
}

void main() {
    vec3 sum = tap(-0.6, -0.6) + tap(0.6, -0.6) + tap(-0.6, 0.6) + tap(0.6, 0.6);
    pixel = vec4(0.25 * sum, 1.0) * share;
}
