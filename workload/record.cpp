#include "workload/record.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "workload/transforms.hpp"

namespace hone::workload {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

constexpr std::array<Spelling, 21> kSynonyms = {{
    {"f", "function"},        {"rocblasfunction", "function"},
    {"family", "function"},   {"routine", "function"},
    {"r", "precision"},       {"datatype", "precision"},
    {"sizem", "m"},           {"sizen", "n"},
    {"sizek", "k"},           {"transposea", "transa"},
    {"transposeb", "transb"}, {"at", "transa"},
    {"bt", "transb"},         {"batchcount", "batch"},
    {"batchsize", "batch"},   {"batches", "batch"},
    {"count", "calls"},       {"counts", "calls"},
    {"callcount", "calls"},   {"nbatch", "batch"},
    {"lengths", "length"},
}};

constexpr std::array<Spelling, 12> kTypeNames = {{
    {"f16_r", "f16"},
    {"bf16_r", "bf16"},
    {"f32_r", "f32"},
    {"f64_r", "f64"},
    {"f32_c", "c32"},
    {"f64_c", "c64"},
    {"half", "f16"},
    {"float", "f32"},
    {"single", "f32"},
    {"double", "f64"},
    {"i_r32", "i32_r"},
    {"bfloat16", "bf16"},
}};

template <size_t Count>
std::string translated(std::string word, const std::array<Spelling, Count>& spellings) {
  const auto known = std::ranges::find(spellings, word, &Spelling::first);
  return known != spellings.end() ? std::string(known->second) : word;
}

// Tables of transposes often hold booleans, and a transform's direction is often the sign of its exponent.
std::string_view label_for(const Field& field, std::string_view text) {
  const std::string word = lower(text);
  if (field.name == "direction")
    return word == "-1" ? "forward" : word == "1" || word == "+1" || word == "inverse" ? "backward" : text;
  const bool is_switch = field.labels.starts_with("false");
  if (word == "0" || word == "false" || word == "no") return is_switch ? "false" : "N";
  if (word == "1" || word == "true" || word == "yes") return is_switch ? "true" : "T";
  return text;
}

}  // namespace

// Spreadsheets write 1024 as 1024.0 or 1.024E+03.
void assign_field(const Routine& routine, Problem& problem, size_t field, std::string_view text) {
  const Field& known = routine.fields()[field];
  if (known.kind == Field::Kind::label) return routine.assign(problem, field, label_for(known, text));
  // "1.000" could be one or a thousand.
  const size_t point = text.find('.');
  const bool ambiguous = point != std::string_view::npos && text.size() - point == 4 && point <= 3;
  const auto number = parse_integer(text) || ambiguous ? std::nullopt : parse_number(text);
  const bool whole = number && *number == std::floor(*number) && std::abs(*number) < 0x1p53;
  routine.assign(problem, field, whole ? std::to_string(static_cast<int64_t>(*number)) : std::string(text));
}

std::string type_name(std::string_view text) {
  std::string word = translated(lower(text), kTypeNames);
  if (word.starts_with("fp") && find_precision('f' + word.substr(2))) word.erase(1, 1);
  const auto precision = find_precision(word);
  return precision ? std::string(name(*precision)) : excerpt(word, 24);
}

std::string plain_key(std::string_view key) {
  std::string plain;
  for (const char c : key) {
    if (c != '-' && c != '_' && c != ' ') plain += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return translated(std::move(plain), kSynonyms);
}

struct Record::Function {
  const Family* family;
  std::string letter;  ///< the precision in a name such as sgemm
  bool batched = true;
  bool strided = true;
  /// Set if the name is that of one of the family's operations, such as scal.
  std::string_view operation = {};
};

void Record::set(std::string_view key, std::string_view value) {
  if (value.empty()) return;
  std::string plain = plain_key(key);
  if (!lists_axes(plain)) return void(values_.emplace_back(std::move(plain), value));
  for (auto& entry : axis_values(plain, value)) values_.push_back(std::move(entry));
}

std::string_view Record::find(std::string_view key) const {
  // As on a command line, the last one counts.
  const auto entry =
      std::find_if(values_.rbegin(), values_.rend(), [&](const auto& value) { return value.first == key; });
  return entry != values_.rend() ? entry->second : std::string_view();
}

Record::Function Record::function(const Context& context) const {
  const std::string full = lower(find("function"));
  std::string_view name = full == "matmul" ? "gemm_strided_batched" : std::string_view(full);
  // A table of matrices may have a column of other lengths.
  if (name.empty() && !find("nx").empty() && find("m").empty() && find("n").empty()) name = kTransformFamily;
  if (name.empty()) return {context.family, ""};
  if (name.starts_with("rocblas_") || name.starts_with("hipblas_")) name.remove_prefix(8);
  const bool batched = contains(name, "_batched") || dialect_ == Dialect::plain;
  const bool strided = contains(name, "_strided") || dialect_ == Dialect::plain;
  for (const std::string_view suffix : {"_64", "_ex3", "_ex", "_batched", "_strided"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  const bool may_have_letter = !name.empty() && find_precision(name.substr(0, 1));
  for (const size_t letters : {0, 1}) {
    if (letters > 0 && !may_have_letter) break;
    const std::string letter(name.substr(0, letters));
    for (const Family& family : context.families) {
      if (name.substr(letters) == family.name) return {&family, letter, batched, strided};
      const auto field = family.routine->find_field("op");
      for (const std::string_view operation : split(field ? family.routine->fields()[*field].labels : "")) {
        if (name.substr(letters) == operation) return {&family, letter, batched, strided, operation};
      }
    }
  }
  throw Skipped{concat("Hone has no family for ", excerpt(name, 30))};
}

std::string Record::type(const Function& function) const {
  std::string_view shared = function.letter.empty() ? find("precision") : function.letter;
  if (shared.empty() && dialect_ == Dialect::hipblaslt) shared = "f16";
  if (shared.empty() && dialect_ == Dialect::rocblas) shared = "f32";
  // Older files give only the type of A, and tables may call their one type dtype.
  if (shared.empty()) shared = find("atype").empty() ? find("dtype") : find("atype");
  std::vector<std::string> types;
  for (const std::string_view key : {"atype", "btype", "ctype", "dtype"}) {
    const std::string_view own = find(key);
    std::string named = type_name(!own.empty() ? own : key == "dtype" && !types.empty() ? types.back() : shared);
    if (types.empty() || types.back() != named) types.push_back(std::move(named));
  }
  return join(types, "/");
}

void Record::apply_dialect(const Function& function, Problem& problem) const {
  const Routine& routine = *function.family->routine;
  const auto fields = routine.fields();
  for (size_t field = 0; field < fields.size(); ++field) {
    const std::string_view name = fields[field].name;
    int64_t& value = problem[field];
    const bool is_ld = name.starts_with("ld");
    const bool is_stride = name.starts_with("stride");
    if ((name == "batch" && !function.batched) || (is_stride && !function.strided)) value = Problem::kUnset;
    const int64_t usual = routine.default_value(problem, field);
    if (value == Problem::kUnset && dialect_ == Dialect::rocblas && (usual == Problem::kUnset || is_ld)) value = 128;
    if (value == Problem::kUnset && dialect_ == Dialect::rocblas && is_stride && function.strided) value = 16384;
    // Inputs may share one matrix through a stride of 0, but results may not overlap.
    if (value == Problem::kUnset || is_ld || (is_stride && (value != 0 || name == "stride_c")))
      value = std::max(value, usual);
    if (value == Problem::kUnset) throw Error(name, " is missing");
    if (fields[field].kind == Field::Kind::size && value > Routine::kMaxSize) return;
  }
}

// `points` asks for the batch that has so many points in all.
void Record::derive_batch(const Routine& routine, Problem& problem) const {
  const auto batch = routine.find_field("batch");
  if (find("points").empty() || !batch || problem[*batch] != Problem::kUnset) return;
  double count = parse_number(find("points")).value_or(0);
  if (count < 1) throw Error("points is '", excerpt(find("points")), "', not a number from 1 up");
  for (const int64_t size : routine.sizes(problem)) count /= static_cast<double>(std::max<int64_t>(1, size));
  problem[*batch] = static_cast<int64_t>(std::clamp(count, 1.0, 0x1p53));
}

void Record::read_problem(const Function& function, Precision precision, const Context& context, Item& item) const {
  const Routine& routine = *function.family->routine;
  Problem problem = routine.blank(precision);
  const auto fields = routine.fields();
  for (size_t field = 0; field < fields.size(); ++field) {
    std::string key(fields[field].name);
    std::erase(key, '_');
    std::string_view text = key == "op" && !function.operation.empty() ? function.operation : find(key);
    if (text.empty() && key == "nx" && find("m").empty() && find("k").empty()) text = find("n");
    if (text.empty() && key == "nx") throw Error("length is missing");
    item.unstated[field] = text.empty() && dialect_ == Dialect::plain;
    if (const std::string* fallback = context.defaults.find(fields[field].name); text.empty() && fallback != nullptr)
      text = *fallback;
    if (!text.empty()) assign_field(routine, problem, field, text);
  }
  if (dialect_ != Dialect::plain) apply_dialect(function, problem);
  if (function.family->name == kTransformFamily) derive_batch(routine, problem);
  item.problem = routine.completed(problem);
}

// Takes "2", "(1:0)" and "'(1: 0)'".
Number Record::scalar(std::string_view key, Number otherwise) const {
  const auto parts = split(find(key), "'(): ");
  if (parts.empty()) return otherwise;
  const auto real = parse_number(parts[0]);
  const std::string_view imaginary = parts.size() > 1 ? parts[1] : find(concat(key, 'i'));
  if (!real) return otherwise;
  // Old half-precision logs print 1.0 as its bit pattern.
  return {*real == 15360 ? 1 : *real, parse_number(imaginary).value_or(0)};
}

void Record::add_to(Workload& workload, const Context& context) const {
  const Function called = function(context);
  Item item{called.family, {}, {}, repeats_, {scalar("alpha", 1), scalar("beta", 0)}};
  if (const std::string_view calls = find("calls"); !calls.empty()) {
    const double count = parse_number(calls).value_or(-1);
    if (count < 0 || count != std::floor(count) || count * static_cast<double>(repeats_) > 0x1p53) {
      throw Error("calls is '", excerpt(calls), "', not a whole number from 0 to 2^53");
    }
    item.calls *= static_cast<int64_t>(count);
  }
  if (item.calls == 0) throw Skipped{"never called"};

  const std::string named = type(called);
  const auto known = find_precision(named);
  item.unstated[Problem::kMaxFields] = named.empty();
  if (const std::string_view origin = find("origin"); !origin.empty()) item.origin = slug(origin);
  const bool unnamed = named.empty() && !context.precisions.empty();
  std::bitset<kPrecisions.size()> added;
  for (const Precision wanted : unnamed ? context.precisions : std::vector{known.value_or(Precision::f32)}) {
    const auto served = item.routine().precision_for(wanted);
    const Precision precision = served.value_or(Precision::f32);
    item.foreign_type = !named.empty() && !known ? named : served ? "" : std::string(name(wanted));
    if (served && added[static_cast<size_t>(precision)]) continue;
    if (served) added.set(static_cast<size_t>(precision));
    read_problem(called, precision, context, item);
    if (!is_complex(precision)) item.scalars = {item.scalars.alpha.real(), item.scalars.beta.real()};
    if (item.routine().flops(item.problem) == 0) throw Skipped{"a size is 0"};
    workload.add(item);
  }
}

}  // namespace hone::workload
