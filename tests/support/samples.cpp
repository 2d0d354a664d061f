#include "tests/support/samples.hpp"

#include "core/json.hpp"
#include "tests/support/support.hpp"

namespace hone::test {

Results gemm_results(const Identity& device, const std::map<std::string, Times>& problems) {
  Results results{{"gemm", gemm_family().version, Precision::f32, device}};
  for (const auto& [problem, times] : problems) {
    Trials& trials = results.problems[gemm_family().routine->describe(gemm_problem(problem)).text()];
    for (const auto& [config, time] : times) trials.add(config, Outcome::confirmed(time));
  }
  return results;
}

std::string tiled_config(int depth) {
  return formatted("tiled DEPTH={} GROUP_M=8 GROUP_N=8 ITEM_M=4 ITEM_N=4 LANES_M=8 STAGES=1 VECTOR=4", depth);
}

std::string ClblastFile::text() const {
  Json json = {{"kernel_family", family},
               {"precision", "32"},
               {"arg_n", formatted("{}", size)},
               {"arg_alpha", "2.00"},
               {"clblast_device_type", device.type},
               {"clblast_device_vendor", device.vendor},
               {"clblast_device_architecture", device.architecture},
               {"clblast_device_name", device.name}};
  for (const auto& [text, time] : times) {
    Json parameters = {{"PRECISION", 32}};
    const Settings settings = Settings::parse(text);
    for (const auto& entry : settings.entries()) parameters[entry.first] = settings.integer(entry.first).value();
    json["results"].push_back({{"kernel", kernel}, {"time", time}, {"parameters", parameters}});
  }
  return json_text(json, 2);
}

}  // namespace hone::test
