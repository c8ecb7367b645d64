// Converts between linear light and sRGB.
vec3 to_srgb(vec3 light) {
    vec3 curved = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
    return mix(curved, 12.92 * light, lessThan(light, vec3(0.0031308)));
}

vec3 from_srgb(vec3 color) {
    vec3 curved = pow((max(color, 0.0) + 0.055) / 1.055, vec3(2.4));
    return mix(curved, color / 12.92, lessThan(color, vec3(0.04045)));
}
