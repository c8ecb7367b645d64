// What materials and passes share. The manual documents the names that have no prefix.

struct Pixel {
    vec4 color;
    vec2 uv;
    vec2 size;
    vec2 position;
    float time;
};

// These two are declared in 2D as well, so that one file can serve sprites and meshes.
struct Surface {
    vec4 color;
    vec3 emissive;
    float emissive_strength;
    float metallic;
    float roughness;
    vec3 normal;
    vec2 uv;
    vec3 position;
    vec3 to_camera;
    float time;
};

struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec3 local;
    vec3 origin;
    float time;
};

// A region of the shared atlas: its corner and its size, each as two halves of a word, and its page.
struct MangleImage {
    uvec4 words;
};

uniform usampler2D mangle_values;
uniform sampler2DArray mangle_atlas;
uniform float mangle_time;

vec4 shade(Pixel pixel);
// Fills in the game's parameters, from this value on.
void mangle_load(int first);

uvec4 mangle_value(int index) {
    return texelFetch(mangle_values, ivec2(index % 2048, index / 2048), 0);
}

vec4 mangle_straight(vec4 premultiplied) {
    return vec4(premultiplied.rgb / max(premultiplied.a, 1e-6), premultiplied.a);
}

ivec2 mangle_size(MangleImage image) {
    return ivec2(image.words.y & 0xffffu, image.words.y >> 16);
}

vec4 mangle_fetch(MangleImage image, ivec2 texel) {
    ivec2 corner = ivec2(image.words.x & 0xffffu, image.words.x >> 16);
    texel = clamp(texel, ivec2(0), mangle_size(image) - 1);
    return texelFetch(mangle_atlas, ivec3(corner + texel, image.words.z), 0);
}

// Blends by hand, because the texel across an edge lies elsewhere in the atlas.
vec4 mangle_repeat(MangleImage image, vec2 uv) {
    ivec2 size = mangle_size(image);
#if SHARP
    return mangle_fetch(image, ivec2(fract(uv) * vec2(size)));
#else
    vec2 place = (fract(uv) + 1.0) * vec2(size) - 0.5, weight = fract(place);
    ivec2 low = ivec2(place) % size, high = (low + 1) % size;
    vec4 top = mix(mangle_fetch(image, low), mangle_fetch(image, ivec2(high.x, low.y)), weight.x);
    vec4 bottom = mix(mangle_fetch(image, ivec2(low.x, high.y)), mangle_fetch(image, high), weight.x);
    return mix(top, bottom, weight.y);
#endif
}
