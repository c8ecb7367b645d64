// For shadow maps, which hold only depth.
#include "surface.glsl"

void main() {
#ifdef MASKED
    discard_unseen(base_color().a);
#endif
}
