#pragma once

#include <bitset>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/family.hpp"

namespace hone::workload {

/// A distinct problem, and how often it is solved.
struct Item {
  const Family* family = nullptr;
  Problem problem;
  /// The type as the file names it if Hone has no such precision, such as "i8_r"; otherwise empty.
  std::string foreign_type;
  int64_t calls = 1;
  /// Those of its first call.
  Scalars scalars;
  /// Names the generator that made it, for routines whose tags say so.
  std::string origin = {};
  /// The fields that its source left to their defaults, and after them the precision.
  std::bitset<Problem::kMaxFields + 1> unstated = {};

  [[nodiscard]] const Routine& routine() const { return *family->routine; }
  [[nodiscard]] std::string type() const {
    return foreign_type.empty() ? std::string(name(problem.precision)) : foreign_type;
  }
  /// Distinct for distinct problems.
  [[nodiscard]] std::string tag() const;
  /// The tag in a list of problems, where a routine may follow its field's convention.
  [[nodiscard]] std::string list_tag() const {
    return foreign_type.empty() ? routine().list_tag(problem, origin) : tag();
  }
};

/// Problems in the order they first appear. Equal ones add up their calls.
class Workload {
 public:
  static constexpr size_t kMaxProblems = 2'000'000;
  static constexpr size_t kMaxMentions = 200;

  void add(Item item);
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }

  /// Notes a column or option of the source, as the user spelt it.
  void mention(const std::string& key, std::string_view spelling, bool used);
  /// Takes over another's mentions.
  void mention(const Workload& other);
  /// The columns and options that no problem used, in the order they first appear.
  [[nodiscard]] std::vector<std::string> ignored() const;

 private:
  struct Mention {
    size_t order;
    std::string spelling;
    bool used;
  };

  std::unordered_map<std::string, Mention> mentions_;
  std::vector<Item> items_;
  std::map<std::tuple<const Family*, Problem, std::string>, size_t> places_;
};

/// Routines such as trsm, which have no family and run as problems of others.
struct Composites {
  /// Gives an argument's text by its name; empty if it is absent.
  using Arguments = std::function<std::string_view(std::string_view)>;

  bool (*has)(std::string_view routine) = nullptr;
  std::vector<std::pair<const Family*, Problem>> (*decompose)(std::string_view routine, Precision,
                                                              const Arguments&) = nullptr;
};

/// What problems are read against.
struct Context {
  std::span<const Family> families;
  /// For a problem that does not name its family.
  const Family* family = nullptr;
  /// A problem that does not name its type is made in each of these; empty means f32.
  std::vector<Precision> precisions;
  /// For other fields that a problem leaves out, such as the transposes of a bare list of sizes.
  Settings defaults;
  Composites composites = {};
};

}  // namespace hone::workload
