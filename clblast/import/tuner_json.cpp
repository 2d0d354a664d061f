// CLBlast's tuner files and its database.json.
#include <algorithm>
#include <charconv>

#include "clblast/families.hpp"
#include "clblast/import/readers.hpp"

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

using Assignment = std::pair<std::string_view, int64_t>;
using Assignments = std::vector<Assignment>;

// CLBlast's parameters are macros, so their names need no escaping.
constexpr auto is_name_letter = [](char c) {
  return (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || (c >= 'a' && c <= 'z');
};

// A tuner file, or a section of database.json: one family, precision, device and problem.
class Section {
 public:
  Section(const Json& json, Importer& importer) : importer_(importer) {
    std::string family = without_stage(text_member(json, "kernel_family"));
    if (family == "gemm_routine_single_size") family = "gemm_routine";
    Settings problem;
    for (const auto& entry : json.items()) {
      const std::string& key = entry.key();
      if (!key.starts_with("arg_")) continue;
      const std::string value = plain_text(entry.value());
      const bool is_scalar = key == "arg_alpha" || key == "arg_beta";
      if (is_scalar ? contains(lower(value), "nan") : trim(value).empty())
        throw Error("'{}' is '{}', not a number", excerpt(key), excerpt(value));
      // Scalars do not change which kernel is best, and releases print them differently.
      if (!is_scalar) problem.set(key.substr(4), value);
    }
    Results& results = clblast_results(importer, family, parse_precision(plain_text(member(json, "precision"))),
                                       spelling_in(json, importer.hints().device));
    if (const std::string driver = optional_text(json, "platform_version"); !driver.empty())
      results.drivers.insert(driver);
    family_ = find_clblast_family(family);
    trials_ = &results.problems[problem.text()];
    trials_->scores = family == "gemm_routine";
  }

  void add(std::string_view kernel, Assignments& parameters, double milliseconds) {
    std::erase_if(parameters, [](const Assignment& parameter) { return parameter.first == "PRECISION"; });
    for (const Assignment& later : later_parameters(*family_)) {
      if (std::ranges::count(parameters, later.first, &Assignment::first) == 0) parameters.push_back(later);
    }
    if (!std::ranges::is_sorted(parameters)) std::ranges::sort(parameters);
    // Kernels were renamed between releases, and all but Xdot's epilogue compete under one name.
    config_ = kernel == "XdotEpilogue" ? kernel : family_->kernel;
    for (std::string_view previous; const auto& [name, value] : parameters) {
      if (name == std::exchange(previous, name) || !std::ranges::all_of(name, is_name_letter))
        throw Error("'{}' is given twice, or is not a parameter's name", excerpt(name));
      std::array<char, 24> digits{'='};
      config_.push_back(' ');
      config_.append(name).append(digits.data(),
                                  std::to_chars(digits.data() + 1, digits.data() + digits.size(), value).ptr);
    }
    importer_.add_time(*trials_, config_, trials_->scores ? milliseconds : 1e3 * milliseconds);
  }

 private:
  Importer& importer_;
  const ClblastFamily* family_;
  Trials* trials_;
  std::string config_;
};

Assignment parameter_from(std::string_view name, std::string_view text) {
  const int64_t value = parse_integer(text).value_or(-1);
  if (value < 0) throw Error("{} is '{}', not a whole number from 0 up", excerpt(name), excerpt(text));
  return {name, value};
}

// A tuner writes an object for each result.
void read_object(const BulkValue& result, std::string_view kernel, Assignments& parameters, Section& section) {
  const BulkValue* values = result.find("parameters");
  const BulkValue* time = result.find("time");
  if (values == nullptr || !values->is_object()) throw Error("'parameters' is missing, or not an object");
  for (const auto [name, value] : values->members()) {
    parameters.push_back(value.is_count() ? Assignment(name, value.integer())
                                          : parameter_from(name, plain_text(value.converted())));
  }
  if (const BulkValue* own = result.find("kernel"); own != nullptr && own->is_string()) kernel = own->text();
  section.add(kernel, parameters,
              time != nullptr && time->is_number() ? time->number() : number_member(result.converted(), "time"));
}

// database.json has a pair, and lists the names once.
void read_pair(const BulkValue& result, const Json& json, Assignments& parameters, Section& section) {
  std::vector<const BulkValue*> pair;
  for (const BulkValue& element : result.elements()) pair.push_back(&element);
  if (pair.size() != 2 || !pair[0]->is_string() || !pair[1]->is_number())
    throw Error("is not a pair of values and a time");
  const Json& names = list_member(json, "parameter_names");
  const auto values = split(pair[0]->text(), ", ");
  if (values.size() != names.size())
    throw Error("has {} for {}", counted(values.size(), "value"), counted(names.size(), "parameter"));
  for (size_t i = 0; i < values.size(); ++i) {
    if (!names[i].is_string()) throw Error("parameter_names[{}] is not text", i);
    parameters.push_back(parameter_from(names[i].get_ref<const std::string&>(), values[i]));
  }
  section.add(optional_text(json, "kernel"), parameters, pair[1]->number());
}

template <typename Action>
void for_each_listed(const BulkValue& bulk, std::string_view key, const Action& action) {
  const BulkValue* list = bulk.find(key);
  if (list == nullptr || !list->is_array()) throw Error("'{}' is missing, or not a list", key);
  size_t i = 0;
  for (const BulkValue& element : list->elements()) {
    try {
      action(element);
      ++i;
    } catch (const std::exception& failure) {
      throw Error("{}[{}]: {}", key, i, failure.what());
    }
  }
}

}  // namespace

void read_clblast_tuner_file(const BulkValue& bulk, Importer& importer) {
  const Json json = bulk.converted({"results"});
  Section section(json, importer);
  const std::string kernel = optional_text(json, "kernel");
  Assignments parameters;
  for_each_listed(bulk, "results", [&](const BulkValue& result) {
    parameters.clear();
    if (result.is_array()) {
      read_pair(result, json, parameters, section);
    } else {
      read_object(result, kernel, parameters, section);
    }
  });
}

void read_clblast_database(const BulkValue& bulk, Importer& importer) {
  for_each_listed(bulk, "sections", [&](const BulkValue& section) {
    const BulkValue* name = section.find("clblast_device_name");
    if (name == nullptr || name->converted() != "default") read_clblast_tuner_file(section, importer);
  });
}

}  // namespace hone
