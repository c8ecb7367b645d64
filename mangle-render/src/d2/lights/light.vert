// Covers each light's square. The lights are laid out as `LightData`.
uniform usampler2D mangle_lights;
uniform mat3x2 to_pixels;
uniform vec2 map_size;

// From the light, in the world.
out vec2 offset;
// The radius, the softness, the row of reaches, and the least of those reaches.
flat out vec4 reach;
flat out vec3 color;
flat out vec4 cone;
// Turns a direction of the world into one of the map.
flat out mat2 turn;

vec4 light_texel(int index) {
    ivec2 first = ivec2(gl_InstanceID % LIGHTS_PER_ROW * 4, gl_InstanceID / LIGHTS_PER_ROW);
    return uintBitsToFloat(texelFetch(mangle_lights, first + ivec2(index, 0), 0));
}

void main() {
    vec4 place = light_texel(0);
    reach = vec4(place.zw, light_texel(1).w, light_texel(3).x);
    color = light_texel(1).rgb;
    cone = light_texel(2);
    turn = mat2(to_pixels);
    offset = (vec2(ivec2(gl_VertexID, gl_VertexID >> 1) & 1) * 2.0 - 1.0) * place.z;
    gl_Position = vec4(to_pixels * vec3(place.xy + offset, 1.0) / map_size * 2.0 - 1.0, 0.0, 1.0);
}
