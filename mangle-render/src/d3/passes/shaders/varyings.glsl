// What mesh.vert hands on. Positions and directions are in the world, and colours are linear.
VARYING vec3 position;
VARYING vec4 tint;
// Both sets.
VARYING vec4 uvs;
flat VARYING vec3 glow;
// How metallic it is, and how rough.
flat VARYING vec2 finish;
#ifdef NORMALS
VARYING vec3 smooth_normal;
#endif
#ifdef TANGENTS
VARYING vec4 tangent;
#endif
