// Files as other tools write them. The fuzzer's seeds serve as the samples.
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

struct FormatBox : Sandbox {
  std::string notes;

  /// A line for each problem, with the values of these columns.
  std::string columns(const Path& file, std::string_view names = "precision transa transb m n k batch") {
    const Run read = run(formatted("hone problems '{}'", file.string()));
    REQUIRE_MESSAGE(read.status == 0, read.err);
    notes = read.err;
    std::vector<std::string> lines;
    for (auto& record : csv_records(read.out)) {
      std::vector<std::string> values;
      for (const std::string_view name : split(names)) values.push_back(record[std::string(name)]);
      lines.push_back(join(values, " "));
    }
    return join(lines, "; ");
  }

  std::string of_text(std::string_view text, std::string_view names = "m n k") {
    return columns(write("input", text), names);
  }

  static Path seed(std::string_view name) {
    return formatted("{}{}.txt", HONE_SOURCE_DIR "/tests/fuzz/seeds/workload/", name);
  }
};

}  // namespace

TEST_CASE_FIXTURE(FormatBox, "each tool's file gives its problems") {
  CHECK(columns(seed("tensile-flow")) == "f16 T N 48 80 24 2");
  CHECK(columns(seed("tensile-wrapped")) == "f32 N T 48 80 24 2");
  CHECK(columns(seed("tensile-anchors")) == "f32 N T 48 80 24 2");
  CHECK(columns(seed("tensile-mapping"), "m k batch lda ldb ldc stride_a stride_b stride_c") ==
        "32 32 1 32 32 32 1024 1024 1024; 48 24 2 56 40 64 2000 4000 6000");
  CHECK(columns(seed("hipblaslt-result")) == "f16 T N 48 80 24 1");
  CHECK(columns(seed("rocblas-gemm-tune")) == "f16 T N 48 80 24 1; f64 N N 40 72 16 1");
  CHECK(columns(seed("torch-types")) == "bf16 N N 48 80 24 1; f16 N N 40 72 16 1");
  CHECK(columns(seed("script")) == "f32 N T 48 80 24 1");
  CHECK(columns(seed("tunable-op")) == "f16 T N 48 80 24 1; f32 N N 40 72 16 6");
  CHECK(columns(seed("blaslt-trace")) == "f16 T N 48 80 24 1");
  CHECK(columns(seed("rocfft-bench"), "precision real direction nz ny nx batch inplace") ==
        "f32 true forward 20 24 30 2 false");
}

TEST_CASE_FIXTURE(FormatBox, "MIOpenDriver's lines and tables of layers give convolutions") {
  const std::string_view all =
      "precision layout batch channels height width filters kernel_h kernel_w pad_h pad_w stride_h dilation_w groups "
      "bias";
  const std::string layers = "f16 NCHW 6 24 20 30 48 3 5 1 2 2 3 2 none; bf16 NHWC 2 8 32 32 32 3 3 0 0 1 1 1 filter";
  CHECK(columns(seed("miopen-driver"), all) == layers);
  for (const char* reason : {"backward", "transposed", "three dimensions", "bnorm"}) CHECK_MENTIONS(notes, reason);
  CHECK(of_text(run(formatted("hone problems {}", seed("miopen-driver").string())).out, all) == layers);

  const std::string_view sizes = "precision batch channels filters kernel_h kernel_w";
  CHECK(of_text("N;C;H;W;K;R;S\r\n2;3;20;20;8;16;5\r\n", sizes) == "f32 2 3 8 16 5");
  CHECK(of_text("channels,height,width,filters,kernel_h,kernel_w\n3,20,20,8,7,5\n", sizes) == "f32 1 3 8 7 5");
}

TEST_CASE_FIXTURE(FormatBox, "MIOpen's lines count only forward calls, with or without the program or a count") {
  const std::string layer = "conv -n 2 -c 8 -H 10 -W 10 -k 16";
  const std::string line = "./bin/MIOpenDriver " + layer + '\n';
  CHECK(of_text(formatted("{}\nMIOpenDriver: {} -y 1\n", layer, layer), "kernel_h") == "3; 1");
  CHECK(of_text(formatted("miopenConvolutionForward: {}miopenConvolutionBackwardData: {}MIOpen(HIP): Command "
                          "[LogCmdFindConvolution] {}",
                          line, line, line),
                "calls") == "1");
  CHECK(of_text("calls,command\n25," + line, "calls") == "25");
  CHECK(of_text(formatted("Command;Count\r\n\"{}\";4\r\n", layer), "calls") == "4");
  CHECK(of_text(layer + " --groups 2 --fil_layout NHWC", "groups") == "1");
  CHECK_MENTIONS(notes, "ignored: --groups, --fil_layout");
}

TEST_CASE_FIXTURE(FormatBox, "tf32 is f32 with that math, in each format that can say so") {
  CHECK(of_text("GemmTunableOp_tf32_TN,tn_9_4_7,Default,0.01\n"
                "- {function: matmul, M: 8, N: 4, K: 7, a_type: f32_r, compute_type: c_xf32_r}\n"
                "[hipblasLt][Trace][matmul] computeDesc=[computeType=COMPUTE_32XF] Adesc=[type=R_32F rows=2 cols=3] "
                "Bdesc=[type=R_32F rows=3 cols=4] Ddesc=[type=R_32F rows=2 cols=4]\n",
                "precision math") == "f32 tf32; f32 tf32; f32 tf32");
}

TEST_CASE_FIXTURE(FormatBox, "a spreadsheet's error, an empty size and an alpha of NaN are errors in any column") {
  for (const char* row : {"#REF!,8,8,1", "8,#N/A,8,1", "#REF!,#REF!,#REF!,#REF!", ",8,8,1", "8,8,8,NaN"}) {
    write("table.csv", formatted("m,n,k,alpha\n{}\n4,4,4,1\n", row));
    const Run refused = run("hone problems table.csv");
    CHECK(refused.status == 1);
    CHECK_MENTIONS(refused.err, "table.csv: line 2");
  }
}

TEST_CASE_FIXTURE(FormatBox, "a product's types, bias, activation and math are kept") {
  const std::string_view all = "precision a_type c_type bias activation math";
  const std::string log =
      "hipblaslt-bench -m 8 -n 8 -k 8 --a_type f16_r --b_type f16_r --c_type f32_r --d_type f32_r --bias_vector "
      "--activation_type gelu\n"
      "hipblaslt-bench -m 8 -n 8 -k 8 -r f32_r --compute_type xf32_r --activation_type swish\n"
      "hone gemm precision=f32 a_type=bf16 bias=column k=8 m=8 n=8\n";
  const std::string kept = "f16 same f32 row gelu plain; f32 same same none silu tf32; f32 bf16 same column none plain";
  CHECK(of_text(log, all) == kept);
  CHECK(of_text(run("hone problems input").out, all) == kept);

  CHECK(of_text("hipblaslt-bench -m 8 -n 9 -k 10 --activation_type sigmoid\n") == "8 9 10");
  CHECK_MENTIONS(notes, "ignored: --activation_type");
  CHECK_MENTIONS(run("hone problems -m 8 -n 8 -k 8 --activation sigmoid").err, "not one of none, relu, gelu, silu");
  CHECK(of_text("hipblaslt-bench -m 8 -n 8 -k 8 --a_type f16_r --b_type bf16_r\n", "precision") == "f16/bf16/f16");
}

TEST_CASE_FIXTURE(FormatBox, "rocBLAS's vector routines keep their precisions and counts") {
  const std::string found = columns(seed("rocblas-level1"), "family precision op calls");
  for (const char* problem : {"axpy f64 scal 1", "axpy c32 scal 1", "axpy f16 axpy 1", "dot f64 iamax 3",
                              "dot c64 nrm2 3", "dot c32 asum 3", "dot c32 dot 3", "gemv f32  500"})
    CHECK_MENTIONS(found, problem);
}

TEST_CASE_FIXTURE(FormatBox, "a triangular solve or a rank update gives the products that Hone runs for it") {
  CHECK(columns(seed("composites"), "transb m n k calls") == "N 64 512 64 2; N 128 512 128 1; T 256 256 128 1");
}

TEST_CASE_FIXTURE(FormatBox, "tables are read as people write them") {
  CHECK(of_text("B,M,N,K\n12,1,2,3\n", "batch") == "12");
  CHECK(of_text("m;n;k;alpha;beta\n1;2;3;0,5;0,5\n", "alpha beta") == "0.5 0.5");
  CHECK(of_text("#,m,n,k\n1,4,5,6\n") == "4 5 6");
  CHECK(of_text("m,n,k\n1,2,3\nMeasured on Monday, by hand\n") == "1 2 3");
  CHECK(of_text("\xef\xbb\xbfm,n,k\n1,2,3\n\xef\xbb\xbfk,n,m\n4,5,6\n") == "1 2 3; 6 5 4");
  CHECK(of_text("layer,m,n,k\n#1 qkv,1,2,3\nTotal,10,20,30\n") == "1 2 3");
  CHECK_MENTIONS(notes, "line 3");
}

TEST_CASE_FIXTURE(FormatBox, "a no-break space in YAML is refused, as it would hide a key") {
  write("pasted.yaml",
        "BenchmarkProblems:\n- - {OperationType: GEMM,\u00a0 TransposeA: true}\n  - ProblemSizes:\n    - Exact: [4, 5, "
        "6]\n");
  CHECK(count_lines(run("hone problems pasted.yaml").err, {"line 2", "no-break space"}) == 1);
}

TEST_CASE_FIXTURE(FormatBox, "logs are read as programs leave them") {
  CHECK(of_text("rocblas-bench -f gemm -m 1 \\\n  -n 2 -k 3\n") == "1 2 3");
  CHECK(of_text("rocblas-bench -f scal -n 4 --incx 0\nrocblas-bench -f axpy -n -1\nrocblas-bench -f gemm -m 1 -n 2 -k "
                "3\nrocblas-bench -f gemm -m 1 -n") == "1 2 3");
  CHECK_MENTIONS(notes, "skipped 3 lines");
  write("bad", "rocblas-bench -f gemm -m 1 -n 2 -k 3 --alpha abc\n");
  CHECK(count_lines(run("hone problems bad").err, {"line 1", "abc"}) == 1);
}

}  // namespace hone::test
