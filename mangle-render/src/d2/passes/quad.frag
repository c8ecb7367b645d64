// Fills a quad with part of the atlas, or with an antialiased box or ellipse.
uniform sampler2DArray atlas;
uniform vec2 texel_size;

in vec4 tint;
in vec4 bounds;
in vec2 style;
in vec2 local;

out vec4 pixel;

vec4 image_color() {
#if FEATURES & LINEAR
    vec2 texel = local;
#if FEATURES & NEAREST
    texel = (int(style.y + 0.5) & NEAREST) != 0 ? floor(texel) + 0.5 : texel;
#endif
    texel = clamp(texel, bounds.xy, bounds.zw);
    return textureLod(atlas, vec3(texel * texel_size, style.x), 0.0);
#else
    return texelFetch(atlas, ivec3(clamp(local, bounds.xy, bounds.zw), style.x + 0.5), 0);
#endif
}

// The distance to the shape's edge in pixels, positive outside.
float signed_distance() {
    vec2 half_size = bounds.xy;
    if ((int(style.y + 0.5) & ELLIPSE) != 0) {
        vec2 unit = (abs(local) + 1e-4) / half_size;
        float radius = length(unit);
        return (radius - 1.0) * radius / length(unit / half_size);
    }
    vec2 past = abs(local) - half_size + bounds.z;
    return length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - bounds.z;
}

float shape_coverage() {
    // A shape that is thinner than a pixel covers at most its own thickness of that pixel.
    vec2 max_coverage = min(2.0 * bounds.xy, 1.0);
    float edge = 0.5 - signed_distance();
    float hole = bounds.w < 0.0 ? 0.0 : clamp(edge - bounds.w, 0.0, 1.0);
    return max_coverage.x * max_coverage.y > 1e-6 ? min(clamp(edge, 0.0, 1.0) - hole, max_coverage.x * max_coverage.y) : 0.0;
}

void main() {
#if (FEATURES & SHAPE) == 0
    pixel = tint * image_color();
#elif (FEATURES & (LINEAR | NEAREST)) == 0
    pixel = tint * shape_coverage();
#else
    pixel = tint * ((int(style.y + 0.5) & SHAPE) != 0 ? vec4(shape_coverage()) : image_color());
#endif
}
