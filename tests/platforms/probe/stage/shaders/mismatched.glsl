// The struct's field is an `f32`.
uniform vec2 amount;

vec4 shade(Pixel pixel) {
    return pixel.color * amount.x;
}
