
// Calls a game's pass for each pixel of a picture. `source` is a copy of the picture.
uniform sampler2D source;
uniform vec2 mangle_corner;
uniform vec2 mangle_units;
uniform bool mangle_is_image;
uniform int mangle_first_value;
// Always 1. The copy gets mipmaps only if the driver finds this in use.
uniform float mangle_can_blur;

out vec4 pixel;

// Converts between `uv`, which starts at the top, and the copy's coordinates.
vec2 mangle_flip(vec2 place) {
    return mangle_is_image ? place : vec2(place.x, 1.0 - place.y);
}

vec4 color_at(vec2 uv) {
    return mangle_straight(textureLod(source, mangle_flip(uv), 0.0));
}

vec4 blurred_at(vec2 uv, float width) {
    float pixels = width * mangle_can_blur * float(textureSize(source, 0).y) / mangle_units.y;
    return mangle_straight(textureLod(source, mangle_flip(uv), log2(max(pixels, 1.0))));
}

void main() {
    mangle_load(mangle_first_value);
    vec2 uv = mangle_flip((gl_FragCoord.xy - mangle_corner) / vec2(textureSize(source, 0)));
    vec2 position = vec2(uv.x - 0.5, 0.5 - uv.y) * mangle_units;
    vec4 color = clamp(shade(Pixel(color_at(uv), uv, mangle_units, position, mangle_time)), 0.0, 1.0);
    pixel = vec4(color.rgb * color.a, mangle_is_image ? color.a : 1.0);
}
