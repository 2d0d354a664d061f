// The results and the lists of untuned calls that PyTorch's TunableOp writes.
#include "core/error.hpp"
#include "tuner/workload/formats/call_lines.hpp"

namespace hone::workload {

std::optional<Record> tunable_op_call(const CallLine& line) {
  constexpr std::string_view kMark = "TunableOp_";
  if (!contains(line.text, kMark)) return std::nullopt;
  const std::vector<std::string_view> cells = split(line.text, ",;\t\" ");
  const size_t mark = cells[0].find(kMark);
  if (mark == std::string_view::npos || !contains(cells[0], "Gemm")) return std::nullopt;

  // Such as tn_48_80_24_B_6_ld_24_24_48; older files lack the leading dimensions.
  const std::vector<std::string_view> parts = split(cells.size() > 1 ? cells[1] : "", "_");
  if (parts.size() < 4 || parts[0].size() != 2)
    throw Error("'{}' has no signature such as tn_48_80_24", excerpt(line.text));
  Record record(Record::Dialect::profile);
  record.set("function", "gemm_strided_batched");
  const std::string_view suffix = cells[0].substr(mark + kMark.size());
  const std::string_view type = suffix.substr(0, suffix.rfind('_'));
  record.set("precision", is_tf32(type) ? "f32" : type);
  if (is_tf32(type)) record.set("math", "tf32");
  record.set("transa", parts[0].substr(0, 1));
  record.set("transb", parts[0].substr(1));
  const auto take = [&](size_t first, std::initializer_list<std::string_view> keys) {
    if (first + keys.size() > parts.size()) throw Error("the signature '{}' is cut off", excerpt(cells[1]));
    for (const std::string_view key : keys) record.set(key, parts[first++]);
  };
  take(1, {"m", "n", "k"});
  for (size_t i = 4; i < parts.size(); ++i) {
    if (parts[i] == "B") take(i + 1, {"batch"});
    if (parts[i] == "ld") take(i + 1, {"lda", "ldb", "ldc"});
  }
  if (contains(cells[0], "AndBias")) record.set("bias", "row");
  return record;
}

}  // namespace hone::workload
