// The start of a fragment shader for mesh.vert: its inputs, and the surface's colour.
#include "view.glsl"
#define VARYING in
#include "varyings.glsl"

uniform sampler2D color_map;
// Has a bit set for each map that uses the second set of uvs.
uniform int second_uvs;
uniform float alpha_cutoff;

// The uvs for a texture map, given its index in `Surface::maps`.
vec2 uv_of(int map) {
    return (second_uvs >> map & 1) == 0 ? uvs.xy : uvs.zw;
}

// The tint times the colour map, with straight, not premultiplied, alpha.
vec4 base_color() {
#ifdef COLOR_MAP
    vec4 texel = texture(color_map, uv_of(0));
#if defined(MASKED) || defined(BLENDED)
    // The map is premultiplied, so that invisible texels can't tint their neighbours. Undo that.
    texel.rgb = min(texel.rgb / max(texel.a, 1e-4), 1.0);
#endif
    return tint * texel;
#else
    return tint;
#endif
}

// Discards a masked fragment that is below the cutoff. Call this last: derivatives are undefined
// once a neighbouring fragment has been discarded.
void alpha_test(float alpha) {
#ifdef MASKED
    if (alpha < alpha_cutoff) discard;
#endif
}
