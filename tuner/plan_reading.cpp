// The plan files that people edit; docs/schemas/plan.schema.json describes them.
#include <algorithm>
#include <set>

#include "core/input/text_file.hpp"
#include "core/json.hpp"
#include "tuner/plan.hpp"

namespace hone::tuner {
namespace {

std::vector<Parameter> space_from(const Json& json) {
  std::vector<Parameter> space;
  for (const auto* kind : {"compiled", "free"}) {
    if (!json.contains(kind)) continue;
    for (const auto& entry : object_member(json, kind).items()) {
      std::set<int64_t> values;
      for_each_element(json[kind], entry.key(), [&](const Json& value) {
        if (!value.is_number_unsigned() || value > INT32_MAX)
          throw Error("{} is not a whole number from 0 to 2^31", excerpt(json_text(value)));
        values.insert(value.get<int64_t>());
      });
      if (values.empty() || values.size() > Space::kMaxValues)
        throw Error("{} needs from 1 to {} values", excerpt(entry.key()), Space::kMaxValues);
      space.push_back({entry.key(), {values.begin(), values.end()}, kind == std::string_view("compiled")});
    }
  }
  return space;
}

PlanGroup group_from(const Json& json, std::span<const Family> families) {
  if (optional_text(json, "format") != kPlanFormat) throw Error("not a tuning plan: 'format' is not {}", kPlanFormat);
  if (count_member(json, "schema") != kPlanSchema) throw Error("has a schema that this Hone does not read");
  const auto family = std::ranges::find(families, text_member(json, "family"), &Family::name);
  if (family == families.end()) throw Error("unknown family '{}'", excerpt(text_member(json, "family")));
  PlanGroup group{&*family, slug(optional_text(json, "class")), {}, {}, optional_text(json, "narrow") != "false"};
  const Precision named = parse_precision(text_member(json, "precision"));
  const Precision precision = family->routine->precision_for(named).value_or(named);
  for_each_element(json, "problems", [&](const Json& entry) {
    const Problem problem =
        family->routine->tuned_as(family->routine->parse(precision, Settings::parse(text_member(entry, "problem"))));
    if (family->routine->is_empty(problem)) throw Error("a size is 0");
    const double share = entry.contains("share") ? number_member(entry, "share") : 0;
    if (share < 0) throw Error("'share' is below 0");
    group.problems.push_back({problem, entry.contains("calls") ? count_member(entry, "calls") : 0, share});
  });
  for (const auto& kernel : object_member(json, "kernels").items()) {
    if (family->find_solver(kernel.key()) == nullptr)
      throw Error("{} has no kernel '{}'", family->name, excerpt(kernel.key()));
    group.spaces[kernel.key()] = located("kernels." + kernel.key(), [&] { return space_from(kernel.value()); });
  }
  return group;
}

}  // namespace

TuningPlan read_plan(const Path& path, std::span<const Family> families) {
  TuningPlan plan;
  // The folder that hone plan writes also receives the results and the database.
  for (const Path& file : files_under(is_directory(path / "plans") ? path / "plans" : path)) {
    if (file != path && file.extension() != ".json") continue;
    PlanGroup group = located(file.string(), [&] { return group_from(parse_json(TextFile(file).rest()), families); });
    if (!group.problems.empty()) plan.push_back(std::move(group));
  }
  if (plan.empty()) throw Error("{}: holds no plan with a problem in it", path.string());
  return plan;
}

}  // namespace hone::tuner
