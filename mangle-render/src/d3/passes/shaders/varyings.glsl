// The outputs of mesh.vert. Positions and directions are in world space, and colours are linear.
VARYING vec3 position;
VARYING vec4 tint;
// The first set in xy, and the second in zw.
VARYING vec4 uvs;
flat VARYING vec3 emissive;
flat VARYING vec2 metallic_roughness;
#ifdef NORMALS
VARYING vec3 smooth_normal;
#endif
#ifdef TANGENTS
VARYING vec4 tangent;
#endif
#ifdef MANGLE_SHADED
flat VARYING int mangle_first_value;
#endif
