// Calls a game's shader from a mesh's fragment shader. `shaders/glsl/mesh.frag` is the other half.
#ifdef MANGLE_SHADED
#include "srgb.glsl"

void mangle_surface(
    inout vec4 color, inout vec4 glow, inout vec2 factors, inout vec3 normal,
    vec2 uv, vec3 point, vec3 to_camera);

// A game's colours are sRGB, as those of its parameters are.
vec4 mangle_color_at(vec2 uv) {
    vec4 color = base_color_at(vec4(uv, uvs.zw));
    return vec4(to_srgb(max(color.rgb, 0.0)), color.a);
}

vec2 mangle_map_size() {
#ifdef COLOR_MAP
    return vec2(textureSize(color_map, 0));
#else
    return vec2(1.0);
#endif
}

// `factors` holds metallic and roughness.
void run_game_shader(inout vec4 color, inout vec3 emitted, inout vec2 factors, inout vec3 normal) {
    float strength = max(max(emitted.r, emitted.g), max(emitted.b, 1.0));
    vec4 glow = vec4(to_srgb(emitted / strength), strength);
    vec3 before = normal;
    color.rgb = to_srgb(max(color.rgb, 0.0));
    mangle_surface(color, glow, factors, normal, uvs.xy, position, direction_to_camera(position));
    color.rgb = sanitize(from_srgb(color.rgb));
    emitted = sanitize(from_srgb(glow.rgb) * glow.a);
    factors = clamp(factors, 0.0, 1.0);
    normal = normalize_or(normal, before);
}

void run_game_shader_unlit(inout vec4 color, inout vec3 emitted) {
    vec2 factors = metallic_roughness;
    vec3 normal = geometric_normal(direction_to_camera(position));
    run_game_shader(color, emitted, factors, normal);
}
#endif
