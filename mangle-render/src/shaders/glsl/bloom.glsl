uniform float threshold;
uniform float strength;
uniform float radius;

const int TAPS = 24;
const float GOLDEN_ANGLE = 2.39996;

vec4 shade(Pixel pixel) {
    float reach = radius * pixel.size.y, total = 0.0;
    vec3 glow = vec3(0.0);
    // A spiral of taps, each as wide as the gaps between its neighbours.
    for (int tap = 0; tap < TAPS; tap++) {
        float away = (float(tap) + 0.5) / float(TAPS), angle = float(tap) * GOLDEN_ANGLE;
        vec2 offset = vec2(cos(angle), sin(angle)) * away * reach / pixel.size;
        vec4 color = blurred_at(pixel.uv + offset, reach * (0.1 + 0.4 * away));
        float brightness = max(color.r, max(color.g, color.b)) * color.a;
        // A wide tap dilutes a small light, so the threshold is soft.
        float weight = 1.0 - away * away;
        glow += weight * color.rgb * color.a * smoothstep(0.5 * threshold - 0.01, 0.5 + 0.5 * threshold, brightness);
        total += weight;
    }
    return vec4(pixel.color.rgb + strength * glow / total, pixel.color.a);
}
