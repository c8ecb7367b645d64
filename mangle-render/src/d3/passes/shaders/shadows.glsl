// How much of a light reaches a point.
#include "lights.glsl"

#if defined(SHADOWS) || defined(LAMP_SHADOWS)
uniform sampler2DArrayShadow shadow_maps;

// Shadows fade out over this last fraction of the shadow distance.
const float DISTANCE_FADE = 0.1;
// A bias of a few steps of a 24-bit depth.
const float DEPTH_ROUNDING = 4e-7;
// Limits the depth slope of a surface that is nearly edge-on to the light.
const float MIN_COSINE = 0.1;
const mat2 GOLDEN_ANGLE_ROTATION = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);

// Percentage-closer filtering over a spiral of taps. Each tap is compared with the depth of the
// surface's plane at that tap, so a wide blur needs no large bias. `tile` is as in `LampMap`.
float filtered_visibility(vec4 tile, float blur_radius, vec3 map_position, vec2 slope, int taps) {
    vec2 direction = vec2(blur_radius, 0.0);
    // Without `max`, SwiftShader draws black pixels where two cascades meet.
    float lit = 0.0, tap_weight = 1.0 / float(max(taps, 1));
    int tap = 0;
    do {
        vec2 offset = direction * sqrt((float(tap) + 0.5) * tap_weight);
        float depth = map_position.z + min(dot(offset, slope), 0.0);
        lit += texture(shadow_maps, vec4(tile.xy + (map_position.xy + offset) * tile.z, tile.w, depth));
        direction = GOLDEN_ANGLE_ROTATION * direction;
    } while (++tap < taps);
    return lit * tap_weight;
}

// Falls from 1 to 0 where shadows end, `shadow_distance` in front of the camera.
float shadow_strength(vec3 position, float shadow_distance) {
    float depth = dot(camera_plane, vec4(position, 1.0));
    return clamp((1.0 - depth / shadow_distance) / DISTANCE_FADE, 0.0, 1.0);
}

// How many texels a point is lifted off its surface, so that none of the four texels of a tap makes
// the surface shadow itself. `cosine` is of the angle between the normal and the light.
float lift(float cosine) {
    return 0.25 + 1.5 * sqrt(max(1.0 - cosine * cosine, 0.0));
}
#endif

#ifdef SHADOWS
float shadow_visibility(Directional light, vec3 position, vec3 normal) {
    // The share of the shadow that cascades have yet to supply. Each cascade that contains the
    // point takes part of it, nearest first, which blends neighbouring cascades at their edges.
    float remaining = shadow_strength(position, light.shadow_distance);
    float cosine = dot(normal, light.to_light.xyz);
    vec3 normal_offset = normal * lift(cosine);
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
        vec4 tile = vec4(0.0, 0.0, cascade.uv_scale, layer - 1);
        shade += weight * (1.0 - filtered_visibility(tile, cascade.blur_radius, map_position, slope, taps));
        remaining -= weight;
    } while (remaining > 0.0 && layer < light.cascades.y);
    return 1.0 - shade;
}
#else
float shadow_visibility(Directional light, vec3 position, vec3 normal) {
    return 1.0;
}
#endif

#ifdef LAMP_SHADOWS
float lamp_visibility(Point light, vec3 position, vec3 normal) {
    if (light.shadow_distance == 0.0) return 1.0;
    vec3 ray = position - light.position.xyz, size = abs(ray);
    int face = size.x >= max(size.y, size.z) ? int(ray.x < 0.0)
        : size.y >= size.z ? 2 + int(ray.y < 0.0) : 4 + int(ray.z < 0.0);
    LampMap map = lamp_maps[light.first_map + face * light.has_cube];
    vec3 point = vec4(position, 1.0) * map.world_to_view;
    float strength = shadow_strength(position, light.shadow_distance);
    if (map.taps == 0 || strength == 0.0 || -point.z <= map.depth_terms.y) return 1.0;

    normal *= mat3(map.world_to_view);
    float cosine = -dot(normal, normalize(point));
    // A texel's width for each metre of depth. The step towards the light keeps the walls of a
    // corner from shading each other.
    float texel = map.texel_size * 2.0 * map.spread;
    point = (point + normal * (lift(cosine) * texel * -point.z)) * (1.0 - texel);
    float inverse_depth = 1.0 / max(-point.z, 1e-9);
    // The clamp keeps the taps out of the neighbouring tiles.
    float edge = 0.5 - map.blur_radius - 0.5 * map.texel_size;
    vec2 uv = 0.5 + clamp(point.xy * (0.5 * inverse_depth / map.spread), -edge, edge);
    float depth = min(map.depth_terms.x - map.depth_terms.y * inverse_depth, 1.0) - DEPTH_ROUNDING;
    // A plane's stored depth is linear in u and v. Lamps often graze the wall that they hang on, so
    // the slope may be steeper than a sun's.
    float plane_distance = max(-dot(normal, point), 0.5 * MIN_COSINE * length(point));
    vec2 slope = normal.xy * (2.0 * map.spread * map.depth_terms.y / plane_distance);
    int taps = cosine > -0.5 ? map.taps : 1;
    return mix(1.0, filtered_visibility(map.tile, map.blur_radius, vec3(uv, depth), slope, taps), strength);
}
#endif
