// marcher.glsl as a size coder would write it: helpers inlined, and values repeated where a packer likes that.
float scene(vec3 p) {
  vec3 q = p;
  q.xz *= mat2(cos(iTime), -sin(iTime), sin(iTime), cos(iTime));
  q.xy *= mat2(cos(iTime * .7), -sin(iTime * .7), sin(iTime * .7), cos(iTime * .7));
  float a = length(max(abs(q) - .5, 0.)) - .1, b = length(p - vec3(sin(iTime) * 1.5, 0, 0)) - .6;
  return min(p.y + 1., mix(b, a, clamp(.5 + .5 * (b - a) / .4, 0., 1.))
    - .4 * clamp(.5 + .5 * (b - a) / .4, 0., 1.) * (1. - clamp(.5 + .5 * (b - a) / .4, 0., 1.)));
}

void mainImage(out vec4 colour, vec2 pixel) {
  vec3 p = vec3(0, .3, -3), q = normalize(vec3((pixel * 2. - iResolution.xy) / iResolution.y, 1.5));
  float a = 0., b = 0.;
  for (int i = 0; i < 64; i++) {
    float d = scene(p + q * a);
    if (d < .001 || a > 20.) break;
    a += d;
  }
  p += q * a;
  vec3 n = normalize(vec3(
    scene(p + vec3(.01, 0, 0)) - scene(p - vec3(.01, 0, 0)),
    scene(p + vec3(0, .01, 0)) - scene(p - vec3(0, .01, 0)),
    scene(p + vec3(0, 0, .01)) - scene(p - vec3(0, 0, .01))));
  for (int i = 0; i < 64; i++) {
    float d = scene(p + n * .02 + normalize(vec3(1, 2, -1)) * b);
    if (d < .001 || b > 20.) break;
    b += d;
  }
  colour = vec4(sqrt(mix(
    (.5 + .5 * cos(p.y * 2. + vec3(0, 1, 2))) * (.2 + max(dot(n, normalize(vec3(1, 2, -1))), 0.) * step(19., b))
      + pow(max(dot(reflect(q, n), normalize(vec3(1, 2, -1))), 0.), 24.) * step(19., b),
    vec3(.5, .7, .9) - q.y * .4, smoothstep(4., 20., a))), 1);
}
