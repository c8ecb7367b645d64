// Converts linear light to sRGB, with exposure, bloom and tone mapping.
#include "view.glsl"
#include "srgb.glsl"

uniform sampler2D source;
uniform sampler2D bloom_map;
uniform float exposure;
uniform float bloom;
// Linear and premultiplied. It shows where nothing was drawn, and is not tone mapped.
uniform vec4 background;
// Whether the scene may have light where nothing covers the background. Coverage then isn't divided out.
uniform int adds_light;

in vec2 uv;
out vec4 pixel;

vec3 tone_mapped(vec3 light) {
#ifdef ACES
    // Stephen Hill's fit to the ACES rendering and output transforms, with its colour space matrices.
    const mat3 TO_ACES = mat3(0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 FROM_ACES = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    // The curve darkens the picture. This gain restores middle grey.
    const float GAIN = 1.462;
    vec3 x = TO_ACES * light * GAIN;
    light = FROM_ACES * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081));
#endif
    return clamp(light, 0.0, 1.0);
}

vec4 scene_at(ivec2 offset) {
    ivec2 size = textureSize(source, 0);
    return texelFetch(source, clamp(ivec2(uv * vec2(size)) + offset, ivec2(0), size - 1), 0);
}

// Divides out the pixel's coverage and applies exposure. Alpha gets the brightest channel.
vec4 exposed(vec4 scene) {
    vec3 light = sanitize(scene.rgb * (exposure / (adds_light != 0 ? 1.0 : max(scene.a, 1e-4))));
    return vec4(light, max(max(light.r, light.g), light.b));
}

// Multisampling averages before tone mapping, so a very bright object turns partly covered pixels
// white, and its edge is jagged. This estimates the coverage from the darkest and brightest
// neighbours, and mixes those two with roughly their tone-mapped weights.
vec3 smooth_bright_edge(vec4 center) {
    vec4 darkest = center, brightest = center;
    for (int side = 0; side < 4; side++) {
        vec4 scene = scene_at(ivec2(side & 1, 1 - (side & 1)) * ((side & 2) - 1));
        vec4 neighbor = scene.a > 0.0 ? exposed(scene) : center;
        darkest = neighbor.a < darkest.a ? neighbor : darkest;
        brightest = neighbor.a > brightest.a ? neighbor : brightest;
    }
    float contrast = brightest.a - darkest.a, fraction = (center.a - darkest.a) / max(contrast, 1e-6);
    vec2 weights = vec2(1.0 - fraction, fraction) / (1.0 + vec2(darkest.a, brightest.a));
    vec3 mixed = (darkest.rgb * weights.x + brightest.rgb * weights.y) / (weights.x + weights.y);
    return mix(center.rgb, mixed, clamp(contrast - 1.0, 0.0, 1.0));
}

void main() {
    vec4 scene = scene_at(ivec2(0));
    float coverage = clamp(scene.a, 0.0, 1.0);
#ifdef MULTISAMPLED
    vec3 light = smooth_bright_edge(exposed(scene));
#else
    vec3 light = exposed(scene).rgb;
#endif
    vec4 behind = background;
#ifdef BLOOM
    vec3 halo = sanitize(textureLod(bloom_map, uv, 0.0).rgb * bloom);
    light += adds_light != 0 ? halo * coverage : halo;
    halo = tone_mapped(halo);
    behind += (1.0 - behind) * vec4(halo, max(max(halo.r, halo.g), halo.b));
#endif
    light = tone_mapped(light) * (adds_light != 0 ? 1.0 : coverage);
    pixel = min(behind * (1.0 - coverage) + vec4(light, coverage), 1.0);
    pixel.a = max(pixel.a, max(max(pixel.r, pixel.g), pixel.b));
    pixel.rgb = to_srgb(pixel.rgb / max(pixel.a, 1e-6)) * pixel.a;
}
