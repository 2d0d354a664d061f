// CLBlast's tuner files and its database.json.
#include "database/clblast_families.hpp"
#include "database/import/importer.hpp"

namespace hone {
namespace {

// The stages of one family are xgemm_1, xgemm_12 and so on.
std::string without_stage(std::string family) {
  const size_t end = family.find_last_not_of("0123456789");
  if (end != std::string::npos && end + 1 < family.size() && family[end] == '_') family.erase(end);
  return family;
}

Identity spelling_in(const Json& json, const Identity& hint) {
  if (json.contains("clblast_device_name")) {
    return {optional_text(json, "clblast_device_type"), optional_text(json, "clblast_device_vendor"),
            optional_text(json, "clblast_device_architecture"), text_member(json, "clblast_device_name")};
  }
  // Before 1.1.0 there is only what the driver reported, and an extra that depends on the vendor.
  Identity raw{optional_text(json, "device_type"), optional_text(json, "device_vendor"), hint.architecture,
               optional_text(json, "device")};
  if (raw.name.empty()) raw.name = hint.name;
  const std::string extra = optional_text(json, "device_extra_info");
  if (extra.starts_with("SM")) {
    raw.architecture = extra;
  } else if (raw.type == "GPU" && normalized(raw).vendor == "AMD") {
    raw.architecture = raw.name;
    if (!extra.empty()) raw.name = extra;
  }
  return as_clblast_spells(raw);
}

// A tuner file, or a section of database.json: one family, precision, device and problem.
class Section {
 public:
  Section(const Json& json, Importer& importer) : importer_(importer) {
    std::string family = without_stage(text_member(json, "kernel_family"));
    if (family == "gemm_routine_single_size") family = "gemm_routine";
    Settings problem;
    for (const auto& entry : json.items()) {
      // Scalars do not change which kernel is best, and releases print them differently.
      const std::string& key = entry.key();
      if (key.starts_with("arg_") && key != "arg_alpha" && key != "arg_beta")
        problem.set(key.substr(4), plain_text(entry.value()));
    }
    Results& results = importer.clblast(family, parse_precision(plain_text(member(json, "precision"))),
                                        spelling_in(json, importer.hints().device));
    if (const std::string driver = optional_text(json, "platform_version"); !driver.empty())
      results.drivers.insert(driver);
    family_ = find_clblast_family(family);
    trials_ = &results.problems[problem.text()];
    trials_->scores = family == "gemm_routine";
  }

  void add(std::string_view kernel, Settings parameters, double milliseconds) {
    parameters.erase("PRECISION");
    for (const auto& [name, value] : parameters.entries()) {
      if (parse_integer(value).value_or(-1) < 0)
        throw Error(excerpt(name), " is '", excerpt(value), "', not a whole number from 0 up");
    }
    if (family_->name == "xgemm" && parameters.find("GEMMK") == nullptr) parameters.set("GEMMK", 0);
    if (family_->name == "xgemm" && parameters.find("KREG") == nullptr) parameters.set("KREG", 1);
    // Kernels were renamed between releases, and all but Xdot's epilogue compete under one name.
    const Config config{std::string(kernel == "XdotEpilogue" ? kernel : family_->kernel), std::move(parameters)};
    importer_.add_time(*trials_, config, trials_->scores ? milliseconds : 1e3 * milliseconds);
  }

 private:
  Importer& importer_;
  const ClblastFamily* family_;
  Trials* trials_;
};

void read_results(const Json& json, Importer& importer) {
  Section section(json, importer);
  const std::string shared_kernel = optional_text(json, "kernel");
  for_each_element(json, "results", [&](const Json& result) {
    Settings parameters;
    if (!result.is_array()) {
      for (const auto& entry : object_member(result, "parameters").items())
        parameters.set(entry.key(), plain_text(entry.value()));
      const std::string kernel = optional_text(result, "kernel");
      return section.add(kernel.empty() ? shared_kernel : kernel, std::move(parameters), number_member(result, "time"));
    }
    if (result.size() != 2 || !result[0].is_string() || !result[1].is_number())
      throw Error("is not a pair of values and a time");
    const Json& names = list_member(json, "parameter_names");
    const auto values = split(result[0].get_ref<const std::string&>(), ", ");
    if (values.size() != names.size())
      throw Error("has ", counted(values.size(), "value"), " for ", counted(names.size(), "parameter"));
    for (size_t i = 0; i < values.size(); ++i) parameters.set(plain_text(names[i]), values[i]);
    section.add(shared_kernel, std::move(parameters), result[1].get<double>());
  });
}

}  // namespace

void read_clblast_tuner_file(const Json& json, Importer& importer) { read_results(json, importer); }

void read_clblast_database(const Json& json, Importer& importer) {
  for_each_element(json, "sections", [&](const Json& section) {
    if (optional_text(section, "clblast_device_name") != "default") read_results(section, importer);
  });
}

}  // namespace hone
