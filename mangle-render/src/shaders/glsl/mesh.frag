// Follows the engine's fragment shader for meshes, and calls a game's `surface` or `shade`.
#ifdef MANGLE_HAS_SURFACE
void surface(inout Surface it);
#endif

vec4 color_at(vec2 uv) {
    return mangle_color_at(uv);
}

void mangle_surface(
    inout vec4 color, inout vec4 glow, inout vec2 factors, inout vec3 normal,
    vec2 uv, vec3 point, vec3 to_camera
) {
    mangle_load(mangle_first_value);
#if defined(MANGLE_HAS_SURFACE)
    Surface it = Surface(color, glow.rgb, glow.a, factors.x, factors.y, normal, uv, point, to_camera, mangle_time);
    surface(it);
    color = it.color;
    glow = vec4(it.emissive, it.emissive_strength);
    factors = vec2(it.metallic, it.roughness);
    normal = it.normal;
#elif defined(MANGLE_HAS_SHADE)
    color = clamp(shade(Pixel(color, uv, mangle_map_size(), point.xy, mangle_time)), 0.0, 1.0);
#endif
}
