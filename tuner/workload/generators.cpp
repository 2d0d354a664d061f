// Suites are JSON, and docs/workloads.md describes each generator. Generators pass rows of named
// values to each other; only the finished rows are read as problems.
#include "tuner/workload/generators.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "core/input/text_file.hpp"
#include "core/json.hpp"
#include "tuner/workload/formats/tensile.hpp"
#include "tuner/workload/reader.hpp"
#include "tuner/workload/record.hpp"
#include "tuner/workload/sources.hpp"

namespace hone::workload {
namespace {

using Rows = std::vector<Settings>;

constexpr int kMaxSuiteDepth = 32;
// Suites that name each other twice over could otherwise take for ever without yielding a row.
constexpr size_t kMaxGeneratorSteps = 10 * kMaxGenerated;

struct SuiteFile {
  Json suites;
  Path folder;
};

void check_count(size_t rows) {
  if (rows > kMaxGenerated) throw Error("more problems than the limit of {}", kMaxGenerated);
}

Json as_list(const Json& value) { return value.is_array() ? value : Json::array({value}); }

// Every combination of the listed values, for fields that a row does not have yet.
Rows crossed(Rows rows, const Json& lists) {
  if (!lists.is_object()) throw Error("{} is not an object of fields", excerpt(json_text(lists)));
  for (const auto& field : lists.items()) {
    Rows longer;
    for (const Settings& row : rows) {
      for (const Json& value :
           row.find(field.key()) != nullptr ? Json::array({*row.find(field.key())}) : as_list(field.value())) {
        longer.emplace_back(row).set(field.key(), plain_text(value));
        check_count(longer.size());
      }
    }
    rows = std::move(longer);
  }
  return rows;
}

Json sweep_values(const Json& sweep, bool geometric) {
  const int64_t from = count_member(sweep, "from");
  const int64_t to = count_member(sweep, "to");
  const char* key = geometric ? "radix" : "step";
  const int64_t step = sweep.contains(key) ? count_member(sweep, key) : geometric ? 2 : from;
  if (from < 1 || step < (geometric ? 2 : 1)) throw Error("a sweep from {} with {} {} never ends", from, key, step);
  Json values = Json::array();
  for (int64_t value = from; value <= to;
       value = geometric ? (value > to / step ? to + 1 : value * step) : value + step) {
    values.push_back(value);
    check_count(values.size());
  }
  return values;
}

// A transform's lengths move together until one passes its bound. The defaults are rocFFT's.
Json swept_lengths(const Json& sweep, bool geometric) {
  const Json from = as_list(sweep.value("from", Json(2U)));
  const Json to = as_list(sweep.value("to", Json(1024U)));
  const auto rank =
      sweep.contains("rank") ? static_cast<size_t>(count_member(sweep, "rank")) : std::max(from.size(), to.size());
  const auto suits = [&](const Json& bounds) { return bounds.size() == 1 || bounds.size() == rank; };
  if (rank < 1 || rank > 3 || !suits(from) || !suits(to))
    throw Error("needs 1 to 3 lengths, with a bound for each or one for all");
  Json lengths = Json::array();
  for (size_t axis = 0; axis < rank; ++axis) {
    Json own = sweep;
    own.update({{"from", from[axis % from.size()]}, {"to", to[axis % to.size()]}});
    const Json values = sweep_values(own, geometric);
    while (lengths.size() > values.size()) lengths.erase(lengths.size() - 1);
    for (size_t i = 0; i < (axis == 0 ? values : lengths).size(); ++i) lengths[i].push_back(values[i]);
  }
  return lengths;
}

// A key such as "m n" moves those fields together.
Rows swept(const Json& axes, bool geometric, std::span<const Family> families) {
  Rows rows(1);
  for (const auto& axis : axes.items()) {
    const bool sweeps = axis.value().is_object();
    const auto sweep = names_list(plain_key(axis.key()), families, true) ? swept_lengths : sweep_values;
    const Json values =
        sweeps ? located(axis.key(), [&] { return sweep(axis.value(), geometric); }) : as_list(axis.value());
    for (Settings& row : rows) {
      if (sweeps && geometric) row.set("origin", "radix" + plain_text(axis.value().value("radix", Json(2U))));
    }
    check_count(rows.size() * values.size());
    Rows longer;
    for (const Settings& row : rows) {
      for (const Json& value : values) {
        Settings& extended = longer.emplace_back(row);
        for (const std::string_view field : split(axis.key(), " ,")) extended.set(field, plain_text(value));
      }
    }
    rows = std::move(longer);
  }
  return rows;
}

Rows tabled(const Json& table) {
  const Json& columns = list_member(table, "columns");
  Rows rows;
  for_each_element(table, "rows", [&](const Json& cells) {
    if (!cells.is_array() || cells.size() != columns.size())
      throw Error("is not a list of {}", counted(columns.size(), "value"));
    Settings& row = rows.emplace_back();
    for (size_t i = 0; i < cells.size(); ++i) row.set(plain_text(columns[i]), plain_text(cells[i]));
  });
  return rows;
}

// Log-uniform, and the same on every platform.
Rows sampled(const Json& sample) {
  std::mt19937_64 random(static_cast<uint64_t>(sample.contains("seed") ? count_member(sample, "seed") : 1));
  const auto count = static_cast<size_t>(count_member(sample, "count"));
  check_count(count);
  Rows rows(count);
  for (Settings& row : rows) {
    for (const auto& field : object_member(sample, "fields").items()) {
      const Json& bounds = field.value();
      if (!bounds.is_object()) {
        const Json values = as_list(bounds);
        if (values.empty()) throw Error("'{}' has no values", excerpt(field.key()));
        row.set(field.key(), plain_text(values[random() % values.size()]));
        continue;
      }
      const auto from = static_cast<double>(std::max<int64_t>(1, count_member(bounds, "from")));
      const auto to = static_cast<double>(count_member(bounds, "to"));
      const auto value =
          static_cast<int64_t>(from * std::pow((to + 1) / from, static_cast<double>(random() >> 11U) * 0x1p-53));
      row.set(field.key(), round_up(value, std::max<int64_t>(
                                               1, bounds.contains("multiple") ? count_member(bounds, "multiple") : 1)));
    }
  }
  return rows;
}

// A value that the field cannot have stays as it is, as it may be meant for another family.
std::string as_hone_spells(const Routine& routine, std::string_view key, const std::string& text) {
  if (key == "precision") {
    const auto named = find_precision(type_name(text));
    const auto served = named ? routine.precision_for(*named) : std::nullopt;
    return served ? std::string(name(*served)) : type_name(text);
  }
  const auto field = routine.find_field(key);
  if (!field) return text;
  try {
    Problem problem;
    assign_field(routine, problem, *field, text);
    return routine.value_text(problem, *field);
  } catch (const Error&) {
    return text;
  }
}

bool passes(std::span<const Family> families, const Item& item, const std::string& key, const Json& condition) {
  const Routine& routine = item.routine();
  const auto field = routine.find_field(key);
  std::string text;
  if (field) text = routine.value_text(item.problem, *field);
  if (key == "precision") text = item.type();
  if (text.empty()) text = routine.property(item.problem, key);
  if (key == "class") text = routine.size_class(item.problem);
  if (key == "calls") text = std::to_string(item.calls);
  if (key == "flops") text = number_text(routine.flops(item.problem));
  if (key == "bytes") text = number_text(routine.bytes(item.problem));
  const auto has_field = [&](const Family& family) {
    return family.routine->find_field(key) || !family.routine->property({}, key).empty();
  };
  if (text.empty() && std::ranges::any_of(families, has_field)) return false;
  if (text.empty()) throw Error("cannot filter on '{}'", excerpt(key));
  if (!condition.is_object()) {
    const Json allowed = as_list(condition);
    return std::any_of(allowed.begin(), allowed.end(), [&](const Json& value) {
      return same_ignoring_case(as_hone_spells(routine, key, plain_text(value)), text);
    });
  }
  const double value = parse_number(text).value_or(0);
  return (!condition.contains("from") || value >= number_member(condition, "from")) &&
         (!condition.contains("to") || value <= number_member(condition, "to"));
}

// What the file left out stays out, so that `with` can supply it.
Settings row_of(const Item& item) {
  Settings row = item.routine().describe(item.problem);
  const auto fields = item.routine().fields();
  for (size_t field = 0; field < fields.size(); ++field) {
    if (item.unstated[field]) row.erase(fields[field].name);
  }
  row.set("family", item.family->name);
  if (!item.unstated[Problem::kMaxFields]) row.set("precision", item.type());
  row.set("calls", item.calls);
  return row;
}

class Generator {
 public:
  explicit Generator(const Context& context) : context_(context) {}

  Rows suite(std::string_view reference, const SuiteFile& home, int depth) {
    if (const size_t colon = reference.rfind(':'); colon != std::string_view::npos) {
      const Path path = home.folder / path_from_utf8(reference.substr(0, colon));
      return located(path.string(), [&] {
        const SuiteFile file{object_member(parse_json(TextFile(path).rest()), "suites"), path.parent_path()};
        if (!file.suites.contains(reference.substr(colon + 1)))
          throw Error("has no suite '{}'; it has {}", excerpt(reference.substr(colon + 1)), names_in(file));
        return suite(reference.substr(colon + 1), file, depth);
      });
    }
    const SuiteFile& owner = home.suites.contains(reference) ? home : shipped_;
    if (!owner.suites.contains(reference))
      throw UsageError("unknown suite '{}': use {}, or FILE:NAME", excerpt(reference), names_in(shipped_));
    if (std::ranges::count(open_, &owner.suites[std::string(reference)]) > 0)
      throw Error("suite '{}' includes itself", excerpt(reference));
    open_.push_back(&owner.suites[std::string(reference)]);
    Rows rows =
        located(formatted("suite '{}'", excerpt(reference)), [&] { return generate(*open_.back(), owner, depth + 1); });
    open_.pop_back();
    return rows;
  }

  void add(const Settings& row, Workload& workload) const {
    try {
      Record record;
      for (const auto& [key, value] : row.entries()) record.set(key, value);
      record.add_to(workload, context_);
    } catch (const Skipped& skipped) {
      throw Error("problem '{}': {}", excerpt(row.text(), 120), skipped.reason);
    } catch (const Error& failure) {
      throw Error("problem '{}': {}", excerpt(row.text(), 120), failure.what());
    }
  }

  [[nodiscard]] const SuiteFile& shipped() const { return shipped_; }
  std::vector<std::string> notes;

 private:
  static std::string names_in(const SuiteFile& file) {
    std::vector<std::string> names;
    for (const auto& entry : file.suites.items()) names.push_back(excerpt(entry.key()));
    return join(names, ", ");
  }

  Rows generate(const Json& node, const SuiteFile& home, int depth) {
    if (depth > kMaxSuiteDepth) throw Error("generators nest deeper than the limit of {}", kMaxSuiteDepth);
    Rows rows = node.is_string()  ? suite(plain_text(node), home, depth)
                : node.is_array() ? chained(node, home, depth)
                                  : source(node, home, depth);
    if (node.contains("with")) rows = crossed(std::move(rows), node["with"]);
    if (node.contains("where")) rows = filtered(rows, object_member(node, "where"));
    steps_ += rows.size() + 1;
    if (steps_ > kMaxGeneratorSteps)
      throw Error("generators pass on more rows than the limit of {}", kMaxGeneratorSteps);
    return rows;
  }

  Rows chained(const Json& nodes, const SuiteFile& home, int depth) {
    Rows rows;
    for (const Json& node : nodes) {
      for (Settings& row : generate(node, home, depth + 1)) rows.push_back(std::move(row));
      check_count(rows.size());
    }
    return rows;
  }

  Rows source(const Json& node, const SuiteFile& home, int depth) {
    const size_t modifiers = node.count("with") + node.count("where") + node.count("about");
    if (node.is_object() && node.size() == modifiers + 1) {
      if (node.contains("of")) return generate(node["of"], home, depth + 1);
      if (node.contains("list")) return listed(node);
      if (node.contains("table")) return tabled(object_member(node, "table"));
      if (node.contains("file"))
        return from_file(home.folder / path_from_utf8(text_member(node, "file")), node.value("with", Json::object()));
      if (node.contains("range")) return swept(object_member(node, "range"), false, context_.families);
      if (node.contains("radix")) return swept(object_member(node, "radix"), true, context_.families);
      if (node.contains("sample")) return sampled(object_member(node, "sample"));
    }
    throw Error("{} needs exactly one of: of, list, table, file, range, radix, sample; beside with, where and about",
                excerpt(json_text(node)));
  }

  [[nodiscard]] Rows listed(const Json& node) const {
    Rows rows;
    for_each_element(node, "list", [&](Json entry) {
      // As rocFFT exports its problems: a list of lengths is one value, and null is none.
      for (auto field = entry.begin(); entry.is_object() && field != entry.end();) {
        if (field->is_array() && names_list(plain_key(field.key()), context_.families)) *field = json_text(*field);
        field = field->is_null() ? entry.erase(field) : std::next(field);
      }
      for (Settings& row : entry.is_string() ? Rows{Settings::parse(plain_text(entry))} : crossed(Rows(1), entry))
        rows.push_back(std::move(row));
      check_count(rows.size());
    });
    return rows;
  }

  Rows from_file(const Path& path, const Json& with) {
    Context context{context_.families, context_.family, {}, {}, context_.composites};
    for (const Family& family : context.families) {
      if (with.is_object() && same_ignoring_case(optional_text(with, "family"), family.name)) context.family = &family;
    }
    Workload workload;
    for (std::string& note : read_problems(path, context, workload)) notes.push_back(std::move(note));
    Rows rows;
    for (const Item& item : workload.items()) rows.push_back(row_of(item));
    return rows;
  }

  [[nodiscard]] Rows filtered(const Rows& rows, const Json& conditions) const {
    Rows kept;
    for (const Settings& row : rows) {
      Workload single;
      add(row, single);
      for (const Item& item : single.items()) {
        bool wanted = true;
        for (const auto& condition : conditions.items())
          wanted = passes(context_.families, item, condition.key(), condition.value()) && wanted;
        if (wanted) kept.emplace_back(row).set("precision", item.type());
      }
    }
    return kept;
  }

  const Context& context_;
  SuiteFile shipped_{parse_json(sources::suites)["suites"], {}};
  std::vector<const Json*> open_;
  size_t steps_ = 0;
};

}  // namespace

std::vector<std::string> generate_suite(std::string_view suite, const Context& context, Workload& workload) {
  Generator generator(context);
  const Rows rows = generator.suite(suite, generator.shipped(), 0);
  if (rows.empty()) throw Error("suite '{}' yields no problem", suite);
  // A problem that two parts of a suite both yield is still called once, unless the suite counts calls.
  Workload distinct;
  located(formatted("suite '{}'", suite), [&] {
    for (const Settings& row : rows) generator.add(row, distinct);
  });
  const bool counts_calls = std::ranges::any_of(rows, [](const Settings& row) { return row.find("calls") != nullptr; });
  for (Item item : distinct.items()) {
    if (!counts_calls) item.calls = 1;
    workload.add(std::move(item));
  }
  if (const auto ignored = distinct.ignored(); !ignored.empty())
    generator.notes.push_back(formatted("suite '{}': ignored: {}", suite, join(ignored, ", ")));
  return generator.notes;
}

std::map<std::string, std::string> shipped_suites() {
  std::map<std::string, std::string> descriptions;
  const Json suites = parse_json(sources::suites)["suites"];
  for (const auto& suite : suites.items()) descriptions[suite.key()] = optional_text(suite.value(), "about");
  return descriptions;
}

}  // namespace hone::workload
