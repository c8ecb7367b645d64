#version 300 es
// As pasted from elsewhere, with a version and precisions.
precision mediump float;

uniform vec4 tint;
uniform lowp sampler2D image;

vec4 shade(Pixel pixel) {
    ivec2 texel = ivec2(clamp(pixel.uv, 0.0, 0.99) * vec2(textureSize(image, 0)));
    return vec4(tint.rgb * texelFetch(image, texel, 0).rgb, pixel.color.a);
}
