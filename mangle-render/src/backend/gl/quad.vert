// Vertices have no attributes. Each reads its quad from a texture, so a quad is sent once and not
// four times, and without instancing, which is slow for four vertices.

uniform highp usampler2D quads;
uniform mat3x2 to_pixels;
uniform vec2 framebuffer_size;

flat out vec4 tint;
// A picture: the centres of its first and last texels. A shape: half its size, its corners' radius
// and its outline's width, in pixels.
flat out vec4 bounds;
// The atlas page, and the quad's uses.
flat out ivec2 style;
// In texels, or in pixels from a shape's centre.
out vec2 place;

vec2 pair(uint word) {
    return vec2(word & 0xffffu, word >> 16);
}

void main() {
    int quad = gl_VertexID >> 2;
    ivec2 corner = ivec2(gl_VertexID, gl_VertexID >> 1) & 1;
    ivec2 at = ivec2(quad % QUADS_IN_ROW * 3, quad / QUADS_IN_ROW);
    vec4 edge = uintBitsToFloat(texelFetch(quads, at + ivec2(corner.y, 0), 0));
    uvec4 paint = texelFetch(quads, at + ivec2(2, 0), 0);
    vec2 pixel = to_pixels * vec3(corner.x == 0 ? edge.xy : edge.zw, 1.0);

    tint = vec4(paint.xxxx >> uvec4(0, 8, 16, 24) & 0xffu) / 255.0;
    style = ivec2(paint.yy >> uvec2(0, 8) & 0xffu);
    vec2 first = pair(paint.z), end = pair(paint.w);
    bounds = vec4(first + 0.5, end - 0.5);
    place = mix(first, end, vec2(corner));

#if USES & NEAREST
    // A sprite of odd size has pixel centres exactly between its texels, where rounding errors
    // would pick either.
    pixel -= (style.y & NEAREST) != 0 ? 1.0 / 128.0 : 0.0;
#endif

#if USES & SHAPE
    if ((style.y & SHAPE) != 0) {
        vec4 top = uintBitsToFloat(texelFetch(quads, at, 0));
        vec2 bottom_left = uintBitsToFloat(texelFetch(quads, at + ivec2(1, 0), 0).xy);
        mat2 sides = mat2(to_pixels) * mat2(top.zw - top.xy, bottom_left - top.xy);
        vec2 size = vec2(length(sides[0]), length(sides[1]));
        vec2 outwards = vec2(corner) * 2.0 - 1.0;
        // A smoothed edge fades across a pixel, part of which lies outside the shape.
        pixel += sides * (outwards / max(size, 1e-20));
        place = outwards * (0.5 * size + 1.0);
        bounds = vec4(0.5 * size, uintBitsToFloat(paint.zw) * 0.5 * min(size.x, size.y));
    }
#endif

    gl_Position = vec4(pixel / framebuffer_size * 2.0 - 1.0, 0.0, 1.0);
}
