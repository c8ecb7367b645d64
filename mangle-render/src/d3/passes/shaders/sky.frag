// Draws the sky behind the opaque meshes.
#include "view.glsl"
#include "sky.glsl"

in vec2 uv;
out vec4 pixel;

void main() {
    vec3 direction = normalize((clip_to_sky * vec4(2.0 * uv - 1.0, 1.0, 0.0)).xyz);
#ifdef PANORAMA
    vec3 light = sharp_panorama(panorama_uv(direction), length(dFdy(direction)));
#else
    vec3 light = gradient_radiance(direction, 0.0);
#endif
    pixel = vec4(sanitize(light), 1.0);
}
