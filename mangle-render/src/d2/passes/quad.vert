// Vertices have no attributes. Each reads its quad from a texture, so a quad is sent once and not
// four times.

uniform highp usampler2D quads;
// The first quad to draw, and the one after the last.
uniform ivec2 run;
uniform mat3x2 to_pixels;
// The viewport's centre, and half its size, in pixels.
uniform vec4 viewport;

// None is `flat`, or Mesa's software rasteriser would take each upright quad as two triangles.
out vec4 tint;
// A picture: the centres of its first and last texels. A shape: half its size, its corners' radius
// and its outline's width, in pixels.
out vec4 bounds;
// The atlas page, and the quad's uses.
out vec2 style;
// In texels, or in pixels from a shape's centre.
out vec2 place;

vec2 pair(uint word) {
    return vec2(word & 0xffffu, word >> 16);
}

void main() {
    int quad = run.x + gl_InstanceID * QUADS_IN_INSTANCE + (gl_VertexID >> 2);
    bool is_spare = quad >= run.y;
    quad = min(quad, run.y - 1);
    ivec2 corner = ivec2(gl_VertexID, gl_VertexID >> 1) & 1;
    ivec2 at = ivec2(quad % QUADS_IN_ROW * 3, quad / QUADS_IN_ROW);
    vec4 edge = uintBitsToFloat(texelFetch(quads, at + ivec2(corner.y, 0), 0));
    uvec4 paint = texelFetch(quads, at + ivec2(2, 0), 0);
    vec2 pixel = to_pixels * vec3(corner.x == 0 ? edge.xy : edge.zw, 1.0);

    tint = vec4(paint.xxxx >> uvec4(0, 8, 16, 24) & 0xffu) / 255.0;
    int uses = int(paint.y >> 8 & 0xffu);
    style = vec2(paint.y & 0xffu, uses);
    vec2 first = pair(paint.z), end = pair(paint.w);
    bounds = vec4(first + 0.5, end - 0.5);
    place = mix(first, end, vec2(corner));

#if USES & NEAREST
    // A sprite of odd size has pixel centres exactly between its texels, where rounding errors
    // would pick either.
    pixel -= (uses & NEAREST) != 0 ? 1.0 / 128.0 : 0.0;
#endif

#if USES & SHAPE
    if ((uses & SHAPE) != 0) {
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

    gl_Position = vec4(is_spare ? vec2(0.0) : (pixel - viewport.xy) / viewport.zw, 0.0, 1.0);
}
