// Rounded boxes and a ball over a floor.
const int STEPS = 64;

mat2 rotation(float angle) {
  float c = cos(angle), s = sin(angle);
  return mat2(c, -s, s, c);
}

float sphere(vec3 point, float radius) {
  return length(point) - radius;
}

float box(vec3 point, vec3 size) {
  vec3 outside = abs(point) - size;
  return length(max(outside, 0.)) - .1;
}

float smoothUnion(float first, float second, float blend) {
  float weight = clamp(.5 + .5 * (second - first) / blend, 0., 1.);
  return mix(second, first, weight) - blend * weight * (1. - weight);
}

float scene(vec3 point) {
  float ground = point.y + 1.;
  vec3 turned = point;
  turned.xz *= rotation(iTime);
  turned.xy *= rotation(iTime * .7);
  float ball = sphere(point - vec3(sin(iTime) * 1.5, 0, 0), .6);
  return min(ground, smoothUnion(box(turned, vec3(.5)), ball, .4));
}

vec3 normalAt(vec3 point) {
  vec2 offset = vec2(.01, 0);
  return normalize(vec3(
    scene(point + offset.xyy) - scene(point - offset.xyy),
    scene(point + offset.yxy) - scene(point - offset.yxy),
    scene(point + offset.yyx) - scene(point - offset.yyx)));
}

float march(vec3 origin, vec3 direction) {
  float travelled = 0.;
  for (int count = 0; count < STEPS; count++) {
    float gap = scene(origin + direction * travelled);
    if (gap < .001 || travelled > 20.) break;
    travelled += gap;
  }
  return travelled;
}

vec3 shade(vec3 point, vec3 direction) {
  vec3 normal = normalAt(point);
  vec3 light = normalize(vec3(1, 2, -1));
  float diffuse = max(dot(normal, light), 0.);
  float shadow = step(19., march(point + normal * .02, light));
  float highlight = pow(max(dot(reflect(direction, normal), light), 0.), 24.);
  vec3 colour = .5 + .5 * cos(point.y * 2. + vec3(0, 1, 2));
  return colour * (.2 + diffuse * shadow) + highlight * shadow;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 screen = (fragCoord * 2. - iResolution.xy) / iResolution.y;
  vec3 origin = vec3(0, .3, -3);
  vec3 direction = normalize(vec3(screen, 1.5));
  float travelled = march(origin, direction);
  vec3 sky = vec3(.5, .7, .9) - direction.y * .4;
  vec3 colour = shade(origin + direction * travelled, direction);
  fragColor = vec4(sqrt(mix(colour, sky, smoothstep(4., 20., travelled))), 1);
}
