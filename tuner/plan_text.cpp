#include "core/json.hpp"
#include "tuner/plan.hpp"

namespace hone::tuner {

// One line for each parameter and each problem, which a pretty-printer would spread over many.
std::string plan_text(const PlanGroup& group) {
  std::vector<std::string> kernels;
  for (const auto& [kernel, space] : group.spaces) {
    std::array<std::vector<std::string>, 2> lines;
    for (const Parameter& parameter : space) {
      lines.at(parameter.compiled ? 0 : 1)
          .push_back(formatted("\n        {}: [{}]", json_text(parameter.name), join(parameter.values, ", ")));
    }
    kernels.push_back(
        formatted("\n    {}: {{\n      \"compiled\": {{{}\n      }},\n      \"free\": {{{}\n      }}\n    }}",
                  json_text(kernel), join(lines[0], ","), join(lines[1], ",")));
  }
  std::vector<std::string> problems;
  for (const PlannedProblem& planned : group.problems) {
    problems.push_back(formatted("\n    {{\"problem\": {}, \"calls\": {}, \"share\": {}}}",
                                 json_text(group.family->routine->describe(planned.problem).text()), planned.calls,
                                 planned.share));
  }
  return formatted(
      "{{\n  \"format\": \"{}\",\n  \"schema\": {},\n  \"family\": \"{}\",\n  \"precision\": \"{}\",\n  \"class\": "
      "\"{}\",\n  \"narrow\": {},\n  \"kernels\": {{{}\n  }},\n  \"problems\": [{}\n  ]\n}}\n",
      kPlanFormat, kPlanSchema, group.family->name, name(group.precision()), group.size_class,
      group.narrow ? "true" : "false", join(kernels, ","), join(problems, ","));
}

}  // namespace hone::tuner
