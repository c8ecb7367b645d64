uniform highp sampler2DArray pictures;
uniform vec2 texel_size;

in vec4 tint;
in vec4 bounds;
in vec2 style;
in vec2 place;

out vec4 pixel;

vec4 picture() {
#if USES & LINEAR
    vec2 texel = place;
#if USES & NEAREST
    texel = (int(style.y + 0.5) & NEAREST) != 0 ? floor(texel) + 0.5 : texel;
#endif
    texel = clamp(texel, bounds.xy, bounds.zw);
    return textureLod(pictures, vec3(texel * texel_size, style.x), 0.0);
#else
    return texelFetch(pictures, ivec3(clamp(place, bounds.xy, bounds.zw), style.x + 0.5), 0);
#endif
}

// How many pixels outside the shape's edge this is.
float outside() {
    vec2 half_size = bounds.xy;
    if ((int(style.y + 0.5) & ELLIPSE) != 0) {
        vec2 unit = (abs(place) + 1e-4) / half_size;
        float reach = length(unit);
        return (reach - 1.0) * reach / length(unit / half_size);
    }
    vec2 past = abs(place) - half_size + bounds.z;
    return length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - bounds.z;
}

float shape() {
    // A shape thinner than a pixel covers no more of one than its own thickness.
    vec2 most = min(2.0 * bounds.xy, 1.0);
    float edge = 0.5 - outside();
    float hole = bounds.w < 0.0 ? 0.0 : clamp(edge - bounds.w, 0.0, 1.0);
    return most.x * most.y > 1e-6 ? min(clamp(edge, 0.0, 1.0) - hole, most.x * most.y) : 0.0;
}

void main() {
#if (USES & SHAPE) == 0
    pixel = tint * picture();
#elif (USES & (LINEAR | NEAREST)) == 0
    pixel = tint * shape();
#else
    pixel = tint * ((int(style.y + 0.5) & SHAPE) != 0 ? vec4(shape()) : picture());
#endif
}
