#include "tuner/workload/spellings.hpp"

#include "core/error.hpp"

namespace hone::workload {
namespace {

// A word, and its other spellings between blanks.
using Spellings = std::pair<std::string_view, std::string_view>;

constexpr std::array<Spellings, 7> kKeys = {{
    {"function", "f rocblasfunction family routine"},
    {"precision", "r datatype"},
    {"calls", "count counts callcount"},
    {"length", "lengths"},
    {"atype", "inputtype inputdtype indtype adtype"},
    {"btype", "bdtype"},
    {"ctype", "outputtype outputdtype outdtype outtype cdtype"},
}};

constexpr std::array<Spellings, 7> kTypes = {{
    {"f16", "f16_r half fp16 float16 r_16f"},
    {"bf16", "bf16_r bfloat16 r_16bf"},
    {"f32", "f32_r float single fp32 float32 r_32f"},
    {"f64", "f64_r double fp64 float64 r_64f"},
    {"c32", "f32_c complex64 cfloat complexsingle complex<float> c_32f"},
    {"c64", "f64_c complex128 cdouble complexdouble complex<double> c_64f"},
    {"i32_r", "i_r32"},
}};

bool has_word(std::string_view words, std::string_view word) {
  for (size_t at = 0; !word.empty() && (at = words.find(word, at)) != std::string_view::npos; ++at) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

std::string translated(std::string word, std::span<const Spellings> all) {
  for (const auto& [meant, others] : all) {
    if (has_word(others, word)) return std::string(meant);
  }
  return word;
}

// Whether the key is one of the names, if case and underscores do not count. Long logs ask this very often.
bool is_among(std::string_view key, std::string_view names) {
  size_t matched = 0;
  for (const char c : names) {
    if (c == ' ' && matched == key.size()) return true;
    if (c == '_') continue;
    const bool continues = matched < key.size() && key[matched] == (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    matched = c == ' ' ? 0 : continues ? matched + 1 : key.size() + 1;
  }
  return matched == key.size() && matched > 0;
}

// "1.000" and "1,000" could be one or a thousand.
bool could_be_thousands(std::string_view text, char mark) {
  const size_t at = text.find(mark);
  return at != std::string_view::npos && text.size() - at == 4 && at <= 3;
}

}  // namespace

std::string plain_key(std::string_view key) {
  std::string plain = lower(key);
  std::erase_if(plain, [](char c) { return c == '-' || c == '_' || c == ' '; });
  return translated(std::move(plain), kKeys);
}

bool names_field(std::string_view key, const Field& field) {
  return is_among(key, field.name) || is_among(key, field.aliases);
}

bool names_list(std::string_view key, std::span<const Family> families, bool of_sizes) {
  return !key.empty() && std::ranges::any_of(families, [&](const Family& family) {
    return std::ranges::any_of(family.routine->fields(), [&](const Field& field) {
      return field.list == key && (!of_sizes || field.kind == Field::Kind::size);
    });
  });
}

std::string type_name(std::string_view text) {
  // As in torch.float16 and c10::complex<float>.
  const std::string word = translated(lower(text.substr(text.find_last_of(".:") + 1)), kTypes);
  const auto precision = find_precision(word);
  return precision ? std::string(name(*precision)) : excerpt(word.empty() ? text : word, 24);
}

bool is_tf32(std::string_view type) {
  const std::string word = lower(type);
  return contains(word, "tf32") || contains(word, "xf32") || word.ends_with("32xf");
}

void assign_field(const Routine& routine, Problem& problem, size_t field, std::string_view text) {
  const Field& known = routine.fields()[field];
  if (!known.labels.empty()) {
    const std::string wanted = lower(text) + '=';
    for (const std::string_view synonym : split(known.synonyms)) {
      if (synonym.starts_with(wanted)) text = synonym.substr(wanted.size());
    }
    return routine.assign(problem, field, text);
  }
  // Spreadsheets write 1024 as 1024.0 or 1.024E+03.
  const auto number = parse_integer(text) || could_be_thousands(text, '.') ? std::nullopt : parse_number(text);
  const bool whole = number && *number == std::floor(*number) && std::abs(*number) < 0x1p53;
  routine.assign(problem, field, whole ? std::to_string(static_cast<int64_t>(*number)) : std::string(text));
}

std::optional<Number> parse_scalar(std::string_view key, std::string_view text) {
  const std::string word = lower(text);
  if (contains(word, "nan") || word.ends_with("inf")) return std::nullopt;
  const auto parts = split(text, contains(text, "(") ? "'():, " : "': ");
  std::array<double, 2> values{};
  bool readable = !parts.empty() && parts.size() <= values.size();
  for (size_t i = 0; readable && i < parts.size(); ++i) {
    std::string part(parts[i]);
    if (!could_be_thousands(part, ',') || trim(part, "-").starts_with("0,")) std::ranges::replace(part, ',', '.');
    readable = parse_number(part).has_value();
    values.at(i) = parse_number(part).value_or(0);
  }
  if (!readable) throw Error("{} is '{}', not a number such as 0.5, or a pair such as (1:0)", key, excerpt(text));
  // Old half-precision logs print 1.0 as its bit pattern.
  constexpr double kBitsOfHalfOne = 15360;
  return Number(values[0] == kBitsOfHalfOne ? 1 : values[0], values[1]);
}

}  // namespace hone::workload
