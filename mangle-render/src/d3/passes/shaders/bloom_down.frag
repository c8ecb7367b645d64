// Halves a picture, blurring it. With FIRST it keeps only the light that is too bright to show.
#include "view.glsl"

uniform sampler2D source;
// The size of one of the source's texels.
uniform vec2 texel;
uniform float exposure;

in vec2 uv;
out vec4 pixel;

// Weighted, with the weight in its alpha.
vec4 tap(float x, float y) {
    vec3 light = textureLod(source, uv + vec2(x, y) * texel, 0.0).rgb;
#ifdef FIRST
    light = storable(light * exposure);
    float peak = max(max(light.r, light.g), max(light.b, 1e-6));
    float excess = max(peak - 1.0, 0.0);
    // It sets in gently, and one very bright pixel counts for little, or it would flash.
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
