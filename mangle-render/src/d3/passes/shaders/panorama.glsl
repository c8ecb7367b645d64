// Looks up the light of a `Panorama`.
#include "lights.glsl"

uniform sampler2D panorama;
uniform sampler2DArray panorama_blurs;

const float PI = 3.14159265;

vec2 panorama_uv(vec3 direction) {
    // `atan` is undefined at the poles.
    float level = length(direction.xz);
    float longitude = level > 1e-9 ? atan(direction.x, -direction.z) : 0.0;
    return vec2(0.5 + (longitude + environment.y) / (2.0 * PI), atan(level, direction.y) / PI);
}

// `width` is the angle that the sample covers. Derivatives would jump where u wraps.
vec3 sharp_panorama(vec2 uv, float width) {
    float texels = width * float(textureSize(panorama, 0).y) / PI;
    return textureLod(panorama, uv, log2(max(texels, 1.0))).rgb * environment.x;
}

vec3 blurred_panorama(vec2 uv, float layer) {
    // Each layer has an extra row beyond each pole.
    float rows = float(textureSize(panorama_blurs, 0).y);
    uv.y = (uv.y * (rows - 2.0) + 1.0) / rows;
    return textureLod(panorama_blurs, vec3(uv, layer), 0.0).rgb * environment.x;
}

vec3 panorama_radiance(vec3 direction, float roughness) {
    vec2 uv = panorama_uv(direction);
    float steps = roughness * float(BLUR_LAYERS), layer = min(floor(steps), float(BLUR_LAYERS - 1));
    vec3 smoother = layer < 1.0 ? sharp_panorama(uv, 2.0 * roughness * roughness) : blurred_panorama(uv, layer - 1.0);
    // A lobe's width grows with the square of the roughness.
    float blend = (steps * steps - layer * layer) / (2.0 * layer + 1.0);
    return mix(smoother, blurred_panorama(uv, layer), blend);
}
