// A game's uniforms become variables, so that their values can differ within one draw call.
#define uniform
#define sampler2D MangleImage
#define texture(image, uv) mangle_straight(mangle_repeat(image, uv))
#define textureSize(image, level) mangle_size(image)
#define texelFetch(image, texel, level) mangle_straight(mangle_fetch(image, texel))
