// How much of a directional light reaches a point.
#include "lights.glsl"

#ifdef SHADOWS
uniform highp sampler2DArrayShadow shadow_maps;

// Over this last part of their distance, shadows fade away.
const float DISTANCE_FADE = 0.1;
// A few steps of a 24-bit depth.
const float DEPTH_ROUNDING = 4e-7;
// A surface is taken to be no steeper to the light than this.
const float LEAST_COSINE = 0.1;
const mat2 GOLDEN_TURN = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);

// Averages a spiral of taps. Each is compared with the depth that the surface's own plane has
// there, so a wide blur needs no wide bias.
float blurred(Cascade cascade, int layer, vec3 place, vec2 slope, int taps) {
    vec2 way = vec2(cascade.radius, 0.0);
    float lit = 0.0, each = 1.0 / float(taps);
    int tap = 0;
    do {
        vec2 offset = way * sqrt((float(tap) + 0.5) * each);
        float depth = place.z + min(dot(offset, slope), 0.0);
        lit += texture(shadow_maps, vec4((place.xy + offset) * cascade.share, layer, depth));
        way = GOLDEN_TURN * way;
    } while (++tap < taps);
    return lit * each;
}

float unshadowed(Directional light, vec3 position, vec3 normal) {
    float depth = dot(camera_plane, vec4(position, 1.0));
    float left = clamp((1.0 - depth / light.shadow_distance) / DISTANCE_FADE, 0.0, 1.0);
    float cosine = dot(normal, light.to_light.xyz);
    // Far enough out that the four texels of one tap all lie under the surface.
    vec3 lift = normal * (0.25 + 1.5 * sqrt(max(1.0 - cosine * cosine, 0.0)));
    float shade = 0.0;
    int layer = light.cascades.x;
    if (layer == light.cascades.y) return 1.0;
    do {
        Cascade cascade;
        vec3 place;
        float weight;
        do {
            cascade = cascades[layer++];
            place = vec4(position + lift * cascade.texel, 1.0) * cascade.to_map;
            vec3 inside = vec3(0.5 - abs(place.xy - 0.5) - cascade.radius, 1.0 - place.z);
            inside *= cascade.fade.xyz;
            weight = left * clamp(min(min(inside.x, inside.y), inside.z), 0.0, 1.0);
        } while (weight == 0.0 && layer < light.cascades.y);

        mat3 axes = mat3(cascade.to_map);
        vec2 tilt = normal * mat2x3(axes) / dot(axes[0], axes[0]);
        vec2 slope = tilt * length(axes[2]) / max(cosine, LEAST_COSINE);
        int taps = weight > 0.0 && cosine > -0.5 ? cascade.taps : 1;
        place.z -= DEPTH_ROUNDING;
        shade += weight * (1.0 - blurred(cascade, layer - 1, place, slope, taps));
        left -= weight;
    } while (left > 0.0 && layer < light.cascades.y);
    return 1.0 - shade;
}
#else
float unshadowed(Directional light, vec3 position, vec3 normal) {
    return 1.0;
}
#endif
