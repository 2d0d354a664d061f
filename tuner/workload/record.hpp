#pragma once

#include "tuner/workload/function_name.hpp"
#include "tuner/workload/spellings.hpp"

namespace hone::workload {

/// One call as named values, whichever format it came from.
class Record {
 public:
  /// Whose conventions fill in what a line leaves out. All but the first are other programs' records, which may hold
  /// calls that those programs then refused.
  enum class Dialect : uint8_t {
    plain,
    rocblas,    ///< sizes and leading dimensions of 128, strides of 16384; short ones are raised
    profile,    ///< short leading dimensions are raised
    hipblaslt,  ///< the same, and the type is f16
  };

  explicit Record(Dialect dialect = Dialect::plain) : dialect_(dialect) { entries_.reserve(32); }

  /// Takes any spelling of a key, such as --transposeA, transA or trans_a. Empty values are ignored.
  void set(std::string_view key, std::string_view value);
  /// Notes an option that has no value and no effect.
  void ignore(std::string_view key) { set(key, "true"); }
  /// Notes an option that the format's reader does not know, although it may be spelt like a field.
  void leave_out(std::string_view flag) { entries_.push_back({std::string(flag), std::string(flag), ""}); }
  /// Multiplies the record's calls, as the count before a line of `uniq -c` does.
  void repeat(int64_t times);

  /// Throws if the record is not a valid problem, or a Skipped if it is none for Hone.
  void add_to(Workload& workload, const Context& context) const;

  /// The last value of a plain key; empty if there is none. From then on the key counts as used.
  [[nodiscard]] std::string_view find(std::string_view key) const;
  [[nodiscard]] std::string_view last_key() const {
    return entries_.empty() ? std::string_view() : entries_.back().key;
  }

 private:
  struct Entry {
    std::string key, spelling, value;
    mutable bool used = false;
  };

  template <typename Matches>
  [[nodiscard]] std::string_view find_if(const Matches& matches) const;
  [[nodiscard]] std::string_view find(const Routine& routine, size_t field) const;
  [[nodiscard]] const Family& implied_family(const Context& context) const;
  /// Those of the operands, in their order; none if the record names no type.
  [[nodiscard]] std::vector<std::string> types(const FunctionName& function) const;

  [[nodiscard]] int64_t calls(const FunctionName& function) const;
  [[nodiscard]] Number scalar(std::string_view key, Number otherwise) const;
  void read_option(const Routine& routine, size_t field, Problem& problem) const;
  void read_problem(const FunctionName& function, Problem problem, const Context& context, Item& item) const;
  void derive_from_total(const Routine& routine, Problem& problem) const;
  void apply_dialect(const FunctionName& function, Problem& problem) const;
  void add_parts(const FunctionName& function, Precision precision, Item item, Workload& workload,
                 const Context& context) const;

  Dialect dialect_;
  int64_t repeats_ = 1;
  std::vector<Entry> entries_;
};

}  // namespace hone::workload
