#include "tuner/workload/findings.hpp"

namespace hone::workload {

constexpr size_t kMaxReasons = 12;

void Findings::skip(const std::string& reason, size_t line) {
  const bool listed = skipped_.size() < kMaxReasons || skipped_.contains(reason);
  ++skipped_.try_emplace(listed ? reason : "for other reasons", Lines{0, line}).first->second.count;
}

std::string Findings::skipped_lines() const {
  size_t total = 0;
  std::vector<std::string> parts;
  for (const auto& [reason, lines] : skipped_) {
    total += lines.count;
    parts.push_back(
        formatted("{} {} ({}{})", lines.count, reason, lines.count == 1 ? "line " : "from line ", lines.first));
  }
  return total == 0 ? "" : formatted("skipped {}: {}{}", counted(total, "line"), join(parts, ", "), format_remark());
}

}  // namespace hone::workload
