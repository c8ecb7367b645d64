// Draws the sky, and the fog in front of it, behind the opaque meshes.
#include "view.glsl"
#include "fog.glsl"

in vec2 uv;
out vec4 pixel;

void main() {
    vec3 direction = normalize((clip_to_sky * vec4(2.0 * uv - 1.0, 1.0, 0.0)).xyz);
#if defined(PANORAMA)
    pixel = vec4(sanitize(sharp_panorama(panorama_uv(direction), length(dFdy(direction)))), 1.0);
#elif defined(SKY)
    pixel = vec4(sanitize(gradient_radiance(direction, 0.0)), 1.0);
#else
    pixel = vec4(0.0);
#endif
#ifdef FOG
    pixel = fogged_sky(pixel, fog_entry(direction).y, direction);
#endif
}
