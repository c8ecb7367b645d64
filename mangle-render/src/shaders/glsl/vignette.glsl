uniform float strength;
uniform float radius;
uniform vec4 color;

vec4 shade(Pixel pixel) {
    float away = length(pixel.uv - 0.5) * sqrt(2.0);
    float cover = strength * color.a * smoothstep(min(radius, 0.999), 1.0, away);
    return vec4(mix(pixel.color.rgb, color.rgb, cover), pixel.color.a);
}
