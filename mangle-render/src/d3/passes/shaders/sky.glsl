// The sky's gradient, as a background and as a source of light.
#include "lights.glsl"

vec3 mix_sky(float zenith_weight, float ground_weight) {
    return horizon.rgb + (zenith - horizon).rgb * zenith_weight + (ground - horizon).rgb * ground_weight;
}

// The sky light that a matt white surface reflects. Each weight is a parabola through the gradient's
// integrals for surfaces that face up, sideways and down.
vec3 sky_diffuse(vec3 normal) {
    float y = normal.y;
    return mix_sky(0.3465 + y * (0.45 + y * 0.1035), 0.462 + y * (y * 0.0355 - 0.4975));
}

// The sky's colour in a direction, blurred as if reflected by a surface of this roughness.
vec3 sky_radiance(vec3 direction, float roughness) {
    float blur = roughness * roughness, y = direction.y;
    float below = 1.0 - smoothstep(-0.12 - 1.5 * blur, 1.5 * blur, y);
    float low = 1.0 - min(0.5 * (y + sqrt(y * y + 0.5 * blur * blur)), 1.0);
    vec3 sharp = mix_sky((1.0 - low * low * low) * (1.0 - below), below);
    return mix(sharp, sky_diffuse(direction), blur);
}
