#include "runtime/devices.hpp"

#include "cli/commands.hpp"
#include "cli/tables.hpp"
#include "tuner/workers/protocol.hpp"

namespace hone::cli {
namespace {

int run_devices(const Arguments& arguments) {
  const std::vector<Device> devices = describe(all_devices());
  const size_t chosen = choose_device(devices, "");
  Json list = Json::array();
  std::vector<CsvRow> rows = {{"index", "name", "vendor", "architecture", "type", "units", "memory", "f64", "driver"}};
  for (size_t i = 0; i < devices.size(); ++i) {
    const Device& device = devices[i];
    list.push_back(tuner::device_json(device));
    list.back().update({{"index", i}, {"default", i == chosen}});
    list.back().erase("features");
    rows.push_back({concat(i, i == chosen ? " (default)" : ""), device.identity.name, device.identity.vendor,
                    device.identity.architecture, device.identity.type, concat(device.compute_units),
                    figure(static_cast<double>(device.global_bytes) / 0x1p30, 2) + " GiB",
                    device.has_fp64 ? "yes" : "no", device.driver});
  }
  std::fputs((arguments.has("json") ? json_text(list, 2) + '\n' : aligned_table(rows, "lllllrrll")).c_str(), stdout);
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
