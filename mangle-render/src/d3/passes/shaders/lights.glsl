// A view's lights, sky, fog and shadow maps, filled by `LightsBlock`.
struct Directional {
    vec4 to_light;
    vec4 color;
    // The light's range of `cascades`. The end is exclusive.
    ivec2 cascades;
    // How far in front of the camera the light's shadows end.
    float shadow_distance;
};

struct Point {
    // w is 1 / (range * range).
    vec4 position;
    vec4 color;
    // The axis and the offset of `Cone`.
    vec4 cone;
    // The first of the light's `lamp_maps`, and whether there are six maps or one.
    int first_map;
    int has_cube;
    // Zero if the light casts no shadows.
    float shadow_distance;
};

// One shadow map of a point or spot light.
struct LampMap {
    // `point * world_to_view` is in the map's space, which looks along -z.
    mat3x4 world_to_view;
    // The map's corner and side as fractions of a layer, and the layer.
    vec4 tile;
    // The stored depth at a distance along -z is x - y / distance.
    vec2 depth_terms;
    // The tangent of half the field of view.
    float spread;
    // This and the blur are fractions of the map's side.
    float texel_size;
    float blur_radius;
    // Zero if the map wasn't drawn.
    int taps;
};

struct Cascade {
    // `point * world_to_map` gives the shadow map's u, v and depth, each from 0 to 1.
    mat3x4 world_to_map;
    // The fraction of the layer's side that this map uses.
    float uv_scale;
    // The width of a texel in metres.
    float texel_size;
    // As a fraction of the map's side.
    float blur_radius;
    int taps;
    // How steeply this cascade fades into the next, along u, v and depth.
    vec4 fade;
};

struct Fog {
    // The exponent of the light that is lost in a metre.
    float density;
    float start;
    float top;
    // The exponent of the density that is lost in a metre above `top`.
    float thinning;
};

layout(std140) uniform Lights {
    vec4 ambient;
    vec4 zenith;
    vec4 horizon;
    vec4 ground;
    // The panorama's scale and rotation, and 1 if it is the background.
    vec4 environment;
    // Alpha is 0 if the fog has no colour of its own.
    vec4 fog_color;
    Fog fog;
    // The plane through the camera that the shadows were fitted to, facing forwards.
    vec4 camera_plane;
    // x is the number of directional lights, and y of point lights.
    ivec4 light_counts;
    Directional directionals[MAX_DIRECTIONAL_LIGHTS];
    Point points[MAX_POINT_LIGHTS];
    Cascade cascades[MAX_SHADOW_LAYERS];
    LampMap lamp_maps[MAX_LAMP_MAPS];
};
