#pragma once

#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "workload/workload.hpp"

namespace hone::workload {

/// One call as named values, whichever format it came from. It refers to the caller's text.
class Record {
 public:
  /// Whose conventions fill in what a line leaves out.
  enum class Dialect : uint8_t {
    plain,
    rocblas,    ///< sizes and leading dimensions of 128, strides of 16384; short ones are raised
    profile,    ///< short leading dimensions are raised
    hipblaslt,  ///< the same, and the type is f16
  };

  explicit Record(Dialect dialect = Dialect::plain) : dialect_(dialect) { values_.reserve(32); }

  /// Takes any spelling of a key, such as --transposeA, transA or trans_a. Empty values are ignored.
  void set(std::string_view key, std::string_view value);
  /// Multiplies the record's calls, as the count before a line of `uniq -c` does.
  void repeat(int64_t times) { repeats_ = times; }

  /// Throws if the record is not a valid problem, or a Skipped if it is another routine's.
  void add_to(Workload& workload, const Context& context) const;

 private:
  struct Function;
  [[nodiscard]] std::string_view find(std::string_view key) const;
  [[nodiscard]] Function function(const Context& context) const;
  [[nodiscard]] std::string type(const Function& function) const;
  void read_problem(const Function& function, Precision precision, const Context& context, Item& item) const;
  void derive_batch(const Routine& routine, Problem& problem) const;
  void apply_dialect(const Function& function, Problem& problem) const;
  [[nodiscard]] Number scalar(std::string_view key, Number otherwise) const;

  Dialect dialect_;
  int64_t repeats_ = 1;
  std::vector<std::pair<std::string, std::string_view>> values_;
};

/// Routine::assign for the spellings that people and spreadsheets use.
void assign_field(const Routine& routine, Problem& problem, size_t field, std::string_view text);

/// Lower case, without dashes, blanks and underscores, and with synonyms made one.
std::string plain_key(std::string_view key);

/// Hone's name for a type such as f32_r, double or fp16, or else the text in lower case.
std::string type_name(std::string_view text);

/// Why a line gives no problem although nothing is wrong with it.
struct Skipped {
  std::string reason;
};

}  // namespace hone::workload
