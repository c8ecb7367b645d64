uniform float curve;
uniform float lines;
uniform float strength;

const float TAU = 6.28319;

vec4 shade(Pixel pixel) {
    vec2 centered = 2.0 * pixel.uv - 1.0;
    centered *= 1.0 + curve * centered.yx * centered.yx;
    vec2 uv = 0.5 * centered + 0.5;
    vec2 inside = clamp((1.0 - abs(centered)) / fwidth(centered) + 0.5, 0.0, 1.0);

    // Lines that are finer than three pixels would shimmer, so they fade out.
    float line = uv.y * lines, fine = 1.0 - smoothstep(0.35, 0.5, fwidth(line));
    float gap = fine * (0.5 + 0.5 * cos(TAU * line));
    vec3 stripes = 0.5 + 0.5 * cos(TAU * (floor(gl_FragCoord.x) - vec3(0.0, 1.0, 2.0)) / 3.0);
    // Brightens the rest by about as much as the gaps take away.
    vec3 mask = (1.0 - strength * (gap - 0.4 * fine)) * (1.0 + 0.4 * strength * (stripes - 0.5));

    vec4 color = color_at(uv);
    return vec4(color.rgb * mask * inside.x * inside.y, color.a);
}
