// Lambert diffuse and GGX specular lighting, as glTF defines them. A light's colour is what a white
// matt surface that faces it reflects, so there is no division by pi.
//
// The loops are do-while, because a software rasteriser runs the body of a `for` loop one extra time.
// A variant with a loop is used only when there is at least one light for that loop.
#include "view.glsl"
#include "sky.glsl"
#include "shadows.glsl"

struct SurfacePoint {
    vec3 position;
    vec3 to_camera;
    vec3 normal;
    // Before any normal map.
    vec3 geometric_normal;
    // What the surface shows of even light from all sides.
    vec3 color;
    vec3 diffuse;
    // The specular reflectance at normal incidence (F0).
    vec3 reflectance;
    float roughness;
    float occlusion;
};

// Any smoother, and a light's highlight would be too small to see.
const float MIN_ROUGHNESS = 0.045;

// The light that reaches the surface from a point or spot light, and the direction to that light.
vec3 point_light(Point light, SurfacePoint surface, out vec3 to_light) {
    vec3 offset = light.position.xyz - surface.position;
    float square = max(dot(offset, offset), 1e-4);
    float range_ratio = square * light.position.w;
    to_light = offset * inversesqrt(square);
    float window = max(1.0 - range_ratio * range_ratio, 0.0);
    window *= clamp(light.cone.w - dot(to_light, light.cone.xyz), 0.0, 1.0);
    float strength = window * window / square;
#ifdef LAMP_SHADOWS
    if (strength > 0.0) strength *= lamp_visibility(light, surface.position, surface.geometric_normal);
#endif
    return light.color.rgb * strength;
}

// The fraction of a light that is reflected towards the camera, including the cosine term.
vec3 brdf(SurfacePoint surface, vec3 to_light) {
    vec3 halfway = normalize_or(to_light + surface.to_camera, surface.normal);
    float n_dot_l = max(dot(surface.normal, to_light), 0.0);
    float n_dot_v = max(dot(surface.normal, surface.to_camera), 1e-4);
    float n_dot_h = max(dot(surface.normal, halfway), 0.0);
    float alpha = max(surface.roughness, MIN_ROUGHNESS);
    alpha *= alpha;
    float square = alpha * alpha;

    float spread = max(1.0 - n_dot_h * n_dot_h, 0.0) + n_dot_h * n_dot_h * square;
    float masking = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, square))
        + n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, square));
    float specular = 0.5 * square / (spread * spread * masking);

    float grazing = 1.0 - clamp(dot(surface.to_camera, halfway), 0.0, 1.0);
    grazing *= grazing * grazing * grazing * grazing;
    vec3 diffuse = surface.diffuse * (0.96 * (1.0 - grazing));
    return (diffuse + mix(surface.reflectance, vec3(1.0), grazing) * specular) * n_dot_l;
}

vec3 direct_light(SurfacePoint surface) {
    vec3 sum = vec3(0.0);
#ifdef DIRECTIONAL_LIGHTS
    int directional = 0;
    do {
        Directional light = directionals[directional];
        float visibility = shadow_visibility(light, surface.position, surface.geometric_normal);
        sum += light.color.rgb * visibility * brdf(surface, light.to_light.xyz);
    } while (++directional < light_counts.x);
#endif
#ifdef POINT_LIGHTS
    int point = 0;
    do {
        vec3 to_light;
        vec3 incoming = point_light(points[point], surface, to_light);
        sum += incoming * brdf(surface, to_light);
    } while (++point < light_counts.y);
#endif
    return sum;
}

// The sky light that the surface reflects. The specular term uses Karis's analytic fit to the
// environment BRDF.
vec3 sky_light(SurfacePoint surface) {
    float n_dot_v = clamp(dot(surface.normal, surface.to_camera), 0.0, 1.0);
    vec4 fit = surface.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float edge = min(fit.x * fit.x, exp2(-9.28 * n_dot_v)) * fit.x + fit.y;
    vec2 terms = vec2(-1.04, 1.04) * edge + fit.zw;
    vec3 f0 = surface.reflectance;
    // Compensates for multiple scattering, without which rough metals go dark.
    vec3 specular = (f0 * terms.x + terms.y) * (1.0 + f0 * (1.0 / (terms.x + terms.y) - 1.0));
    vec3 diffuse = surface.diffuse * (1.0 - specular);
    vec3 reflected = reflect(-surface.to_camera, surface.normal);
    float alpha = surface.roughness * surface.roughness;
    reflected = normalize_or(mix(reflected, surface.normal, alpha * alpha), surface.normal);
    return diffuse * sky_diffuse(surface.normal) + specular * sky_radiance(reflected, surface.roughness);
}

vec3 reflected_light(SurfacePoint surface) {
    vec3 indirect = ambient.rgb * surface.color;
#ifdef HAS_SKY
    indirect += sky_light(surface);
#endif
    return direct_light(surface) + indirect * surface.occlusion;
}
