#include "tests/support/devices.hpp"

#include "kernels/common/features.hpp"

namespace hone::test {

Device made_up_gpu(const std::string& name) {
  return {{"gpu", "AMD", "gfx1030", name},
          {},
          "",
          "1",
          40,
          2000,
          256,
          65536,
          int64_t{8} << 30U,
          int64_t{4} << 30U,
          true,
          true};
}

Device made_up_nvidia_gpu() {
  Device device{{"gpu", "NVIDIA", "SM9.0", "Test GPU"},
                {},
                "",
                "1",
                132,
                1980,
                1024,
                49152,
                int64_t{80} << 30U,
                int64_t{20} << 30U,
                false,
                true};
  for (const Probe& probe : kernels::probes()) {
    for (const std::string_view feature : split(probe.features)) {
      if (!probe.tuner_only) device.features.emplace(feature);
    }
  }
  return device;
}

Device made_up_intel_gpu() {
  Device device = made_up_gpu();
  device.identity = {"gpu", "Intel", "", "Test GPU"};
  device.compute_units = 96;
  device.simd_width = 8;
  return device;
}

Device made_up_phone_gpu() {
  Device device = made_up_gpu();
  device.identity = {"gpu", "Qualcomm", "", "Test GPU"};
  device.compute_units = 4;
  device.local_bytes = 32768;
  device.max_image_texels = int64_t{1} << 27U;
  return device;
}

Device made_up_cpu() {
  Device device = made_up_gpu();
  device.identity.type = "cpu";
  return device;
}

}  // namespace hone::test
