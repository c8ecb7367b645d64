// How much of a directional light reaches a point.
#include "lights.glsl"

#ifdef SHADOWS
uniform sampler2DArrayShadow shadow_maps;

// Shadows fade out over this last fraction of the shadow distance.
const float DISTANCE_FADE = 0.1;
// A bias of a few steps of a 24-bit depth.
const float DEPTH_ROUNDING = 4e-7;
// Limits the depth slope of a surface that is nearly edge-on to the light.
const float MIN_COSINE = 0.1;
const mat2 GOLDEN_ANGLE_ROTATION = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);

// Percentage-closer filtering over a spiral of taps. Each tap is compared with the depth of the
// surface's plane at that tap, so a wide blur needs no large bias.
float filtered_visibility(Cascade cascade, int layer, vec3 map_position, vec2 slope, int taps) {
    vec2 direction = vec2(cascade.blur_radius, 0.0);
    // Without `max`, SwiftShader draws black pixels where two cascades meet.
    float lit = 0.0, tap_weight = 1.0 / float(max(taps, 1));
    int tap = 0;
    do {
        vec2 offset = direction * sqrt((float(tap) + 0.5) * tap_weight);
        float depth = map_position.z + min(dot(offset, slope), 0.0);
        lit += texture(shadow_maps, vec4((map_position.xy + offset) * cascade.uv_scale, layer, depth));
        direction = GOLDEN_ANGLE_ROTATION * direction;
    } while (++tap < taps);
    return lit * tap_weight;
}

float shadow_visibility(Directional light, vec3 position, vec3 normal) {
    float depth = dot(camera_plane, vec4(position, 1.0));
    // The share of the shadow that cascades have yet to supply. Each cascade that contains the
    // point takes part of it, nearest first, which blends neighbouring cascades at their edges.
    float remaining = clamp((1.0 - depth / light.shadow_distance) / DISTANCE_FADE, 0.0, 1.0);
    float cosine = dot(normal, light.to_light.xyz);
    // Lifts the point off its surface, in texels, so that none of the four texels of a tap makes
    // the surface shadow itself.
    vec3 normal_offset = normal * (0.25 + 1.5 * sqrt(max(1.0 - cosine * cosine, 0.0)));
    float shade = 0.0;
    int layer = light.cascades.x;
    if (layer == light.cascades.y) return 1.0;
    do {
        Cascade cascade;
        vec3 map_position;
        float weight;
        do {
            cascade = cascades[layer++];
            map_position = vec4(position + normal_offset * cascade.texel_size, 1.0) * cascade.world_to_map;
            vec3 inside = vec3(0.5 - abs(map_position.xy - 0.5) - cascade.blur_radius, 1.0 - map_position.z);
            inside *= cascade.fade.xyz;
            weight = remaining * clamp(min(min(inside.x, inside.y), inside.z), 0.0, 1.0);
        } while (weight == 0.0 && layer < light.cascades.y);

        mat3 axes = mat3(cascade.world_to_map);
        // `slope` is the change in the surface's shadow depth per unit of u and v.
        vec2 tilt = normal * mat2x3(axes) / dot(axes[0], axes[0]);
        vec2 slope = tilt * length(axes[2]) / max(cosine, MIN_COSINE);
        int taps = weight > 0.0 && cosine > -0.5 ? cascade.taps : 1;
        map_position.z -= DEPTH_ROUNDING;
        shade += weight * (1.0 - filtered_visibility(cascade, layer - 1, map_position, slope, taps));
        remaining -= weight;
    } while (remaining > 0.0 && layer < light.cascades.y);
    return 1.0 - shade;
}
#else
float shadow_visibility(Directional light, vec3 position, vec3 normal) {
    return 1.0;
}
#endif
