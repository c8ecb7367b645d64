// From light to the screen's sRGB: exposure, bloom and tone mapping.
#include "eye.glsl"

uniform sampler2D source;
uniform sampler2D bloom_map;
uniform float exposure;
uniform float bloom;
// Linear and premultiplied. It shows where nothing was drawn, and is not tone mapped.
uniform vec4 background;

in vec2 uv;
out vec4 pixel;

vec3 tone_mapped(vec3 light) {
#ifdef ACES
    // Hill's fit to the reference rendering and output transforms, between the two colour spaces.
    const mat3 INTO = mat3(0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 BACK = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    // The curve darkens, and this brings middle grey back to where it was.
    const float GAIN = 1.462;
    vec3 x = INTO * light * GAIN;
    light = BACK * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081));
#endif
    return clamp(light, 0.0, 1.0);
}

vec3 to_srgb(vec3 light) {
    vec3 curved = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
    return mix(curved, 12.92 * light, lessThan(light, vec3(0.0031308)));
}

void main() {
    vec4 scene = texelFetch(source, ivec2(uv * vec2(textureSize(source, 0))), 0);
    float cover = clamp(scene.a, 0.0, 1.0);
    vec3 light = storable(scene.rgb * (exposure / max(cover, 1e-4)));
    vec4 behind = background;
#ifdef BLOOM
    vec3 halo = storable(textureLod(bloom_map, uv, 0.0).rgb * bloom);
    light += halo;
    halo = tone_mapped(halo);
    behind += (1.0 - behind) * vec4(halo, max(max(halo.r, halo.g), halo.b));
#endif
    pixel = mix(behind, vec4(tone_mapped(light), 1.0), cover);
    pixel.rgb = to_srgb(pixel.rgb / max(pixel.a, 1e-6)) * pixel.a;
}
