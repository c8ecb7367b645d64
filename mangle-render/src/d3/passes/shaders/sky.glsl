// The sky's gradient or the panorama, as a background and as a source of light.
#include "lights.glsl"
#include "panorama.glsl"

#if defined(SKY) || defined(PANORAMA)
#define HAS_SKY
#endif

vec3 mix_sky(float zenith_weight, float ground_weight) {
    return horizon.rgb + (zenith - horizon).rgb * zenith_weight + (ground - horizon).rgb * ground_weight;
}

// The gradient's light that a matt white surface reflects. Each weight is a parabola through the gradient's
// integrals for surfaces that face up, sideways and down.
vec3 gradient_diffuse(vec3 normal) {
    float y = normal.y;
    return mix_sky(0.3465 + y * (0.45 + y * 0.1035), 0.462 + y * (y * 0.0355 - 0.4975));
}

// The gradient's colour in a direction, blurred as if reflected by a surface of this roughness.
vec3 gradient_radiance(vec3 direction, float roughness) {
    float blur = roughness * roughness, y = direction.y;
    float below = 1.0 - smoothstep(-0.12 - 1.5 * blur, 1.5 * blur, y);
    float low = 1.0 - min(0.5 * (y + sqrt(y * y + 0.5 * blur * blur)), 1.0);
    vec3 sharp = mix_sky((1.0 - low * low * low) * (1.0 - below), below);
    return mix(sharp, gradient_diffuse(direction), blur);
}

vec3 sky_diffuse(vec3 normal) {
#ifdef PANORAMA
    return blurred_panorama(panorama_uv(normal), float(BLUR_LAYERS - 1));
#else
    return gradient_diffuse(normal);
#endif
}

vec3 sky_radiance(vec3 direction, float roughness) {
#ifdef PANORAMA
    return panorama_radiance(direction, roughness);
#else
    return gradient_radiance(direction, roughness);
#endif
}
