// Fills a quad with part of the atlas, or with an antialiased box or ellipse.
uniform sampler2DArray atlas;
uniform vec2 texel_size;

in vec4 tint;
in vec4 bounds;
in vec2 style;
in vec2 local;
#if FEATURES & STATE
in vec4 flash;
in vec2 clip_position;
#endif
#if FEATURES & MIPMAPPED
in float level;
#else
const float level = 0.0;
#endif

#if TRIANGLES
flat in vec4 repeated;
#endif

out vec4 pixel;

#if SHADED
// In `material.frag`. Returns straight alpha.
vec4 mangle_shade();
#endif

#if LIT
// In `lit.frag`.
vec3 mangle_light();
#endif

vec2 mangle_wrapped(vec2 texel) {
#if TRIANGLES
    if (repeated.z > 0.0) return repeated.xy + mod(texel - repeated.xy, repeated.zw);
#endif
    return texel;
}

vec4 image_color(vec2 texel) {
    texel = mangle_wrapped(texel);
#if FEATURES & MIPMAPPED || FEATURES & LINEAR && !SHARP
#if FEATURES & NEAREST || SHARP
    texel = (int(style.y + 0.5) & NEAREST) != 0 ? floor(texel) + 0.5 : texel;
#endif
    texel = clamp(texel, bounds.xy, bounds.zw);
    return textureLod(atlas, vec3(texel * texel_size, style.x), level);
#else
    return texelFetch(atlas, ivec3(clamp(texel, bounds.xy, bounds.zw), style.x + 0.5), 0);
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
    float coverage = max_coverage.x * max_coverage.y > 1e-6 ? min(clamp(edge, 0.0, 1.0) - hole, max_coverage.x * max_coverage.y) : 0.0;
    return LOW_RESOLUTION != 0 ? step(0.5, coverage) : coverage;
}

void main() {
#if SHADED
    vec4 color = mangle_shade();
    float opacity = color.a;
    pixel = vec4(color.rgb, sign(tint.a)) * opacity;
#else
#if (FEATURES & SHAPE) == 0
    vec4 fill = image_color(local);
#elif (FEATURES & (LINEAR | NEAREST)) == 0
    vec4 fill = vec4(shape_coverage());
#else
    vec4 fill = (int(style.y + 0.5) & SHAPE) != 0 ? vec4(shape_coverage()) : image_color(local);
#endif
    pixel = tint * fill;
    // An additive tint has no alpha, so its brightest channel stands for its opacity.
    float opacity = fill.a * max(max(tint.r, tint.g), max(tint.b, tint.a));
#endif
#if LIT
    if (tint.a > 0.0) pixel.rgb = min(pixel.rgb * mangle_light(), pixel.a);
#endif
#if FEATURES & STATE
    pixel.rgb = pixel.rgb * (1.0 - flash.a) + flash.rgb * opacity;
    pixel *= float(all(lessThan(abs(clip_position), vec2(1.0))));
#endif
}
