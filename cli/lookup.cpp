#include "cli/lookup.hpp"

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/spec_options.hpp"
#include "cli/tables.hpp"
#include "kernels/common/features.hpp"
#include "kernels/spec/commands.hpp"
#include "runtime/cuda/driver.hpp"
#include "runtime/opencl/devices.hpp"
#include "runtime/opencl/probing.hpp"

namespace hone::cli {
namespace {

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
      {"problem", formatted("{} {} {}", item.family->name, item.type(), item.routine().describe(item.problem).text())},
      {"device", label(device.identity)},
      {"config", choice.config.text()},
      {"source", choice.source},
      {"device match", device_reason(choice.device_match)},
      {"size match", formatted("{}: {}", name(choice.size_match), size_reason(choice))}};
  if (item.family->is_from_spec() && !choice.schedule.launches.empty())
    rows.push_back({"options", std::string(trim(choice.schedule.launches.front().program.options))});
  for (const Launch& launch : choice.schedule.launches)
    rows.push_back({"launch", formatted("{}, {}{}{}{}{}", launch.kernel, launch.groups.text(),
                                        launch.groups == Extent() ? " group of " : " groups of ",
                                        launch.group_size.text(), launch.detail.empty() ? "" : "; ", launch.detail)});
  return aligned_table(rows, "ll");
}

// A device that is not present is as the database describes it.
Device absent_device(const Arguments& arguments, const Selector& selector) {
  std::map<Identity, std::optional<Capabilities>> known;
  std::set<Identity> names;
  for (const Precision precision : kPrecisions) {
    for (const KnownDevice& device : selector.devices(precision)) {
      names.insert(device.identity);
      unite(known[device.identity], device.capabilities);
    }
  }
  const auto named = named_device(names, arguments.text("device"));
  if (!named) refuse_device(arguments);
  if (!known[*named]) note("the database does not describe this device, so it is taken for a common one of its type");
  Device device = KnownDevice{*named, known[*named]}.as_device();
  if (!has_group(*named, DeviceMatch::architecture)) return device;
  // Results list only the features that their run asked about, and all devices of an architecture have the same.
  for (const auto& [other, capabilities] : known) {
    if (capabilities && group_of(other, DeviceMatch::architecture) == group_of(*named, DeviceMatch::architecture))
      device.features.insert(capabilities->features.begin(), capabilities->features.end());
  }
  return device;
}

Device device_to_explain(const Arguments& arguments, const Selector& selector, std::span<const Probe> probes,
                         const workload::Item& item) {
  const auto present = present_device(arguments);
  if (!present) return absent_device(arguments, selector);
  const Session session(*present);
  Programs programs(session.context, session.device, DiskCache::for_user());
  return probed_device(programs, probes, {item.problem.precision, item.routine().computed_in(item.problem)});
}

// As the generated header takes a name. Without one, CUDA's first device, or a Runner's only one.
Device device_by_name(const Arguments& arguments, const Selector& selector, const spec::Spec& spec) {
  const std::string name = arguments.text("device");
  if (spec.language == spec::Language::cuda && (name.empty() || (parse_integer(name) && name.size() <= 2))) {
    const std::vector<Device> present = cuda::all_devices();
    return present[choose_device(present, name)];
  }
  std::set<Identity> known;
  for (const KnownDevice& device : selector.devices(spec.precision())) known.insert(device.identity);
  if (name.empty() && known.size() != 1) throw UsageError("name the device with --device");
  const std::optional<Identity> tuned = name.empty() ? *known.begin() : named_device(known, name);
  Device device = spec::unseen_device(spec, tuned.value_or(normalized({"gpu", "", "", name})));
  // What it has run, it has the shared memory for.
  if (tuned) device.local_bytes = INT32_MAX;
  return device;
}

int run_lookup(const Arguments& arguments) {
  if (names_other_family(arguments)) return look_up_default(arguments);
  const auto spec = spec_from(arguments);
  if (!spec && !names_a_workload(arguments)) throw UsageError("name the problem with -m, -n and -k, or --length");
  const std::vector<workload::Item> items =
      spec ? spec_problems(arguments, *spec) : workload_from(arguments, "", families_from(arguments));
  if (items.size() > 1) throw UsageError("lookup explains one problem in one precision");
  const workload::Item& item = items.front();
  if (!item.foreign_type.empty()) throw Error("Hone has no kernels for the type {}", item.foreign_type);
  const Selector selector = spec ? spec_selector(arguments, *spec) : selector_from(arguments);
  const Device device = spec && spec->spec().language != spec::Language::opencl
                            ? device_by_name(arguments, selector, spec->spec())
                            : device_to_explain(arguments, selector, spec ? spec->probes() : kernels::probes(), item);
  Choice choice = selector.choose(*item.family, device, item.problem);
  // A Runner's launches are its own affair.
  if (spec && spec->spec().language == spec::Language::runner) choice.schedule.launches.clear();
  std::fputs((arguments.has("json") ? json_text(choice_json(item, device, choice), 2) + '\n'
                                    : choice_text(item, device, choice))
                 .c_str(),
             stdout);
  return 0;
}

}  // namespace

std::string device_reason(DeviceMatch match) {
  constexpr std::array reasons = {"this device was tuned",
                                  "from other devices of its architecture",
                                  "from other devices of its vendor and type",
                                  "from other devices of its type",
                                  "from devices of all kinds",
                                  "nothing that was tuned applies"};
  return formatted("{}: {}", name(match), reasons.at(static_cast<size_t>(match)));
}

std::optional<cl::Device> present_device(const Arguments& arguments) {
  try {
    return find_device(arguments.text("device"));
  } catch (const Error&) {
    if (!arguments.has("device") || (parse_integer(arguments.text("device")) && arguments.text("device").size() <= 2))
      throw;
    return std::nullopt;
  }
}

void refuse_device(const Arguments& arguments) {
  note("no device in the database has that name; hone db list shows them");
  find_device(arguments.text("device"));
  throw Error("no device matches '{}'", excerpt(arguments.text("device")));
}

Command lookup_command() {
  return {"lookup", "Show which kernel serves a problem, and why",
          "hone lookup --family gemm --precision f32 -m 4096 -n 16 -k 4096 --transa T",
          Options{kFamilyOption,
                  kPrecisionOption,
                  {"--device", "DEVICE", "An index or part of a name, also of one that is only in the database"},
                  kSpecOption,
                  kUncheckedOption,
                  kSizeOption,
                  {"--json", "", "Print JSON", Option::Kind::flag}} +
              database_options() + problem_options(),
          run_lookup};
}

}  // namespace hone::cli
