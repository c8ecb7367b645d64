// The sky's gradient, as it is seen and as it lights things.
#include "lights.glsl"

vec3 sky_of(float zenith_share, float ground_share) {
    return horizon.rgb + (zenith - horizon).rgb * zenith_share + (ground - horizon).rgb * ground_share;
}

// What a matt white face gets from it. Each share is a parabola through the gradient's integral for
// a face turned up, sideways and down.
vec3 sky_diffuse(vec3 normal) {
    float y = normal.y;
    return sky_of(0.3465 + y * (0.45 + y * 0.1035), 0.462 + y * (y * 0.0355 - 0.4975));
}

// What shows in a direction, blurred as in a mirror of this roughness.
vec3 sky_seen(vec3 direction, float roughness) {
    float blur = roughness * roughness, y = direction.y;
    float below = 1.0 - smoothstep(-0.12 - 1.5 * blur, 1.5 * blur, y);
    float low = 1.0 - min(0.5 * (y + sqrt(y * y + 0.5 * blur * blur)), 1.0);
    vec3 sharp = sky_of((1.0 - low * low * low) * (1.0 - below), below);
    return mix(sharp, sky_diffuse(direction), blur);
}
