
// Follows `quad.frag`, and finds the light that falls on a quad.
#if LIT
// Both hold half of the light: see `light.frag`.
uniform sampler2D mangle_light_map;
uniform sampler2D mangle_light_directions;
uniform vec4 mangle_ambient;
#if FEATURES & STATE
flat in uint mangle_flags;
flat in mat2 mangle_axes;
#endif

vec3 mangle_light() {
    vec3 light = 2.0 * texelFetch(mangle_light_map, ivec2(gl_FragCoord.xy), 0).rgb;
#if FEATURES & STATE
    if ((mangle_flags & 3u) != 0u) return vec3(1.0);
    if ((mangle_flags & 4u) != 0u) {
        vec3 place = vec3(uvec3(mangle_flags) >> uvec3(3, 15, 27) & 0xfffu) - vec3(2048.0, 2048.0, 0.0);
        vec2 texel = mangle_wrapped((int(style.y + 0.5) & NEAREST) != 0 ? floor(local) + 0.5 : local);
        place.xy = (place.xy + clamp(texel, bounds.xy, bounds.zw)) * texel_size;
        vec4 stored = textureLod(atlas, place, 0.0);
        vec3 normal = normalize(2.0 * stored.rgb - stored.a + vec3(0.0, 0.0, 1e-4));
        vec3 weights = texelFetch(mangle_light_directions, ivec2(gl_FragCoord.xy), 0).rgb;
        vec2 towards = mat3x2(2.0, 0.0, -1.0, 1.732, -1.0, -1.732) * weights / max(dot(weights, vec3(1.0)), 1e-6);
        // A flat surface gets as much light as a sprite that has no normal map.
        light *= max(normal.z + 1.5 * dot(mangle_axes * normal.xy, towards), 0.0);
    }
#endif
    return mangle_ambient.rgb + light;
}
#endif
