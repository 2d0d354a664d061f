// The traces of cuBLASLt (CUBLASLT_LOG_LEVEL=2 or more) and hipBLASLt (HIPBLASLT_LOG_LEVEL likewise).
#include "core/error.hpp"
#include "tuner/workload/formats/call_lines.hpp"

namespace hone::workload {
namespace {

// The NAME=VALUE pairs in the brackets of one descriptor, such as Adesc=[type=R_16F rows=24].
Record descriptor(std::string_view line, std::string_view name) {
  const size_t start = line.find(formatted("{}=[", name));
  const size_t end = line.find(']', start);
  if (end == std::string_view::npos) throw Error("the trace has no whole {}", name);
  Record values;
  for (const std::string_view pair : split(line.substr(start, end - start).substr(name.size() + 2)))
    values.set(pair.substr(0, pair.find('=')), pair.substr(pair.find('=') + 1));
  return values;
}

struct TracedMatrix {
  Record values;
  /// N, T or C.
  char operation;

  [[nodiscard]] bool is_row_major() const {
    const std::string_view order = values.find("order");
    if (!order.empty() && order != "ORDER_COL" && order != "ORDER_ROW")
      throw Skipped{"a tiled layout, which Hone lacks"};
    return order == "ORDER_ROW";
  }

  void describe(Record& record, char name) const {
    record.set(formatted("{}_type", name), values.find("type"));
    record.set(formatted("ld{}", name), values.find("ld"));
    const std::string_view stride =
        values.find(values.find("batchstride").empty() ? "stridedbatchoffset" : "batchstride");
    // cuBLASLt leaves out a stride of 0.
    record.set(formatted("stride_{}", name), stride.empty() ? "0" : stride);
  }
};

}  // namespace

std::optional<Record> blaslt_trace_call(const CallLine& line) {
  // Lines of other levels repeat the descriptors.
  if (!contains(line.text, "[Trace]") || !contains(line.text, "Adesc=[")) return std::nullopt;
  const Record compute = descriptor(line.text, "computeDesc");
  const auto factor = [&](std::string_view name, std::string_view key) {
    return TracedMatrix{descriptor(line.text, name), compute.find(key).empty() ? 'N' : compute.find(key).back()};
  };
  TracedMatrix a = factor("Adesc", "transa");
  TracedMatrix b = factor("Bdesc", "transb");
  const TracedMatrix d{descriptor(line.text, "Ddesc"), 'N'};

  // A row-major product is the column-major one of the same matrices in the other order.
  const bool swapped = d.is_row_major();
  Record record(Record::Dialect::profile);
  record.set("function", "gemm_strided_batched");
  record.set("m", d.values.find(swapped ? "cols" : "rows"));
  record.set("n", d.values.find(swapped ? "rows" : "cols"));
  record.set("k", a.values.find(a.operation == 'N' ? "cols" : "rows"));
  record.set("batch", d.values.find("batchcount"));
  if (swapped) std::swap(a, b);
  for (const auto& [matrix, name] : {std::pair{&a, 'a'}, std::pair{&b, 'b'}}) {
    const char flipped = matrix->operation == 'N' ? 'T' : 'N';
    record.set(formatted("trans{}", name),
               formatted("{}", matrix->is_row_major() == swapped ? matrix->operation : flipped));
    matrix->describe(record, name);
  }
  d.describe(record, 'c');
  // Such as EPILOGUE_GELU_BIAS. The bias has a value for each row of D.
  const std::string epilogue = lower(compute.find("epilogue"));
  for (const std::string_view word : split(epilogue, "_")) {
    if (word == "bias") {
      record.set("bias", swapped ? "column" : "row");
    } else if (word == "relu" || word == "gelu" || word == "swish") {
      record.set("activation", word);
    } else if (word != "epilogue" && word != "default" && word != "ext" && !word.ends_with("blaslt")) {
      record.set("epilogue", epilogue);
    }
  }
  if (is_tf32(compute.find("computetype"))) record.set("math", "tf32");
  for (const std::string_view word : line.words) {
    if (word.starts_with("alpha=") || word.starts_with("beta=")) {
      // A scalar in device memory is logged as its address.
      const std::string_view value = word.substr(word.find('=') + 1);
      if (parse_number(value)) record.set(word.substr(0, word.find('=')), value);
    }
  }
  return record;
}

}  // namespace hone::workload
