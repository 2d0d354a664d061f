#include "workload/size_lists.hpp"

#include <algorithm>

#include "core/json.hpp"
#include "workload/record.hpp"

namespace hone::workload {
namespace {

constexpr std::array<std::string_view, 8> kTensileOrder = {"m", "n", "batch", "k", "ldd", "ldc", "lda", "ldb"};
constexpr size_t kTensileSizes = 4;

std::vector<int64_t> whole_numbers(const Json& list) {
  std::vector<int64_t> numbers;
  for (const Json& number : list) {
    if (!number.is_number_unsigned() || number > Routine::kMaxSize)
      throw Error(excerpt(json_text(number)), " is not a size");
    numbers.push_back(number.get<int64_t>());
  }
  return numbers;
}

// [a], [a, z], [a, step, z] or [a, step, growth, z].
std::vector<int64_t> range_values(const Json& item) {
  std::vector<int64_t> parts = whole_numbers(item);
  if (parts.empty() || parts.size() > 4) throw Error(excerpt(json_text(item)), " is not a range of 1 to 4 numbers");
  if (parts.size() == 1) return parts;
  int64_t step = parts.size() == 2 ? parts[0] : parts[1];
  const int64_t growth = parts.size() == 4 ? parts[2] : 0;
  if (step == 0 && growth == 0) throw Error("the range ", json_text(item), " has a step of 0");
  std::vector<int64_t> values;
  for (int64_t value = parts[0]; value <= parts.back() && values.size() <= kMaxGenerated; value += step, step += growth)
    values.push_back(value);
  return values;
}

std::vector<std::vector<int64_t>> expand_range(Json items) {
  while (items.size() < kTensileSizes) items.push_back(0U);
  std::vector<std::vector<int64_t>> rows = {{}};
  for (const Json& item : items) {
    if (!item.is_array()) {
      const auto source = static_cast<size_t>(whole_numbers(Json::array({item}))[0]);
      for (std::vector<int64_t>& row : rows) {
        if (source >= row.size()) throw Error("index ", source, " is copied before it is given");
        row.push_back(row[source]);
      }
      continue;
    }
    const std::vector<int64_t> values = range_values(item);
    if (values.size() * rows.size() > kMaxGenerated)
      throw Error("the range has more sizes than the limit of ", kMaxGenerated);
    std::vector<std::vector<int64_t>> longer;
    for (const int64_t value : values) {
      for (const std::vector<int64_t>& row : rows) longer.emplace_back(row).push_back(value);
    }
    rows = std::move(longer);
  }
  return rows;
}

}  // namespace

void SizeListReader::add(const std::vector<int64_t>& sizes, Workload& workload, const Context& context) const {
  if (sizes.size() != kTensileSizes && sizes.size() != kTensileOrder.size()) {
    throw Error("has ", counted(sizes.size(), "number"), ", not [m, n, batch, k] with or without ldd, ldc, lda, ldb");
  }
  Settings values = problem_type_;
  for (size_t i = 0; i < sizes.size(); ++i) values.set(kTensileOrder.at(i), sizes[i]);
  Record record(Record::Dialect::profile);
  for (const auto& [key, value] : values.entries()) record.set(key, value);
  record.add_to(workload, context);
}

bool SizeListReader::read(std::string_view line, Workload& workload, const Context& context) {
  line = trim(line.substr(0, line.find('#')), "- \t");
  const size_t colon = line.find(':');
  if (colon == std::string_view::npos) return false;
  const std::string key = lower(trim(line.substr(0, colon)));
  const std::string_view value = trim(line.substr(colon + 1));
  if (key == "transposea" || key == "transposeb" || key == "datatype") {
    problem_type_.set(key, value);
    return true;
  }
  if (key != "exact" && key != "range") return false;
  const Json list = parse_json(value);
  if (!list.is_array()) throw Error("expected a list in brackets");
  for (const auto& sizes :
       key == "exact" ? std::vector<std::vector<int64_t>>(1, whole_numbers(list)) : expand_range(list))
    add(sizes, workload, context);
  return true;
}

}  // namespace hone::workload
