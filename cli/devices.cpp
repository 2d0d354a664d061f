#include "runtime/opencl/devices.hpp"

#include "clblast/families.hpp"
#include "cli/commands.hpp"
#include "cli/tables.hpp"
#include "core/json.hpp"
#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "runtime/opencl/probing.hpp"

namespace hone::cli {
namespace {

// A device that cannot be opened is still listed.
Device with_features(const cl::Device& handle) {
  try {
    const Session session(handle);
    Programs programs(session.context, handle, DiskCache::for_user());
    return probed_device(programs, kernels::probes());
  } catch (const OpenClError&) {
    return describe(handle);
  }
}

Json device_json(const Device& device) {
  Json json = identity_json(device.identity);
  json.update({{"reported", identity_json(device.reported)},
               {"platform", device.platform},
               {"driver", device.driver},
               {"compute_units", device.compute_units},
               {"clock_mhz", device.clock_mhz},
               {"max_group_size", device.max_group_size},
               {"local_bytes", device.local_bytes},
               {"global_bytes", device.global_bytes},
               {"max_buffer_bytes", device.max_buffer_bytes},
               {"fp16", device.has_fp16},
               {"fp64", device.has_fp64},
               {"features", device.features},
               {"simd_width", device.simd_width},
               {"vector_bytes", device.vector_bytes},
               {"has_local_memory", device.has_local_memory},
               {"max_image_texels", device.max_image_texels},
               {"cache_bytes", device.cache_bytes},
               {"extensions", device.extensions},
               {"hardware_ids", device.hardware_ids},
               {"has_watchdog", device.has_watchdog}});
  return json;
}

int run_devices(const Arguments& arguments) {
  std::vector<Device> devices;
  for (const cl::Device& handle : all_devices()) devices.push_back(with_features(handle));
  const size_t chosen = choose_device(devices, "");
  Json list = Json::array();
  std::vector<CsvRow> rows = {
      {"index", "name", "vendor", "architecture", "type", "units", "memory", "f64", "driver", "traits"}};
  for (size_t i = 0; i < devices.size(); ++i) {
    const Device& device = devices[i];
    list.push_back(device_json(device));
    list.back().update(
        {{"index", i}, {"default", i == chosen}, {"clblast", identity_json(as_clblast_spells(device.reported))}});

    rows.push_back({formatted("{}{}", i, i == chosen ? " (default)" : ""), device.identity.name, device.identity.vendor,
                    device.identity.architecture, device.identity.type, formatted("{}", device.compute_units),
                    figure(static_cast<double>(device.global_bytes) / 0x1p30, 2) + " GiB",
                    device.has_fp64 ? "yes" : "no", device.driver, trait_words(device)});
  }
  std::fputs((arguments.has("json") ? json_text(list, 2) + '\n' : aligned_table(rows, "lllllrrlll")).c_str(), stdout);
  return 0;
}

}  // namespace

Command devices_command() {
  return {"devices",
          "List the OpenCL devices",
          "hone devices",
          {{"--json", "", "Print JSON", Option::Kind::flag}},
          run_devices};
}

}  // namespace hone::cli
