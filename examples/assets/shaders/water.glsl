// Shows what is above the water upside down, through ripples that grow with the depth.
uniform sampler2D mirror;
uniform vec4 tint;
uniform float ripple;

vec4 shade(Pixel pixel) {
    float depth = pixel.uv.y;
    float wave = sin(pixel.position.y * 1.3 + pixel.time * 3.0 + 2.0 * sin(pixel.position.x * 0.06 + pixel.time));
    vec2 uv = vec2(pixel.uv.x + wave * ripple * (0.3 + depth), 1.0 - depth);
    vec3 reflected = texture(mirror, clamp(uv, 0.001, 0.999)).rgb;
    float crest = step(0.97, wave) * 0.05 + step(depth, 0.025) * 0.2;
    return vec4(mix(reflected, tint.rgb, 0.25 + 0.4 * depth) + crest * vec3(0.5, 0.8, 1.0), 1.0);
}
