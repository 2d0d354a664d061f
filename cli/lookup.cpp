#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/spec_options.hpp"
#include "cli/tables.hpp"
#include "kernels/common/features.hpp"
#include "runtime/devices.hpp"
#include "runtime/probing.hpp"

namespace hone::cli {
namespace {

std::string_view device_reason(DeviceMatch match) {
  constexpr std::array reasons = {"this device was tuned",
                                  "from other devices of its architecture",
                                  "from other devices of its vendor and type",
                                  "from other devices of its type",
                                  "from devices of all kinds",
                                  "nothing that was tuned applies"};
  return reasons.at(static_cast<size_t>(match));
}

std::string size_reason(const Choice& choice) {
  if (choice.size_match == SizeMatch::range) return choice.rule;
  return choice.size_match == SizeMatch::exact ? "this size was measured" : "an untuned kernel that is valid here";
}

Json choice_json(const workload::Item& item, const Device& device, const Choice& choice) {
  Json parameters = Json::object();
  for (const auto& [name, text] : choice.config.parameters.entries()) parameters[name] = typed_json(text);
  Json launches = Json::array();
  for (const Launch& launch : choice.schedule.launches)
    launches.push_back({{"kernel", launch.kernel},
                        {"options", launch.program.options},
                        {"group_counts", launch.groups.along},
                        {"local_size", launch.group_size.along},
                        {"groups", launch.groups.count()},
                        {"group_size", launch.group_size.count()},
                        {"detail", launch.detail}});
  return {{"family", item.family->name},
          {"precision", item.type()},
          {"problem", item.routine().describe(item.problem).text()},
          {"device", identity_json(device.identity)},
          {"config", choice.config.text()},
          {"kernel", choice.config.kernel},
          {"parameters", parameters},
          {"device_match", name(choice.device_match)},
          {"size_match", name(choice.size_match)},
          {"source", choice.source},
          {"rule", choice.rule},
          {"launches", launches},
          {"scratch_bytes", choice.schedule.scratch_bytes}};
}

std::string choice_text(const workload::Item& item, const Device& device, const Choice& choice) {
  std::vector<CsvRow> rows = {
      {"problem", concat(item.family->name, ' ', item.type(), ' ', item.routine().describe(item.problem).text())},
      {"device", label(device.identity)},
      {"config", choice.config.text()},
      {"source", choice.source},
      {"device match", concat(name(choice.device_match), ": ", device_reason(choice.device_match))},
      {"size match", concat(name(choice.size_match), ": ", size_reason(choice))}};
  if (item.family->from_spec)
    rows.push_back({"options", std::string(trim(choice.schedule.launches.front().program.options))});
  for (const Launch& launch : choice.schedule.launches)
    rows.push_back({"launch", concat(launch.kernel, ", ", launch.groups.text(),
                                     launch.groups == Extent() ? " group of " : " groups of ", launch.group_size.text(),
                                     launch.detail.empty() ? "" : "; ", launch.detail)});
  return aligned_table(rows, "ll");
}

int run_lookup(const Arguments& arguments) {
  const auto spec = spec_from(arguments);
  if (!spec && !names_a_workload(arguments)) throw UsageError("name the problem with -m, -n and -k, or --length");
  const std::vector<workload::Item> items =
      spec ? spec_problems(arguments, *spec) : workload_from(arguments, "", families_from(arguments));
  if (items.size() > 1) throw UsageError("lookup explains one problem in one precision");
  const workload::Item& item = items.front();
  if (!item.foreign_type.empty()) throw Error("Hone has no kernels for the type ", item.foreign_type);
  const Selector selector = spec ? spec_selector(arguments, spec->family()) : selector_from(arguments);
  const Session session(find_device(arguments.text("device")));
  Programs programs(session.context, session.device, DiskCache::for_user());
  const Device device =
      probed_device(programs, spec ? spec->probes() : kernels::probes(), item.routine().probed_precision(item.problem));
  const Choice choice = selector.choose(*item.family, device, item.problem);
  std::fputs((arguments.has("json") ? json_text(choice_json(item, device, choice), 2) + '\n'
                                    : choice_text(item, device, choice))
                 .c_str(),
             stdout);
  return 0;
}

}  // namespace

Command lookup_command() {
  return {"lookup", "Show which kernel serves a problem, and why",
          "hone lookup --family gemm --precision f32 -m 4096 -n 16 -k 4096 --transa T",
          Options{kFamilyOption,
                  kPrecisionOption,
                  kDeviceOption,
                  kSpecOption,
                  kSizeOption,
                  {"--json", "", "Print JSON", Option::Kind::flag}} +
              database_options() + problem_options(),
          run_lookup};
}

}  // namespace hone::cli
