// Upsamples a bloom level with a tent filter, to be blended over the next larger level.
uniform sampler2D source;
uniform vec2 texel_size;
uniform float weight;

in vec2 uv;
out vec4 pixel;

vec3 tap(float x, float y) {
    return textureLod(source, uv + vec2(x, y) * texel_size, 0.0).rgb;
}

void main() {
    vec3 sum = tap(-0.6, -0.6) + tap(0.6, -0.6) + tap(-0.6, 0.6) + tap(0.6, 0.6);
    pixel = vec4(0.25 * sum, 1.0) * weight;
}
