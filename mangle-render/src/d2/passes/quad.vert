// Places one corner of a quad. A vertex has no attributes and reads its quad from a data texture, so
// each quad is uploaded once instead of four times.

uniform usampler2D quads;
// Each is as large as a quad, and laid out as `QuadState`.
uniform usampler2D quad_states;
uniform int camera_layers;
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
#if FEATURES & STATE
out vec4 flash;
// From -1 to 1 inside the clip.
out vec2 clip_position;
#endif
#if FEATURES & MIPMAPPED
out float level;
#endif
#if TRIANGLES
// The first texel and the size of an image that repeats, or zeros.
flat out vec4 repeated;
#endif
#if LIT && FEATURES & STATE
// As `QuadState::flags`.
flat out uint mangle_flags;
// The directions on the framebuffer of the image's right and its top.
flat out mat2 mangle_axes;
#endif
#if SHADED
flat out int mangle_first_value;
flat out vec4 mangle_region;
out vec2 mangle_position;
#endif

ivec2 first_texel_of(int index) {
    return ivec2(index % QUADS_PER_ROW * 3, index / QUADS_PER_ROW);
}

vec4 unpack_color(uint word) {
    return vec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 0xffu) / 255.0;
}

vec2 unpack_u16s(uint word) {
    return vec2(word & 0xffffu, word >> 16);
}

void main() {
    int quad = quad_range.x + gl_InstanceID * QUADS_PER_INSTANCE + (gl_VertexID >> 2);
    bool is_skipped = quad >= quad_range.y;
    quad = min(quad, quad_range.y - 1);
    ivec2 corner = ivec2(gl_VertexID, gl_VertexID >> 1) & 1;
    ivec2 first_texel = first_texel_of(quad);
    vec4 edge = uintBitsToFloat(texelFetch(quads, first_texel + ivec2(corner.y, 0), 0));
    uvec4 paint = texelFetch(quads, first_texel + ivec2(2, 0), 0);
    vec2 pixel = to_pixels * vec3(corner.x == 0 ? edge.xy : edge.zw, 1.0);

    tint = unpack_color(paint.x);
    int features = int(paint.y >> 8 & 0xffu);
#if SHARP
    if ((features & (LINEAR | MIPMAPPED)) == LINEAR) features ^= LINEAR | NEAREST;
#endif
    style = vec2(paint.y & 0xffu, features);
    vec2 first = unpack_u16s(paint.z), end = unpack_u16s(paint.w);
    bounds = vec4(first + 0.5, end - 0.5);
    local = mix(first, end, vec2(corner));

#if FEATURES & (SHAPE | MIPMAPPED) || LOW_RESOLUTION || LIT && FEATURES & STATE
    vec4 top = uintBitsToFloat(texelFetch(quads, first_texel, 0));
    vec2 bottom_left = uintBitsToFloat(texelFetch(quads, first_texel + ivec2(1, 0), 0).xy);
    mat2 sides = mat2(to_pixels) * mat2(top.zw - top.xy, bottom_left - top.xy);
#else
    mat2 sides = mat2(1.0);
#endif

#if TRIANGLES
    repeated = vec4(0.0);
    int next_state = (features & STATE) != 0 ? int(paint.x) : 1;
    bool is_triangle = (features & STATE) != 0 && texelFetch(quad_states, first_texel_of(next_state - 1), 0).x == 0u;
    if (is_triangle) {
        uvec4 corners[3];
        for (int it = 0; it < 3; it++) corners[it] = texelFetch(quad_states, first_texel_of(next_state) + ivec2(it, 0), 0);
        uvec4 own = corners[min(gl_VertexID & 3, 2)];
        local = mix(first, end, uintBitsToFloat(own.xy));
        tint = unpack_color(own.z);
        repeated = vec4(first, end - first) * float(own.w);
        vec2 origin = uintBitsToFloat(corners[0].xy);
        mat2 spans = mat2(uintBitsToFloat(corners[1].xy) - origin, uintBitsToFloat(corners[2].xy) - origin);
        // The sides that the whole image would have.
        if (determinant(spans) != 0.0) sides *= inverse(spans);
    }
#else
    const bool is_triangle = false;
#endif
    vec2 size = vec2(length(sides[0]), length(sides[1]));

#if LOW_RESOLUTION
    // Moves by whole pixels, so that a shape or a turned sprite keeps its pattern. A half rounds down,
    // as it does for the edges of other quads.
    vec2 top_left = to_pixels * vec3(top.xy, 1.0);
    pixel += (features & (SHAPE | LONE)) != 0 ? ceil(top_left - 0.5 - 1.0 / 128.0) - top_left : vec2(0.0);
#endif

#if FEATURES & NEAREST || SHARP
    // A sprite of odd size has pixel centres exactly between its texels, where rounding errors
    // would pick either texel. A tiny shift breaks the tie.
    pixel -= (features & NEAREST) != 0 ? 1.0 / 128.0 : 0.0;
#endif

#if FEATURES & MIPMAPPED
    level = 0.0;
    if ((features & MIPMAPPED) != 0) {
        vec2 texels = end - first, shrink = texels / max(size, 1e-20);
        // Images have no padding, so only a level's texels that lie wholly in the region are read.
        level = clamp(log2(max(shrink.x, shrink.y)), 0.0, floor(log2(min(texels.x, texels.y) + 1.5)) - 1.0);
        float span = exp2(ceil(level));
        bounds = vec4(ceil(first / span) + 0.5, floor(end / span) - 0.5) * span;
    }
#endif

#if FEATURES & SHAPE
    if ((features & SHAPE) != 0) {
        vec2 outwards = vec2(corner) * 2.0 - 1.0;
        // Grows the quad by a pixel, because an antialiased edge reaches outside the shape.
        pixel += sides * (outwards / max(size, 1e-20));
        local = outwards * (0.5 * size + 1.0);
        bounds = vec4(0.5 * size, uintBitsToFloat(paint.zw) * 0.5 * min(size.x, size.y));
    }
#endif

#if FEATURES & STATE
    int layers = 1;
    flash = vec4(0.0);
    clip_position = vec2(0.0);
#if LIT
    mangle_flags = 0u;
    mangle_axes = mat2(sides[0] / max(size.x, 1e-20), -sides[1] / max(size.y, 1e-20));
#endif
    if ((features & STATE) != 0) {
        ivec2 state_texel = first_texel_of(int(paint.x) - 1);
        uvec4 state = texelFetch(quad_states, state_texel, 0);
        vec4 axes = uintBitsToFloat(texelFetch(quad_states, state_texel + ivec2(1, 0), 0));
        uvec4 rest = texelFetch(quad_states, state_texel + ivec2(2, 0), 0);
        vec2 position = inverse(mat2(to_pixels)) * (pixel - to_pixels[2]);
        if (!is_triangle) tint = unpack_color(state.x);
        flash = unpack_color(state.y);
        layers = int(state.z);
#if LIT
        mangle_flags = state.w;
#endif
        clip_position = mat2(axes) * position + uintBitsToFloat(rest.xy);
#if SHADED
        mangle_first_value = int(rest.w);
        mangle_region = vec4(first, end);
        mangle_position = position;
#endif
    }
    is_skipped = is_skipped || (layers & camera_layers) == 0;
#endif

    gl_Position = vec4(is_skipped ? vec2(0.0) : (pixel - viewport.xy) / viewport.zw, 0.0, 1.0);
}
