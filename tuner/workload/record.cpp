#include "tuner/workload/record.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace hone::workload {
namespace {

// What rocblas-bench and hipblas-bench assume.
constexpr int64_t kBenchSize = 128;
constexpr int64_t kBenchStride = 16384;

// The keys that give the types of the data. In the vector routines, others are those of alpha or of the result.
std::vector<std::string_view> type_keys(const FunctionName& function) {
  if (function.routine == "scal") return {function.extended ? "btype" : "atype"};
  if (function.routine == "axpy" && function.extended) return {"btype", "ctype"};
  if (function.routine == "nrm2") return {"atype"};
  if (function.routine.starts_with("dot")) return {"atype", "btype"};
  return {"atype", "btype", "ctype", "dtype"};
}

// A blank problem with these types for A, B, C and any D, if they differ and the routine can mix them.
std::optional<Problem> mixed_problem(const Routine& routine, std::span<const std::string> types) {
  const auto first = routine.find_field(Field::Role::operand_type);
  if (!first || types.size() < 3 || types[2] != types.back() || (types[0] == types[1] && types[1] == types[2]))
    return std::nullopt;
  try {
    Problem problem = routine.blank(parse_precision(types[types[0] == types[1] ? 0 : 2]));
    for (size_t i = 0; i < 3; ++i) routine.assign(problem, *first + i, types[i]);
    Problem trial = problem;
    for (size_t field = 0; field < routine.fields().size(); ++field) {
      if (routine.requires_field(field)) trial[field] = 1;
    }
    static_cast<void>(routine.completed(trial));
    return problem;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

void Record::set(std::string_view key, std::string_view value) {
  if (value.empty()) return;
  entries_.push_back({plain_key(key), std::string(key), std::string(value)});
  if (entries_.back().key == "computetype" && is_tf32(value)) {
    entries_.back().used = true;
    return set("math", "tf32");
  }
  // To a benchmark, r is the precision. Beside an s, it is the height of a filter.
  if (key.size() > 1 || std::ranges::count(entries_, "s", &Entry::key) == 0) return;
  for (Entry& entry : entries_) {
    if (same_ignoring_case(entry.spelling, "r")) entry.key = "r";
  }
}

void Record::repeat(int64_t times) {
  if (times < 0 || static_cast<double>(times) * static_cast<double>(repeats_) > 0x1p53)
    throw Error("the count {} is outside the range from 0 to 2^53", times);
  repeats_ *= times;
}

// As on a command line, the last one counts.
template <typename Matches>
std::string_view Record::find_if(const Matches& matches) const {
  std::string_view value;
  for (const Entry& entry : entries_) {
    if (!matches(entry.key)) continue;
    entry.used = true;
    value = entry.value;
  }
  return value;
}

std::string_view Record::find(std::string_view key) const {
  return find_if([&](std::string_view own) { return own == key; });
}

// By its name, else from its list, else by an alias.
std::string_view Record::find(const Routine& routine, size_t field) const {
  const Field& known = routine.fields()[field];
  const Field unaliased{known.name, known.kind};
  const std::string_view own = find_if([&](std::string_view key) { return names_field(key, unaliased); });
  if (const std::string_view list = own.empty() && !known.list.empty() ? find(known.list) : ""; !list.empty()) {
    const std::vector<std::string_view> numbers = split(list, "[](),;xX \t\"");
    const auto most = std::ranges::count(routine.fields(), known.list, &Field::list);
    if (numbers.empty() || std::ssize(numbers) > most)
      throw Error("{} is '{}', not a list of 1 to {} numbers", known.list, excerpt(list), most);
    return known.place_in_list < numbers.size() ? numbers[numbers.size() - 1 - known.place_in_list] : "";
  }
  if (!own.empty() || known.aliases.empty()) return own;
  return find_if([&](std::string_view key) { return names_field(key, known); });
}

// The context's family, unless the record lacks a size that it requires, and has more that complete another family.
const Family& Record::implied_family(const Context& context) const {
  const auto count_required = [&](const Routine& routine, bool present) {
    size_t found = 0;
    for (size_t field = 0; field < routine.fields().size(); ++field) {
      const Field& known = routine.fields()[field];
      const auto gives = [&](const Entry& entry) {
        return names_field(entry.key, known) || (!known.list.empty() && entry.key == known.list);
      };
      found += routine.requires_field(field) && std::ranges::any_of(entries_, gives) == present ? 1 : 0;
    }
    return found;
  };
  if (count_required(*context.family->routine, false) == 0) return *context.family;
  const size_t given = count_required(*context.family->routine, true);
  const auto complete = std::ranges::find_if(context.families, [&](const Family& family) {
    return count_required(*family.routine, false) == 0 && count_required(*family.routine, true) > given;
  });
  return complete != context.families.end() ? *complete : *context.family;
}

std::vector<std::string> Record::types(const FunctionName& function) const {
  std::string_view shared = function.letter.empty() ? find("precision") : function.letter;
  if (shared.empty() && dialect_ == Dialect::hipblaslt) shared = "f16";
  if (shared.empty() && dialect_ == Dialect::rocblas) shared = "f32";
  // Older files give only the type of A, and tables may call their one type dtype.
  const bool dtype_is_shared = shared.empty() && find("atype").empty();
  if (shared.empty()) shared = find(dtype_is_shared ? "dtype" : "atype");
  std::vector<std::string> types;
  for (const std::string_view key : type_keys(function)) {
    const std::string_view own = find(key);
    if (key == "dtype" && (own.empty() || dtype_is_shared)) continue;
    std::string named = type_name(own.empty() || own == "same" ? shared : own);
    if (!named.empty()) types.push_back(std::move(named));
  }
  return types;
}

void Record::apply_dialect(const FunctionName& function, Problem& problem) const {
  using enum Field::Role;
  const Routine& routine = *function.family->routine;
  const auto fields = routine.fields();
  for (size_t field = 0; field < fields.size(); ++field) {
    const Field::Role role = fields[field].role;
    int64_t& value = problem[field];
    const bool is_stride = role == input_stride || role == output_stride;
    if ((role == batch && !function.batched) || (is_stride && !function.strided)) value = Problem::kUnset;
    const int64_t usual = routine.default_value(problem, field);
    if (value == Problem::kUnset && dialect_ == Dialect::rocblas) {
      if (usual == Problem::kUnset || role == leading_dimension) value = kBenchSize;
      if (is_stride && function.strided) value = kBenchStride;
    }
    // Inputs may share one matrix through a stride of 0, but results may not overlap.
    if (value == Problem::kUnset || role == leading_dimension || role == output_stride ||
        (role == input_stride && value != 0))
      value = std::max(value, usual);
    if (value == Problem::kUnset) throw Error("{} is missing", fields[field].name);
    if (fields[field].kind == Field::Kind::size && value > Routine::kMaxSize) return;
  }
}

void Record::derive_from_total(const Routine& routine, Problem& problem) const {
  const auto fields = routine.fields();
  for (size_t field = 0; field < fields.size(); ++field) {
    const std::string_view total =
        fields[field].total.empty() || problem[field] != Problem::kUnset ? "" : find(fields[field].total);
    if (total.empty()) continue;
    double value = parse_number(total).value_or(0);
    if (value < 1) throw Error("{} is '{}', not a number from 1 up", fields[field].total, excerpt(total));
    for (size_t other = 0; other < fields.size(); ++other) {
      if (fields[other].kind == Field::Kind::size) value /= static_cast<double>(std::max<int64_t>(1, problem[other]));
    }
    problem[field] = static_cast<int64_t>(std::clamp(value, 1.0, 0x1p53));
  }
}

// Other libraries have options that Hone lacks. They do not change which kernel is best, so only a flag is refused.
void Record::read_option(const Routine& routine, size_t field, Problem& problem) const {
  const std::string_view text = find(routine, field);
  try {
    if (!text.empty()) assign_field(routine, problem, field, text);
  } catch (const Error&) {
    for (const Entry& entry : entries_) {
      if (!names_field(entry.key, routine.fields()[field])) continue;
      if (dialect_ == Dialect::plain && entry.spelling.starts_with('-')) throw;
      entry.used = false;
    }
  }
}

void Record::read_problem(const FunctionName& function, Problem problem, const Context& context, Item& item) const {
  const Routine& routine = *function.family->routine;
  const bool is_logged = dialect_ != Dialect::plain;
  const auto fields = routine.fields();
  for (size_t field = 0; field < fields.size(); ++field) {
    const Field& known = fields[field];
    if (known.kind == Field::Kind::option) {
      if (known.role != Field::Role::operand_type) read_option(routine, field, problem);
      item.unstated[field] = problem[field] == Problem::kUnset;
      continue;
    }
    std::string_view text =
        known.role == Field::Role::operation && function.is_operation ? function.routine : find(routine, field);
    if (text.empty() && !known.list.empty() && routine.requires_field(field)) throw Error("{} is missing", known.list);
    item.unstated[field] = text.empty() && !is_logged;
    if (const std::string* fallback = context.defaults.find(known.name); text.empty() && fallback != nullptr)
      text = *fallback;
    if (is_logged && known.kind != Field::Kind::label && known.role != Field::Role::increment &&
        parse_integer(text).value_or(0) < 0)
      throw Skipped{formatted("an invalid call: {} is negative", known.name)};
    if (!text.empty()) assign_field(routine, problem, field, text);
  }
  if (is_logged) apply_dialect(function, problem);
  derive_from_total(routine, problem);
  try {
    item.problem = routine.completed(problem);
  } catch (const Error& failure) {
    if (is_logged) throw Skipped{formatted("an invalid call: {}", failure.what())};
    throw;
  }
}

Number Record::scalar(std::string_view key, Number otherwise) const {
  const auto given = find(key).empty() ? otherwise : parse_scalar(key, find(key));
  // Other libraries log NaN for a scalar that lies in device memory.
  if (!given && dialect_ == Dialect::plain) throw Error("{} is '{}', not a finite number", key, excerpt(find(key)));
  Number value = given.value_or(otherwise);
  const std::string imaginary = formatted("{}i", key);
  if (!find(imaginary).empty()) value.imag(parse_scalar(imaginary, find(imaginary)).value_or(0).real());
  return value;
}

int64_t Record::calls(const FunctionName& function) const {
  // A family without batches gets a call for each member.
  const bool counts_members =
      function.batched && (function.family == nullptr || !function.family->routine->find_field(Field::Role::batch));
  auto calls = static_cast<double>(repeats_);
  for (const std::string_view key : {"calls", "batchcount", "batch"}) {
    const std::string_view text = key == "calls" || counts_members ? find(key) : "";
    if (text.empty()) continue;
    const double count = parse_number(text).value_or(-1);
    if (count < 0 && dialect_ != Dialect::plain && parse_integer(text))
      throw Skipped{"an invalid call: a count is negative"};
    calls *= count;
    if (count < 0 || count != std::floor(count) || calls > 0x1p53)
      throw Error("{} is '{}', not a whole number from 0 to 2^53", key, excerpt(text));
  }
  if (calls == 0) throw Skipped{"never called"};
  return static_cast<int64_t>(calls);
}

void Record::add_parts(const FunctionName& function, Precision precision, Item item, Workload& workload,
                       const Context& context) const {
  std::vector<std::pair<const Family*, Problem>> parts;
  try {
    parts = context.composites.decompose(function.routine, precision, [&](std::string_view key) {
      const std::string spelt_out = key == "transa" ? "transposea" : formatted("size{}", key);
      return find_if(
          [&](std::string_view own) { return own == key || own == spelt_out || (key == "transa" && own == "trans"); });
    });
  } catch (const Error& failure) {
    if (dialect_ != Dialect::plain) throw Skipped{formatted("an invalid call: {}", failure.what())};
    throw;
  }
  std::erase_if(parts, [](const auto& part) { return part.first->routine->is_empty(part.second); });
  if (parts.empty()) throw Skipped{formatted("{} is too small to need a tuned kernel", function.routine)};
  for (const auto& part : parts) {
    std::tie(item.family, item.problem) = part;
    workload.add(item);
  }
}

void Record::add_to(Workload& workload, const Context& context) const {
  const bool is_named = !find("function").empty();
  FunctionName function =
      is_named ? parse_function_name(find("function"), context) : FunctionName{&implied_family(context)};
  if (!is_named || dialect_ == Dialect::plain) function.batched = function.strided = true;
  if (const std::string_view grouped = find("groupedgemm");
      !grouped.empty() && grouped != "0" && lower(grouped) != "false")
    throw Skipped{"grouped GEMM"};
  Item item{function.family, {}, {}, calls(function), {scalar("alpha", 1), scalar("beta", 0)}};
  if (const std::string_view origin = find("origin"); !origin.empty()) item.origin = slug(origin);

  std::vector<std::string> each_type = types(function);
  const auto mixed = function.family != nullptr ? mixed_problem(item.routine(), each_type) : std::nullopt;
  each_type.erase(std::unique(each_type.begin(), each_type.end()), each_type.end());
  const std::string named = join(each_type, "/");
  const auto known = mixed ? mixed->precision : find_precision(named);
  item.unstated[Problem::kMaxFields] = named.empty();
  const bool unnamed = named.empty() && !context.precisions.empty();
  std::bitset<kPrecisions.size()> added;
  for (const Precision wanted : unnamed ? context.precisions : std::vector{known.value_or(Precision::f32)}) {
    const auto served = function.family != nullptr ? item.routine().precision_for(wanted) : wanted;
    const Precision precision = served.value_or(Precision::f32);
    item.foreign_type = !named.empty() && !known ? named : served ? "" : std::string(name(wanted));
    if (served && added[static_cast<size_t>(precision)]) continue;
    if (served) added.set(static_cast<size_t>(precision));
    if (!is_complex(precision)) item.scalars = {item.scalars.alpha.real(), item.scalars.beta.real()};
    if (function.family == nullptr) {
      add_parts(function, precision, item, workload, context);
      continue;
    }
    read_problem(function, mixed.value_or(item.routine().blank(precision)), context, item);
    if (item.routine().is_empty(item.problem)) throw Skipped{"a size is 0"};
    workload.add(item);
  }
  // `hone problems` derives these two columns.
  for (const Entry& entry : entries_)
    workload.mention(entry.key, entry.spelling, entry.used || entry.key == "class" || entry.key == "tag");
}

}  // namespace hone::workload
