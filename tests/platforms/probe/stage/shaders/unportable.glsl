/* GLSL ES converts no `int`
   to a `float`. */
vec4 shade(Pixel pixel) {
    return pixel.color * (2 * 0.5);
}
