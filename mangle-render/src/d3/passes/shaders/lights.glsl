// All that gives light to a view. `LightsBlock` fills it.
struct Directional {
    vec4 to_light;
    vec4 color;
    // Its first cascade, and the one after its last.
    ivec2 cascades;
    // How far in front of the camera its shadows end.
    float shadow_distance;
};

struct Point {
    // And one over the square of its range.
    vec4 position;
    vec4 color;
};

struct Cascade {
    // `point * to_map` is in a unit cube: across the map, and in depth.
    mat3x4 to_map;
    // How much of its layer's side the map takes.
    float share;
    // The width of a texel in metres.
    float texel;
    // How far the blur reaches, as a part of the map.
    float radius;
    int taps;
    // How sharply it fades into the next, from each edge of the cube.
    vec4 fade;
};

layout(std140) uniform Lights {
    vec4 ambient;
    vec4 zenith;
    vec4 horizon;
    vec4 ground;
    // The plane through the camera that the shadows were fitted to, facing forwards.
    vec4 camera_plane;
    // How many directional lights there are, and point lights.
    ivec4 light_counts;
    Directional directionals[MAX_DIRECTIONAL];
    Point points[MAX_POINTS];
    Cascade cascades[MAX_LAYERS];
};
