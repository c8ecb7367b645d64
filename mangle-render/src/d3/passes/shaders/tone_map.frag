// From light to the screen's sRGB: exposure, bloom and tone mapping.
#include "view.glsl"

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

vec4 scene_at(ivec2 offset) {
    ivec2 size = textureSize(source, 0);
    return texelFetch(source, clamp(ivec2(uv * vec2(size)) + offset, ivec2(0), size - 1), 0);
}

// The light of the part of a pixel that is covered, and its greatest part.
vec4 exposed(vec4 scene) {
    vec3 light = storable(scene.rgb * (exposure / max(scene.a, 1e-4)));
    return vec4(light, max(max(light.r, light.g), light.b));
}

// Samples were averaged as light, so a quarter of a very bright thing makes a whole pixel white, and
// its edge jagged. This works out the share from the neighbours, and mixes them as they will look.
vec3 softened(vec4 here) {
    vec4 darkest = here, brightest = here;
    for (int side = 0; side < 4; side++) {
        vec4 scene = scene_at(ivec2(side & 1, 1 - (side & 1)) * ((side & 2) - 1));
        vec4 there = scene.a > 0.0 ? exposed(scene) : here;
        darkest = there.a < darkest.a ? there : darkest;
        brightest = there.a > brightest.a ? there : brightest;
    }
    float contrast = brightest.a - darkest.a, share = (here.a - darkest.a) / max(contrast, 1e-6);
    vec2 weights = vec2(1.0 - share, share) / (1.0 + vec2(darkest.a, brightest.a));
    vec3 mixed = (darkest.rgb * weights.x + brightest.rgb * weights.y) / (weights.x + weights.y);
    return mix(here.rgb, mixed, clamp(contrast - 1.0, 0.0, 1.0));
}

void main() {
    vec4 scene = scene_at(ivec2(0));
    float cover = clamp(scene.a, 0.0, 1.0);
#ifdef MULTISAMPLED
    vec3 light = softened(exposed(scene));
#else
    vec3 light = exposed(scene).rgb;
#endif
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
