#include "tuner/workload/formats/tensile.hpp"

#include "tuner/workload/formats/call_lines.hpp"

namespace hone::workload {
namespace {

using Numbers = std::vector<int64_t>;

constexpr std::array<std::string_view, 8> kTypeKeys = {"operationtype",     "datatype",   "destdatatype",
                                                       "transposea",        "transposeb", "complexconjugatea",
                                                       "complexconjugateb", "batched"};
// Tensile's types, in the order of their numbers.
constexpr std::array<std::string_view, 14> kTensileTypes = {"s", "d",  "c", "z",  "h",  "4xi8", "i",
                                                            "b", "i8", "x", "f8", "b8", "f8b8", "b8f8"};

int64_t whole_number(const YamlNode& node) {
  const auto number = parse_integer(node.text);
  // -1 stands for the default.
  if (!number || *number < -1) throw Error("'{}' is not a size", excerpt(node.text));
  return *number;
}

Numbers whole_numbers(const YamlNode& list) {
  if (list.kind != YamlNode::Kind::sequence) throw Error("expected a list in brackets");
  Numbers numbers;
  for (const YamlNode* element : list.children) numbers.push_back(whole_number(*element));
  return numbers;
}

// [a], [a, z], [a, step, z] or [a, step, growth, z].
Numbers range_values(const YamlNode& item) {
  Numbers parts = whole_numbers(item);
  if (parts.empty() || parts.size() > 4 || std::ranges::max(parts) > Routine::kMaxSize)
    throw Error("[{}] is not a range of 1 to 4 sizes", join(parts, ", "));
  if (parts.size() == 1) return parts;
  int64_t step = parts.size() == 2 ? parts[0] : parts[1];
  const int64_t growth = parts.size() == 4 ? parts[2] : 0;
  if (step < 0 || growth < 0 || step + growth == 0) throw Error("the range [{}] never ends", join(parts, ", "));
  Numbers values = {parts[0]};
  for (; values.back() + step <= parts.back() && values.size() <= kMaxGenerated; step += growth)
    values.push_back(values.back() + step);
  return values;
}

// A bare number copies the size at that index, and sizes that are left out copy the first.
std::vector<Numbers> expand_range(const YamlNode& range, size_t sizes) {
  if (range.kind != YamlNode::Kind::sequence || range.children.size() > sizes + 4)
    throw Error("expected a list of up to {} ranges", sizes + 4);
  std::vector<Numbers> rows = {{}};
  for (size_t index = 0; index < std::max(sizes, range.children.size()); ++index) {
    const YamlNode* item = index < range.children.size() ? range.children[index] : nullptr;
    if (item == nullptr || item->kind == YamlNode::Kind::scalar) {
      const auto source = static_cast<size_t>(item != nullptr ? whole_number(*item) : 0);
      if (source >= index) throw Error("index {} is copied before it is given", source);
      for (Numbers& row : rows) row.push_back(row[source]);
      continue;
    }
    const Numbers values = range_values(*item);
    if (values.size() * rows.size() > kMaxGenerated)
      throw Skipped{formatted("a range of more sizes than the limit of {}", kMaxGenerated)};
    std::vector<Numbers> longer;
    for (const int64_t value : values) {
      for (const Numbers& row : rows) longer.emplace_back(row).push_back(value);
    }
    rows = std::move(longer);
  }
  for (Numbers& row : rows) row.resize(sizes + 4, -1);
  return rows;
}

bool is_true(std::string_view text) { return text == "true" || text == "yes" || text == "on" || text == "1"; }

std::string_view type_letter(std::string_view text) {
  const int64_t number = parse_integer(text).value_or(-1);
  return number >= 0 && number < std::ssize(kTensileTypes) ? kTensileTypes.at(number) : text;
}

struct KeyedLine {
  explicit KeyedLine(std::string_view line) {
    const size_t colon = line.find(':');
    if (colon == std::string_view::npos) return;
    key = lower(trim(line.substr(0, colon), "- \t"));
    value = trim(line.substr(colon + 1));
  }

  /// In lower case; empty if the line has none.
  std::string key;
  std::string_view value;
};

}  // namespace

bool lists_tensile_sizes(std::string_view line) {
  const auto [key, value] = KeyedLine(line);
  if (key == "range") return value.starts_with('[') && trim(value.substr(1)).starts_with('[');
  return key == "exact" && (value.starts_with('[') || value.starts_with('{'));
}

bool sets_tensile_type(std::string_view line) {
  const auto [key, value] = KeyedLine(line.substr(0, line.find('#')));
  const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0; };
  const std::string_view word = trim(value, "\"'");
  return std::ranges::count(kTypeKeys, key) > 0 && !word.empty() && std::ranges::all_of(word, is_in_word);
}

std::string TensileReader::type_value(std::string_view key) const {
  const std::string* value = type_.find(key);
  return value != nullptr ? *value : "";
}

// Tensile's defaults hold in a whole problem type. A bare list of sizes is taken to have batches.
bool TensileReader::is_batched() const {
  return type_value("batched").empty() ? type_value("operationtype").empty() : is_true(type_value("batched"));
}

// The sizes are m, n, batch and k, or m, n and k; then may come ldd, ldc, lda and ldb.
void TensileReader::add(const Numbers& sizes, Record record) {
  if (sizes.size() != 3 && sizes.size() != 4 && sizes.size() != 7 && sizes.size() != 8)
    throw Error("has {}, not [m, n, batch, k] with or without ldd, ldc, lda, ldb", counted(sizes.size(), "number"));
  std::vector<std::string_view> keys = {"m", "n", "batch", "k", "", "ldc", "lda", "ldb"};
  if (sizes.size() % 4 == 3) std::erase(keys, "batch");
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (!keys[i].empty() && (sizes[i] >= 0 || !keys[i].starts_with("ld")))
      record.set(keys[i], std::to_string(sizes[i]));
  }
  const bool is_whole = !type_value("operationtype").empty();
  for (const char operand : {'a', 'b'}) {
    const std::string transposed = type_value(formatted("transpose{}", operand));
    if (transposed.empty() && !is_whole) continue;
    const bool conjugated = is_true(type_value(formatted("complexconjugate{}", operand)));
    record.set(formatted("trans{}", operand),
               (transposed.empty() ? operand == 'b' : is_true(transposed)) ? (conjugated ? "C" : "T") : "N");
  }
  record.set("precision", type_letter(type_value("datatype")));
  record.set("c_type", type_letter(type_value("destdatatype")));
  record.set("function", "gemm_strided_batched");
  findings_.add(record);
}

void TensileReader::add_exact(const YamlNode& exact) {
  Record record(Record::Dialect::profile);
  for (const auto& [key, value] : exact.entries()) {
    const std::string name = lower(key);
    if (name == "sizes" || name == "stridesd") continue;
    if (name != "stridesa" && name != "stridesb" && name != "stridesc") {
      value->kind == YamlNode::Kind::scalar ? record.set(key, value->text) : record.ignore(key);
      continue;
    }
    // Between elements, columns and matrices.
    Numbers strides = whole_numbers(*value);
    strides.resize(3, -1);
    if (strides[0] > 1) throw Skipped{"a stride within a column, which BLAS lacks"};
    if (strides[1] >= 0) record.set(formatted("ld{}", name.back()), std::to_string(strides[1]));
    if (strides[2] >= 0) record.set(formatted("stride_{}", name.back()), std::to_string(strides[2]));
  }
  const YamlNode* sizes = exact.kind == YamlNode::Kind::mapping ? exact.find("sizes") : &exact;
  if (sizes == nullptr) throw Error("'sizes' is missing");
  add(whole_numbers(*sizes), std::move(record));
}

bool TensileReader::take_type(std::string_view key, const YamlNode& value) {
  if (std::ranges::count(kTypeKeys, lower(key)) == 0 || value.kind != YamlNode::Kind::scalar) return false;
  type_.set(lower(key), lower(value.text));
  return true;
}

bool TensileReader::take_sizes(std::string_view key, const YamlNode& value) {
  const std::string name = lower(key);
  if (name != "exact" && name != "range" && name != "conv") return false;
  if (const std::string operation = type_value("operationtype");
      name == "conv" || (!operation.empty() && operation != "gemm"))
    throw Skipped{"a convolution or tensor contraction"};
  if (name == "exact") {
    add_exact(value);
    return true;
  }
  size_t empty = 0;
  for (const Numbers& sizes : expand_range(value, is_batched() ? 4 : 3)) {
    const bool has_zero = std::count(sizes.begin(), sizes.end() - 4, 0) > 0;
    if (has_zero) {
      ++empty;
    } else {
      add(sizes, Record(Record::Dialect::profile));
    }
  }
  if (empty > 0) throw Skipped{"a size is 0"};
  return true;
}

// A problem type governs the rest of the list that it stands in.
void TensileReader::read(const YamlNode& node) {
  if (node.kind == YamlNode::Kind::sequence) {
    const Settings outer = type_;
    for (const YamlNode* element : node.children) read(*element);
    type_ = outer;
    return;
  }
  bool is_call = true;
  findings_.at_line(node.line, [&] {
    const std::optional<Record> call = profile_call(node);
    is_call = call.has_value();
    if (call) findings_.add(*call);
  });
  if (is_call) return;
  if (node.find("OperationType") != nullptr) type_ = {};
  const auto entries = node.entries();
  for (const auto& [key, value] : entries) take_type(key, *value);
  if (const YamlNode* type = node.find("ProblemType")) read(*type);
  for (const auto& entry : entries) {
    bool is_sizes = true;
    findings_.at_line(node.line, [&] { is_sizes = take_sizes(entry.first, *entry.second); });
    if (!is_sizes && !same_ignoring_case(entry.first, "ProblemType")) read(*entry.second);
  }
}

bool TensileReader::read_line(std::string_view line) {
  const auto [key, text] = KeyedLine(line);
  if (key != "exact" && key != "range" && std::ranges::count(kTypeKeys, key) == 0) return false;
  std::optional<Yaml> value;
  try {
    value.emplace(text);
  } catch (const Error&) {
    throw Error("'{}' is not valid YAML", excerpt(line));
  }
  if (value->documents().children.empty()) throw Error("{} has no value", key);
  return take_type(key, *value->documents().children[0]) || take_sizes(key, *value->documents().children[0]);
}

}  // namespace hone::workload
