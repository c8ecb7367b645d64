// Waves along the top of a rectangle, and streaks of light that drift below them.
vec4 shade(Pixel pixel) {
    vec2 at = floor(pixel.position);
    float swell = sin(at.x * 0.2 + pixel.time * 2.5) + 0.5 * sin(at.x * 0.09 - pixel.time * 1.7);
    float depth = pixel.uv.y * pixel.size.y - 1.5 - swell;
    float streak = sin(at.y * 1.9) * sin(at.x * 0.13 + at.y * at.y * 0.7 + pixel.time);
    float foam = max(step(depth, 1.0), 0.25 * step(0.93, streak));
    vec3 color = mix(pixel.color.rgb * (1.0 - 0.45 * pixel.uv.y), vec3(0.85, 0.97, 1.0), foam);
    return vec4(color, step(0.0, depth) * max(pixel.color.a, foam));
}
