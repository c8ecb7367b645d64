// Downsamples to half size with a blur. With THRESHOLD, keeps only the light that is brighter than white.
#include "view.glsl"

uniform sampler2D source;
uniform vec2 texel_size;
uniform float exposure;

in vec2 uv;
out vec4 pixel;

// Returns a weighted sample, with the weight in alpha.
vec4 tap(float x, float y) {
    vec3 light = textureLod(source, uv + vec2(x, y) * texel_size, 0.0).rgb;
#ifdef THRESHOLD
    light = sanitize(light * exposure);
    float peak = max(max(light.r, light.g), max(light.b, 1e-6));
    float excess = max(peak - 1.0, 0.0);
    // The threshold has a soft knee. Very bright pixels get less weight, or they would flicker.
    excess *= excess / (excess + 0.5);
    return vec4(light * (excess / peak), 1.0) / (1.0 + excess / 16.0);
#else
    return vec4(light, 1.0);
#endif
}

void main() {
    vec4 sum = 2.0 * tap(0.0, 0.0) + tap(-1.0, -1.0) + tap(1.0, -1.0) + tap(-1.0, 1.0) + tap(1.0, 1.0);
    pixel = vec4(sum.rgb / sum.a, 1.0);
}
