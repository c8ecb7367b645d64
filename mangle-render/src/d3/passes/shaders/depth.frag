// Draws shadow maps, which hold only depth.
#include "surface.glsl"

void main() {
#ifdef MASKED
    alpha_test(base_color().a);
#endif
}
