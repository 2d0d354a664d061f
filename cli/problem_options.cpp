#include "cli/problem_options.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "core/error.hpp"
#include "kernels/catalogue.hpp"
#include "tuner/workload/generators.hpp"
#include "tuner/workload/reader.hpp"
#include "tuner/workload/record.hpp"

namespace hone::cli {
namespace {

std::string flag_for(std::string_view name) { return formatted("{}{}", name.size() == 1 ? "-" : "--", name); }

template <typename Predicate>
bool any_field(const Predicate& holds) {
  return std::ranges::any_of(
      kernels::catalogue(), [&](const Family& family) { return std::ranges::any_of(family.routine->fields(), holds); });
}

bool is_default_for_lists(const Option& option) {
  return any_field([&](const Field& field) { return field.name == option.key() && field.is_default_for_lists; });
}

// Such as "N, T or C", for each family where they differ.
std::string label_help(std::string_view name) {
  std::map<std::string_view, std::string_view> first_users;
  std::string each;
  for (const Family& family : kernels::catalogue()) {
    const auto field = family.routine->find_field(name);
    const std::string_view labels = field ? family.routine->fields()[*field].labels : "";
    if (!labels.empty() && first_users.try_emplace(labels, family.name).second)
      each += formatted("{}{} ({})", each.empty() ? "" : "; ", labels, family.name);
  }
  return first_users.empty() ? "" : formatted(": {}", first_users.size() == 1 ? first_users.begin()->first : each);
}

// Each field is listed under the first family that has it.
class FieldOptions {
 public:
  FieldOptions() {
    for (const Family& family : kernels::catalogue()) {
      std::vector<std::string> shared;
      for (const Field& field : family.routine->fields()) {
        if (taken_.contains(field.name) && field.kind != Field::Kind::layout) shared.push_back(flag_for(field.name));
      }
      const std::string_view heading =
          kept(formatted("One problem of {}{}{}", family.name, shared.empty() ? "" : ", with ", join(shared, " ")));
      for (const Field& field : family.routine->fields()) add(field, heading);
    }
  }

  Options options;

 private:
  std::string_view kept(std::string text) { return texts_.emplace_back(std::move(text)); }

  void add(const Field& field, std::string_view heading) {
    using enum Option::Kind;
    if (!field.list.empty() && taken_.insert(field.list).second) {
      options.push_back({kept(flag_for(field.list)), "N,...",
                         kept(formatted("As a list that ends with {}", flag_for(field.name))), value, heading});
    }
    if (!taken_.insert(field.name).second) return;
    std::string names = flag_for(field.name);
    for (const std::string_view alias : split(field.aliases)) {
      // Single letters have other meanings as flags.
      if (alias.size() > 1 && !any_field([&](const Field& other) { return other.name == alias; }))
        names += ',' + flag_for(alias);
    }
    options.push_back({kept(names), field.labels.empty() ? "N" : "WORD",
                       kept(formatted("{}{}", field.help, label_help(field.name))), value, heading});
  }

  /// Options only refer to their text.
  std::deque<std::string> texts_;
  std::set<std::string_view> taken_;
};

}  // namespace

const Options& problem_options() {
  static const FieldOptions fields;
  static const Options all =
      fields.options +
      grouped("Scalars", {{"--alpha", "X", "The factor of the product. Default: 1"},
                          {"--beta", "X", "The factor of the old result. Default: 0"},
                          {"--alphai", "X", "The imaginary part of alpha"},
                          {"--betai", "X", "The imaginary part of beta"}}) +
      grouped("As for hipblas-bench",
              {{"--function,-f", "NAME", "The routine. hipblas-bench's defaults then apply"},
               {"--compute_type,--compute_type_gemm", "TYPE", "The type of the sums in gemm_ex"}});
  return all;
}

bool names_one_problem(const Arguments& arguments) {
  return std::ranges::any_of(problem_options(), [&](const Option& option) {
    return arguments.has(option.key()) && !is_default_for_lists(option);
  });
}

Settings defaults_for_lists(const Arguments& arguments) {
  Settings defaults;
  for (const Option& option : problem_options()) {
    if (arguments.has(option.key()) && is_default_for_lists(option))
      defaults.set(option.key(), arguments.text(option.key()));
  }
  return defaults;
}

void add_listed_problems(const Arguments& arguments, const workload::Context& context, workload::Workload& workload) {
  std::optional<workload::InputFormat> format;
  if (arguments.has("input-format")) {
    const auto& names = workload::kInputFormatNames;
    format = static_cast<workload::InputFormat>(std::ranges::find(names, arguments.choice("input-format", names)) -
                                                names.begin());
  }
  for (const std::string_view key : {"files", "problems"}) {
    for (const std::string& path : arguments.list(key))
      std::ranges::for_each(workload::read_problems(path_from_utf8(path), context, workload, format), note);
  }
  for (const std::string& suite : arguments.list("suite"))
    std::ranges::for_each(workload::generate_suite(suite, context, workload), note);
}

void add_one_problem(const Arguments& arguments, const workload::Context& context, workload::Workload& workload) {
  using Dialect = workload::Record::Dialect;
  std::vector<std::pair<std::string, std::string>> values;
  for (const Option& option : problem_options())
    values.emplace_back(split(option.names, ",").front(), arguments.text(option.key()));
  workload::Record record(arguments.has("function") ? Dialect::rocblas : Dialect::plain);
  const std::vector<std::string> types = arguments.words("precision");
  if (types.size() == 1 && lower(types.front()) != "all") record.set("precision", types.front());
  try {
    for (const auto& [key, value] : values) record.set(key, value);
    record.add_to(workload, context);
    if (const auto ignored = workload.ignored(); !ignored.empty()) note("ignored: " + join(ignored, ", "));
  } catch (const Error& failure) {
    throw UsageError(failure.what());
  } catch (const workload::Skipped& skipped) {
    throw UsageError(skipped.reason);
  }
}

}  // namespace hone::cli
