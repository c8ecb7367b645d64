// Places one corner of a quad. A vertex has no attributes and reads its quad from a data texture, so
// each quad is uploaded once instead of four times.

uniform usampler2D quads;
// The quads to draw. The end is exclusive.
uniform ivec2 quad_range;
uniform mat3x2 to_pixels;
// The viewport's centre, and half its size, in pixels.
uniform vec4 viewport;

// No output is `flat`, or Mesa's software rasteriser would lose its fast path for axis-aligned quads.
out vec4 tint;
// For an image, the centres of its first and last texels. For a shape, its half size, corner radius
// and outline width, in pixels.
out vec4 bounds;
// The atlas page, and the quad's feature bits.
out vec2 style;
// For an image, the position in texels. For a shape, the position in pixels from its centre.
out vec2 local;

vec2 unpack_u16s(uint word) {
    return vec2(word & 0xffffu, word >> 16);
}

void main() {
    int quad = quad_range.x + gl_InstanceID * QUADS_PER_INSTANCE + (gl_VertexID >> 2);
    bool is_past_end = quad >= quad_range.y;
    quad = min(quad, quad_range.y - 1);
    ivec2 corner = ivec2(gl_VertexID, gl_VertexID >> 1) & 1;
    ivec2 first_texel = ivec2(quad % QUADS_PER_ROW * 3, quad / QUADS_PER_ROW);
    vec4 edge = uintBitsToFloat(texelFetch(quads, first_texel + ivec2(corner.y, 0), 0));
    uvec4 paint = texelFetch(quads, first_texel + ivec2(2, 0), 0);
    vec2 pixel = to_pixels * vec3(corner.x == 0 ? edge.xy : edge.zw, 1.0);

    tint = vec4(paint.xxxx >> uvec4(0, 8, 16, 24) & 0xffu) / 255.0;
    int features = int(paint.y >> 8 & 0xffu);
    style = vec2(paint.y & 0xffu, features);
    vec2 first = unpack_u16s(paint.z), end = unpack_u16s(paint.w);
    bounds = vec4(first + 0.5, end - 0.5);
    local = mix(first, end, vec2(corner));

#if FEATURES & NEAREST
    // A sprite of odd size has pixel centres exactly between its texels, where rounding errors
    // would pick either texel. A tiny shift breaks the tie.
    pixel -= (features & NEAREST) != 0 ? 1.0 / 128.0 : 0.0;
#endif

#if FEATURES & SHAPE
    if ((features & SHAPE) != 0) {
        vec4 top = uintBitsToFloat(texelFetch(quads, first_texel, 0));
        vec2 bottom_left = uintBitsToFloat(texelFetch(quads, first_texel + ivec2(1, 0), 0).xy);
        mat2 sides = mat2(to_pixels) * mat2(top.zw - top.xy, bottom_left - top.xy);
        vec2 size = vec2(length(sides[0]), length(sides[1]));
        vec2 outwards = vec2(corner) * 2.0 - 1.0;
        // Grows the quad by a pixel, because an antialiased edge reaches outside the shape.
        pixel += sides * (outwards / max(size, 1e-20));
        local = outwards * (0.5 * size + 1.0);
        bounds = vec4(0.5 * size, uintBitsToFloat(paint.zw) * 0.5 * min(size.x, size.y));
    }
#endif

    gl_Position = vec4(is_past_end ? vec2(0.0) : (pixel - viewport.xy) / viewport.zw, 0.0, 1.0);
}
