// Averages each value with its two neighbours. The tuning parameters are specialization constants.
#version 450

layout(local_size_x_id = 0) in;                // GROUP
layout(constant_id = 1) const uint ITEMS = 1;  // the values of one invocation

layout(push_constant) uniform Sizes { uint n; };
// The input, and behind it the output.
layout(binding = 0) buffer Data { float values[]; };

void main() {
  for (uint item = 0; item < ITEMS; ++item) {
    const uint i = (gl_WorkGroupID.x * ITEMS + item) * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    if (i < n) values[n + i] = (values[max(i, 1) - 1] + values[i] + values[min(i + 1, n - 1)]) / 3;
  }
}
