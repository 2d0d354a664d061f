#include "tuner/workload/function_name.hpp"

namespace hone::workload {
namespace {

// Each way in which the name can be a precision's letter and a routine.
std::vector<std::pair<std::string_view, std::string>> readings_of(std::string_view name) {
  std::vector<std::pair<std::string_view, std::string>> readings = {{"", std::string(name)}};
  if (name.size() < 3) return readings;
  const std::string_view two = name.substr(0, 2);
  if (find_precision(name.substr(0, 1))) readings.emplace_back(name.substr(0, 1), name.substr(1));
  // As in idamax.
  if (name[0] == 'i' && find_precision(name.substr(1, 1)))
    readings.emplace_back(name.substr(1, 1), formatted("i{}", name.substr(2)));
  // A real result of complex data, as in dznrm2.
  if (two == "sc" || two == "dz") readings.emplace_back(name.substr(1, 1), name.substr(2));
  // A real factor for complex data, as in zdscal; and bfdot.
  if (two == "cs" || two == "zd" || two == "bf") readings.emplace_back(name.substr(0, 1), name.substr(2));
  return readings;
}

}  // namespace

FunctionName parse_function_name(std::string_view text, const Context& context) {
  const std::string full = lower(text);
  std::string_view name = full == "matmul" ? "gemm_strided_batched" : std::string_view(full);
  if (name.starts_with("rocblas_") || name.starts_with("hipblas_")) name.remove_prefix(8);
  FunctionName function{
      .batched = contains(name, "_batched"), .strided = contains(name, "_strided"), .extended = contains(name, "_ex")};
  for (const std::string_view suffix : {"_64", "_ex3", "_ex", "_batched", "_strided"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  for (auto& [letter, routine] : readings_of(name)) {
    // The complex routines that do not conjugate.
    if (routine == "dotu" || routine == "geru") routine.pop_back();
    function.letter = letter;
    function.routine = routine;
    for (const Family& family : context.families) {
      const auto field = family.routine->find_field(Field::Role::operation);
      const auto operations = split(field ? family.routine->fields()[*field].labels : "");
      function.family = &family;
      if (routine == family.name) return function;
      function.is_operation = std::ranges::count(operations, routine) > 0;
      if (function.is_operation) return function;
    }
    function.family = nullptr;
    if (context.composites.has != nullptr && context.composites.has(routine)) return function;
  }
  throw Skipped{formatted("Hone has no family for {}", excerpt(name, 30))};
}

}  // namespace hone::workload
