uniform vec4 tint;
uniform float exposure;
uniform float contrast;
uniform float saturation;

vec4 shade(Pixel pixel) {
    // The colours are sRGB, whose values go as about the 2.2th root of the light.
    vec3 color = pixel.color.rgb * tint.rgb * exp2(exposure / 2.2);
    color = mix(vec3(0.5), color, contrast);
    float grey = dot(color, vec3(0.2126, 0.7152, 0.0722));
    return vec4(mix(vec3(grey), color, saturation), pixel.color.a);
}
