// Shows each pixel of a small picture as a square.
uniform sampler2D source;
// Where the picture's bottom left corner lies, and the side of a square, in the output's pixels.
uniform vec2 corner;
uniform float scale;

out vec4 pixel;

void main() {
    ivec2 texel = ivec2((gl_FragCoord.xy - corner) / scale);
    pixel = texelFetch(source, clamp(texel, ivec2(0), textureSize(source, 0) - 1), 0);
}
