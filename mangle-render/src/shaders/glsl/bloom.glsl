uniform float threshold;
uniform float strength;
uniform float radius;

vec4 before_blur(vec4 color) {
    float brightness = max(color.r, max(color.g, color.b));
    return vec4(color.rgb * color.a * clamp((brightness - threshold) / max(1.0 - threshold, 1e-3), 0.0, 1.0), 1.0);
}

vec4 shade(Pixel pixel) {
    float width = 2.0 * radius * pixel.size.y;
    vec3 glow = blurred_at(pixel.uv, width).rgb + blurred_at(pixel.uv, width / 2.0).rgb;
    glow += blurred_at(pixel.uv, width / 4.0).rgb;
    return vec4(pixel.color.rgb + strength * glow / 3.0, pixel.color.a);
}
