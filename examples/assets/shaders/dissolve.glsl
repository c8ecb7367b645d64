// Burns a sprite away as `amount` goes from 0 to 1.
uniform float amount;
uniform vec4 ember;
uniform sampler2D noise;

vec4 shade(Pixel pixel) {
    float left = 0.5 * (texture(noise, pixel.uv).r + pixel.uv.y) - (1.1 * amount - 0.1);
    return vec4(left < 0.07 ? ember.rgb : pixel.color.rgb, pixel.color.a * step(0.0, left));
}
