// Ember: a 4K intro in Shadertoy's manner. This pass shows what smoke.glsl draws. A click starts it over, with sound.
#iChannel0 "file://smoke.glsl"
#iChannel0::MinFilter "LinearMipMapLinear"
#iChannel0::WrapMode "Clamp"
#include "song.glsl"
#include "sound.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 place = fragCoord / iResolution.xy;
  vec3 light = textureLod(iChannel0, place, 0.0).rgb;

  // The buffer's mipmaps are blurred copies of it, which make a glow.
  light += textureLod(iChannel0, place, log2(iResolution.y / 40.0)).rgb * (0.15 + 0.3 * pulse(iTime));
  light *= 1.0 - 1.5 * dot(place - 0.5, place - 0.5);

  // A float buffer holds light above 1, which this rolls off towards white.
  fragColor = vec4(pow(1.0 - exp(-light), vec3(0.8)), 1.0);
}
