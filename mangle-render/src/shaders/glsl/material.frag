
// Follows `quad.frag`, and calls a game's material.
flat in int mangle_first_value;
// An image's first texel and its exclusive end.
flat in vec4 mangle_region;
in vec2 mangle_position;

bool mangle_is_shape() {
    return (int(style.y + 0.5) & SHAPE) != 0;
}

vec4 color_at(vec2 uv) {
    // An additive tint has no alpha.
    vec4 color = tint.a == 0.0 ? vec4(tint.rgb, 1.0) : mangle_straight(tint);
    vec2 texel = mix(mangle_region.xy, mangle_region.zw, uv);
    return mangle_is_shape() ? color : color * mangle_straight(image_color(texel));
}

vec4 mangle_shade() {
    mangle_load(mangle_first_value);
    vec2 size = mangle_is_shape() ? 2.0 * bounds.xy : mangle_region.zw - mangle_region.xy;
    vec2 uv = mangle_is_shape() ? local / size + 0.5 : (local - mangle_region.xy) / size;
    float coverage = mangle_is_shape() ? shape_coverage() : 1.0;
    vec4 color = clamp(shade(Pixel(color_at(uv), uv, size, mangle_position, mangle_time)), 0.0, 1.0);
    return vec4(color.rgb, color.a * coverage);
}
