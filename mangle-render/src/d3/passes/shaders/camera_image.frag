// Copies an image out of the atlas. Its alpha is premultiplied in sRGB there, and in linear light here.
#include "srgb.glsl"

uniform sampler2DArray atlas;
uniform ivec2 corner;
uniform int page;

out vec4 pixel;

void main() {
    vec4 texel = texelFetch(atlas, ivec3(corner + ivec2(gl_FragCoord.xy), page), 0);
    pixel = vec4(from_srgb(texel.rgb / max(texel.a, 1e-6)) * texel.a, texel.a);
}
