// Follows the engine's vertex shader for meshes, and calls a game's `vertex`.
void vertex(inout Vertex it);

// The game's other functions are compiled in this stage too. These stand in for what they may use.
void mangle_discard() {}
vec4 color_at(vec2 uv) {
    return vec4(1.0);
}
#define discard mangle_discard()
#define dFdx(value) (value)
#define dFdy(value) (value)
#define fwidth(value) (value)

void mangle_vertex(inout vec3 point, inout vec3 normal, inout vec2 uv, vec3 local, vec3 origin) {
    mangle_load(mangle_first_value);
    Vertex it = Vertex(point, normal, uv, local, origin, mangle_time);
    vertex(it);
    point = it.position;
    normal = it.normal;
    uv = it.uv;
}
