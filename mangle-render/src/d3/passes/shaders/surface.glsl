// The start of a fragment shader for mesh.vert: its inputs, and the surface's colour.
#include "view.glsl"
#define VARYING in
#include "varyings.glsl"

uniform sampler2D color_map;
// For each map, the weights that make its u and its v from both sets of uvs, and then its offset.
uniform vec4 uv_transforms[15];
uniform int uses_map_alpha;
uniform float alpha_cutoff;

// The uvs for a texture map, given its index in `Surface::maps`.
vec2 uv_at(int map, vec4 sets) {
    return vec2(dot(uv_transforms[3 * map], sets), dot(uv_transforms[3 * map + 1], sets)) + uv_transforms[3 * map + 2].xy;
}

vec2 uv_of(int map) {
    return uv_at(map, uvs);
}

// The tint times the colour map, with straight, not premultiplied, alpha.
vec4 base_color_at(vec4 sets) {
#ifdef COLOR_MAP
    vec4 texel = texture(color_map, uv_at(0, sets));
#if defined(MASKED) || defined(BLENDED)
    // The map is premultiplied, so that invisible texels can't tint their neighbours. Undo that.
    texel = uses_map_alpha == 0 ? vec4(texel.rgb, 1.0) : vec4(min(texel.rgb / max(texel.a, 1e-4), 1.0), texel.a);
#endif
    return tint * texel;
#else
    return tint;
#endif
}

vec4 base_color() {
    return base_color_at(uvs);
}

// The normal of the visible side, before any normal map.
vec3 geometric_normal(vec3 to_camera) {
#if defined(NORMALS)
    return normalize_or(gl_FrontFacing ? smooth_normal : -smooth_normal, to_camera);
#elif defined(LINES)
    return to_camera;
#else
    vec3 normal = normalize_or(cross(dFdx(position), dFdy(position)), to_camera);
    return dot(normal, to_camera) < 0.0 ? -normal : normal;
#endif
}

// Discards a masked fragment that is below the cutoff. Call this last: derivatives are undefined
// once a neighbouring fragment has been discarded.
void alpha_test(float alpha) {
#ifdef MASKED
    if (alpha < alpha_cutoff) discard;
#endif
}
