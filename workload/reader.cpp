#include "workload/reader.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "core/error.hpp"
#include "input/text_file.hpp"
#include "workload/bench_lines.hpp"
#include "workload/size_lists.hpp"
#include "workload/table_reader.hpp"
#include "workload/transforms.hpp"

namespace hone::workload {
namespace {

constexpr size_t kMaxReasons = 12;
// The lines that are remembered grow with the distinct problems, not with the file.
constexpr size_t kSpareLines = 10'000;
constexpr size_t kMaxKeptLength = 2048;

class FileReader {
 public:
  FileReader(const Context& context, bool lists_transforms) : context_(context), lists_transforms_(lists_transforms) {}

  void read(const Path& path) {
    TextFile file(path);
    while (const auto line = file.next_line()) {
      try {
        read_line(*line);
      } catch (const Skipped& skipped) {
        skip(skipped.reason, file.line_number());
      } catch (const Error& failure) {
        throw Error("line ", file.line_number(), ": ", failure.what());
      }
    }
  }

  /// Whether lines were passed over that a later line showed to be transforms.
  [[nodiscard]] bool missed_transforms() const { return lists_transforms_ && has_bare_numbers_; }
  [[nodiscard]] const Workload& found() const { return found_; }

  /// Empty if no line was skipped.
  [[nodiscard]] std::string skipped_lines() const {
    size_t total = 0;
    std::vector<std::string> parts;
    for (const auto& [reason, lines] : skipped_) {
      total += lines.count;
      parts.push_back(
          concat(lines.count, ' ', reason, " (", lines.count == 1 ? "line " : "from line ", lines.first, ')'));
    }
    return total == 0 ? "" : concat("skipped ", counted(total, "line"), ": ", join(parts, ", "));
  }

 private:
  struct Lines {
    size_t count = 0;
    size_t first = 0;
  };

  void read_line(std::string_view line) {
    const std::string_view content = trim(line);
    if (content.empty()) return;
    if (content.starts_with('#')) {
      if (contains(content, "-bench")) throw Skipped{"commented out"};
      return;
    }
    if (read_call(content)) return;
    if (!size_lists_.read(content, found_, context_) && !tables_.read(line, found_, context_) &&
        !read_transform(content))
      throw Skipped{"not a call or a row of sizes"};
  }

  // Bare numbers could also be a table of other sizes that lacks its header.
  bool read_transform(std::string_view line) {
    const bool certain = contains(lower(line), "nbatch");
    if (!certain && !lists_transforms_) {
      if (line.find_first_not_of("0123456789,; \t\"") != std::string_view::npos) return false;
      has_bare_numbers_ = true;
      throw Skipped{"of bare numbers, which need a header, or --family fft if they are lengths"};
    }
    const auto record = listed_transform(line);
    lists_transforms_ = lists_transforms_ || record;
    if (record) record->add_to(found_, context_);
    return record.has_value();
  }

  // A long log repeats few lines, so each is parsed once.
  bool read_call(std::string_view line) {
    auto known = calls_.find(line);
    if (known == calls_.end()) {
      const auto record = logged_call(line);
      if (!record) return false;
      if (lines_.size() > kSpareLines + 2 * found_.items().size() || line.size() > kMaxKeptLength)
        return record->add_to(found_, context_), true;
      Workload own;
      record->add_to(own, context_);
      known = calls_.emplace(lines_.emplace_back(line), own.items()).first;
    }
    for (const Item& item : known->second) found_.add(item);
    return true;
  }

  void skip(const std::string& reason, size_t line) {
    const bool listed = skipped_.size() < kMaxReasons || skipped_.contains(reason);
    ++skipped_.try_emplace(listed ? reason : "for other reasons", Lines{0, line}).first->second.count;
  }

  const Context& context_;
  bool lists_transforms_;
  bool has_bare_numbers_ = false;
  Workload found_;
  std::deque<std::string> lines_;
  std::unordered_map<std::string_view, std::vector<Item>> calls_;
  SizeListReader size_lists_;
  TableReader tables_;
  std::map<std::string, Lines> skipped_;
};

}  // namespace

std::vector<std::string> read_problems(const Path& path, const Context& context, Workload& workload) {
  std::vector<std::string> notes;
  bool any = false;
  for (const Path& file : files_under(path)) {
    std::optional<FileReader> reader(std::in_place, context, context.family->name == kTransformFamily);
    located(file.string(), [&] {
      reader->read(file);
      if (reader->missed_transforms() && is_regular_file(file)) reader.emplace(context, true).read(file);
    });
    for (const Item& item : reader->found().items()) workload.add(item);
    const bool empty = reader->found().items().empty();
    const std::string skipped = reader->skipped_lines();
    const std::string note =
        concat(file.string(), ": ", empty ? "holds no problem" : "", empty && !skipped.empty() ? "; " : "", skipped);
    if (empty && file == path) throw Error(note);
    if (empty || !skipped.empty()) notes.push_back(note);
    any = any || !empty;
  }
  if (!any) throw Error(path.string(), ": no file in this folder holds a problem");
  return notes;
}

}  // namespace hone::workload
