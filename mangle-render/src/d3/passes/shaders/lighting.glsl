// The light that leaves a surface: Lambert's diffuse and GGX's highlights, as glTF has them. A
// light's colour is what a white matt face gives back when square to it, hence no division by pi.
//
// Loops test at their end, since a software rasteriser runs a body once more than one that tests at
// its start. A variant that has a loop therefore has a light for it.
#include "view.glsl"
#include "sky.glsl"
#include "shadows.glsl"

struct Spot {
    vec3 position;
    vec3 to_eye;
    vec3 normal;
    // Before any normal map.
    vec3 shape_normal;
    vec3 color;
    float metallic;
    float roughness;
    float occlusion;
};

// Any smoother, and a light's highlight would be too small to see.
const float LEAST_ROUGHNESS = 0.045;

// How much it mirrors when seen straight on.
vec3 reflectance(Spot spot) {
    return mix(vec3(0.04), spot.color, spot.metallic);
}

// How much of a light goes on to the eye.
vec3 response(Spot spot, vec3 to_light) {
    vec3 halfway = unit_or(to_light + spot.to_eye, spot.normal);
    float facing_light = max(dot(spot.normal, to_light), 0.0);
    float facing_eye = max(dot(spot.normal, spot.to_eye), 1e-4);
    float facing_half = max(dot(spot.normal, halfway), 0.0);
    float alpha = max(spot.roughness, LEAST_ROUGHNESS);
    alpha *= alpha;
    float square = alpha * alpha;

    float spread = max(1.0 - facing_half * facing_half, 0.0) + facing_half * facing_half * square;
    float hidden = facing_light * sqrt(mix(facing_eye * facing_eye, 1.0, square))
        + facing_eye * sqrt(mix(facing_light * facing_light, 1.0, square));
    float highlight = 0.5 * square / (spread * spread * hidden);

    float grazing = 1.0 - clamp(dot(spot.to_eye, halfway), 0.0, 1.0);
    grazing *= grazing * grazing * grazing * grazing;
    vec3 diffuse = spot.color * ((1.0 - spot.metallic) * 0.96 * (1.0 - grazing));
    return (diffuse + mix(reflectance(spot), vec3(1.0), grazing) * highlight) * facing_light;
}

vec3 direct_light(Spot spot) {
    vec3 sum = vec3(0.0);
#ifdef DIRECTIONAL_LIGHTS
    int directional = 0;
    do {
        Directional light = directionals[directional];
        float reaching = unshadowed(light, spot.position, spot.shape_normal);
        sum += light.color.rgb * reaching * response(spot, light.to_light.xyz);
    } while (++directional < light_counts.x);
#endif
#ifdef POINT_LIGHTS
    int point = 0;
    do {
        Point light = points[point];
        vec3 way = light.position.xyz - spot.position;
        float square = max(dot(way, way), 1e-4);
        float reach = square * light.position.w;
        float window = max(1.0 - reach * reach, 0.0);
        sum += light.color.rgb * (window * window / square) * response(spot, way * inversesqrt(square));
    } while (++point < light_counts.y);
#endif
    return sum;
}

// The mirrored share is Karis's fit to the highlight's integral.
vec3 sky_light(Spot spot) {
    float facing_eye = clamp(dot(spot.normal, spot.to_eye), 0.0, 1.0);
    vec4 fit = spot.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float edge = min(fit.x * fit.x, exp2(-9.28 * facing_eye)) * fit.x + fit.y;
    vec2 terms = vec2(-1.04, 1.04) * edge + fit.zw;
    vec3 head_on = reflectance(spot);
    // Light that bounces between a rough surface's facets isn't lost, so metals don't go dark.
    vec3 mirrored = (head_on * terms.x + terms.y) * (1.0 + head_on * (1.0 / (terms.x + terms.y) - 1.0));
    vec3 diffuse = spot.color * (1.0 - spot.metallic) * (1.0 - mirrored);
    vec3 bounce = reflect(-spot.to_eye, spot.normal);
    float alpha = spot.roughness * spot.roughness;
    bounce = unit_or(mix(bounce, spot.normal, alpha * alpha), spot.normal);
    return diffuse * sky_diffuse(spot.normal) + mirrored * sky_seen(bounce, spot.roughness);
}

vec3 light_from(Spot spot) {
    vec3 surrounding = ambient.rgb * spot.color;
#ifdef SKY
    surrounding += sky_light(spot);
#endif
    return direct_light(spot) + surrounding * spot.occlusion;
}
