
// Calls a game's pass for each pixel of a picture. `source` is a copy of the picture.
uniform sampler2D source;
uniform vec2 mangle_corner;
uniform vec2 mangle_units;
uniform bool mangle_is_image;
uniform int mangle_first_value;
// The picture with mipmaps, after any `before_blur`. It is made only if the driver finds it in use.
uniform sampler2D bloom_map;
// Whether this draw call makes that picture.
uniform bool mangle_is_before_blur;

out vec4 pixel;

// Converts between `uv`, which starts at the top, and the copy's coordinates.
vec2 mangle_flip(vec2 place) {
    return mangle_is_image ? place : vec2(place.x, 1.0 - place.y);
}

vec4 color_at(vec2 uv) {
    return mangle_straight(textureLod(source, mangle_flip(uv), 0.0));
}

vec4 blurred_at(vec2 uv, float width) {
    vec2 size = vec2(textureSize(bloom_map, 0)), place = mangle_flip(uv);
    float pixels = width * size.y / mangle_units.y, level = log2(max(0.5 * pixels, 1.0));
    // Four taps round off the squares of a mipmap.
    vec2 apart = 0.25 * pixels / size, across = vec2(apart.x, -apart.y);
    vec4 sum = textureLod(bloom_map, place + apart, level) + textureLod(bloom_map, place - apart, level);
    sum += textureLod(bloom_map, place + across, level) + textureLod(bloom_map, place - across, level);
    return mangle_straight(sum / 4.0);
}

#ifdef MANGLE_HAS_BEFORE_BLUR
vec4 before_blur(vec4 color);
#else
#define before_blur(color) (color)
#endif

void main() {
    mangle_load(mangle_first_value);
    vec2 uv = mangle_flip((gl_FragCoord.xy - mangle_corner) / vec2(textureSize(source, 0)));
    vec2 position = vec2(uv.x - 0.5, 0.5 - uv.y) * mangle_units;
    vec4 color = color_at(uv);
    color = mangle_is_before_blur ? before_blur(color) : shade(Pixel(color, uv, mangle_units, position, mangle_time));
    color = clamp(color, 0.0, 1.0);
    pixel = vec4(color.rgb * color.a, mangle_is_image || mangle_is_before_blur ? color.a : 1.0);
}
