#pragma once

#include "core/input/yaml.hpp"
#include "tuner/workload/record.hpp"

// Formats with one call on each line. Each reader returns nothing for a line of another format, and throws an Error or
// a Skipped for one of its own that gives no problem.
namespace hone::workload {

struct CallLine {
  /// Without the count that `uniq -c` puts first.
  std::string_view text;
  std::span<const std::string_view> words;
};

/// hone gemm precision=f32 m=64 n=64 k=64
std::optional<Record> hone_log_call(const CallLine& line);
/// ./rocblas-bench -f gemm -m 64, and the same for hipblas-bench and hipblaslt-bench
std::optional<Record> blas_bench_call(const CallLine& line);
/// MIOpenDriver convfp16 -n 8 -c 64 -H 56 -W 56 -k 64 -y 3 -x 3
std::optional<Record> miopen_driver_call(const CallLine& line);
/// rocfft-bench --length 20 24 -b 2 -o
std::optional<Record> rocfft_bench_call(const CallLine& line);
/// [cublasLt][1][Trace][cublasLtMatmul] Adesc=[...], and hipBLASLt's like it
std::optional<Record> blaslt_trace_call(const CallLine& line);
/// GemmTunableOp_Half_TN,tn_48_80_24_ld_24_24_48,Default,0.01
std::optional<Record> tunable_op_call(const CallLine& line);
/// - { rocblas_function: "rocblas_sgemm", M: 64 }
std::optional<Record> profile_call(const CallLine& line);
/// The same from a mapping of a whole YAML file.
std::optional<Record> profile_call(const YamlNode& mapping);

/// Tries each of those, and applies a count from `uniq -c`.
std::optional<Record> logged_call(std::string_view line);

/// A benchmark's options, each with the words up to the next. Stops where the shell's command ends.
std::vector<std::pair<std::string_view, std::vector<std::string_view>>> bench_options(
    std::span<const std::string_view> words);

}  // namespace hone::workload
