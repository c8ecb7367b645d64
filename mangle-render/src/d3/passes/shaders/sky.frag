// Draws the sky behind the opaque meshes.
#include "view.glsl"
#include "sky.glsl"

in vec2 uv;
out vec4 pixel;

void main() {
    vec3 direction = (clip_to_sky * vec4(2.0 * uv - 1.0, 1.0, 0.0)).xyz;
    pixel = vec4(sanitize(sky_radiance(normalize(direction), 0.0)), 1.0);
}
