// Draws shadow maps, which hold only depth.
#include "surface.glsl"
#include "shaded.glsl"

void main() {
#if defined(MANGLE_SHADED)
    vec4 color = base_color();
    vec3 emitted = emissive;
    run_game_shader_unlit(color, emitted);
    alpha_test(color.a);
#elif defined(MASKED)
    alpha_test(base_color().a);
#endif
}
