#include "kernels/catalogue.hpp"
#include "tests/support/support.hpp"
#include "tuner/workload/generators.hpp"
#include "tuner/workload/reader.hpp"

namespace hone::test {
namespace {

using workload::Workload;

workload::Context context() { return {kernels::catalogue(), &gemm_family(), {}, {}}; }

std::string summary(const Workload& workload) {
  std::vector<std::string> lines;
  for (const workload::Item& item : workload.items())
    lines.push_back(formatted("{} {} {}", item.calls, item.type(), item.routine().describe(item.problem).text()));
  return join(lines, "\n");
}

struct ReadingBox : Sandbox {
  std::vector<std::string> notes;

  std::string read(std::string_view text, std::optional<workload::InputFormat> format = {}) {
    Workload workload;
    notes = workload::read_problems(write("input", text), context(), workload, format);
    return summary(workload);
  }

  [[nodiscard]] Workload suite(std::string_view generator) const {
    Workload workload;
    workload::generate_suite(
        write("suites.json", formatted("{}{}}}}}", R"({"suites": {"mine": )", generator)).string() + ":mine", context(),
        workload);
    return workload;
  }

  static std::string transforms(const Workload& workload) {
    std::vector<std::string> lines;
    for (const workload::Item& item : workload.items())
      lines.push_back(formatted("{} {}", item.type(), item.routine().brief(item.problem)));
    return join(lines, "; ");
  }

  [[nodiscard]] std::string values_of_m(std::string_view generator) const {
    const Workload workload = suite(generator);
    std::vector<int64_t> values;
    for (const workload::Item& item : workload.items()) values.push_back(item.routine().sizes(item.problem)[0]);
    return join(values, " ");
  }
};

}  // namespace

TEST_CASE_FIXTURE(ReadingBox, "a routine's name selects its family and operation") {
  CHECK(read("hone dot precision=f16 op=nrm2 n=9 incx=-2\n") == "1 f16 incx=-2 n=9 op=nrm2");
  CHECK(read("rocblas-bench -f scal -r f64_r -n 77\n") == "1 f64 n=77 op=scal");
  CHECK(read("- { rocblas_function: \"rocblas_cgerc\", M: 5, N: 6, call_count: 3 }\n") == "3 c32 m=5 n=6 op=gerc");
  CHECK(read("# hone trsv precision=f32\nhone gemv transa=T m=2 n=3\n") == "1 f32 m=2 n=3 transa=T");
}

TEST_CASE_FIXTURE(ReadingBox, "each format gives the same problem, with its layout and calls") {
  const std::array formats = {
      "3 hone gemm precision=f64 batch=2 k=30 lda=32 m=10 n=20 stride_a=400 transa=T transb=N",
      "      3 ./rocblas-bench -f gemm_strided_batched -r f64_r --transposeA T --transposeB N -m 10 -n 20 -k 30 --lda "
      "32 --ldb 30 --ldc 10 --stride_a 400 --stride_b 600 --stride_c 200 --batch 2 --new_flag 7 --flags none",
      "3 hipblaslt-bench --api_method c -m 10 -n 20 -k 30 --lda 32  --stride_a 400 --transA T --transB N --batch_count "
      "2 --a_type f64_r --b_type f64_r --c_type f64_r --d_type f64_r ",
      R"(- { rocblas_function: "rocblas_dgemm_strided_batched", transA: 'T', transB: 'N', M: 10, N: 20, K: 30, lda: 32, stride_a: 400, batch_count: 2, flags: none, call_count: 3 })",
      "Device ID 0 : a "
      "banner\na_type,transA,transB,M,N,K,lda,stride_a,batch_count,calls,hipblas-us,\nf64_r,T,N,10,20,30,32,400,2,3, "
      "7.5,",
      "\xef\xbb\xbfMy "
      "sizes;;\r\n\r\nPrecision;TRANSA;M;N;K;LDA;Stride_A;Batch;Count\r\nDouble;t;10;20;30;32;400;2;3\r\n;;;;;;;;\r\n"};
  for (const char* text : formats)
    CHECK_MESSAGE(read(text) == "3 f64 batch=2 k=30 lda=32 m=10 n=20 stride_a=400 transa=T transb=N", text);
}

TEST_CASE_FIXTURE(ReadingBox, "skipped lines are counted by their reason, and a type that Hone lacks is listed") {
  const std::string found = read(
      "# rocblas-bench -f gemm -m 1 -n 1 -k 1\nrocblas-bench -f tbmv -n 5\nrocblas-bench -f gemm_ex --a_type i8_r "
      "--b_type i8_r --c_type i32_r --d_type i32_r -m 128 -n 128 -k 128\n");
  CHECK(found.starts_with("1 i8_r/i32_r "));
  for (const char* part : {"skipped 2 lines", "1 commented out (line 1)", "tbmv (line 2)"})
    CHECK_MENTIONS(notes.at(0), part);
  CHECK_MENTIONS(run("hone tune --problems input --out out").err, "no kernels for the type i8_r/i32_r");
}

TEST_CASE_FIXTURE(ReadingBox, "bad input names file, line and cause") {
  CHECK_MENTIONS(error_of([&] { read("nothing here\n"); }), "input: holds no problem");
  CHECK_MENTIONS(error_of([&] { read("m,n,k\n1,2,3\n1,two,3\n"); }), "input: line 3: n is 'two'");
  CHECK_MENTIONS(error_of([&] { read("m,n,k\n1,2,3\nabout 40,5,6\n"); }), "line 3: m is 'about 40'");
  CHECK_MENTIONS(error_of([&] { read("My sizes\n- Exact: [1, 2, 3]\n- Exact:\n"); }), "line 3: exact has no value");
  CHECK_MENTIONS(error_of([&] { read("m;n;k\n1.000;2;3\n"); }), "line 2");
}

TEST_CASE_FIXTURE(ReadingBox, "a table's text cells may look like lines of any other format") {
  const std::string plain = read("m,n,k\n64,32,16\n8,8,8\n");
  for (const char* text :
       {"layer=0", "export N=4", "for m", "Validator head", "Range: small", "Batched: qk", "C:\\models\\",
        "rocblas-bench -v", "a-bench; b-bench", "GemmTunableOp_Half_TN", "4 nbatch=2", "$M"}) {
    CHECK_MESSAGE(read(formatted("name,m,n,k\n{},64,32,16\nq,8,8,8\n", text)) == plain, text);
    CHECK_MESSAGE(read(formatted("m,n,k,name\n64,32,16,{}\n8,8,8,q\n", text)) == plain, text);
  }
  CHECK_MENTIONS(error_of([&] { read("name,m,n,k\nlayer=0,64,two,16\n"); }), "line 2: n is 'two'");
}

TEST_CASE_FIXTURE(ReadingBox, "what a program prints between its calls is skipped") {
  const std::string call = "hone gemm m=1 n=2 k=3\n";
  const std::string calls = read(call + call);
  for (const char* text : {"epoch,n,k,loss\n1,5,7,0.3", "Range: 0..1", "Range: [0, 1]", "Exact: no", "DataType: [x",
                           "config nbatch=4\n1 2 3", "12"}) {
    CHECK_MESSAGE(read(formatted("{0}\n{1}{0}\n{1}", text, call)) == calls, text);
    CHECK_MENTIONS(notes.at(0), "not a call or a row of sizes (from line 1) (read as --input-format log)");
  }
}

TEST_CASE_FIXTURE(ReadingBox, "joined files give all their problems in any order, and a named format only its own") {
  // In the order of the formats.
  const std::array<std::string, 4> files = {
      "M=3\nrocblas-bench -f gemm -m $M \\\n -n 2 -k 1\nGemmTunableOp_Half_TN,tn_9_4_7,Default,0.01\n",
      "name;m;n;k;batch\nqkv;4;5;6\n", "TransposeA: True\n- Exact: [7, 8, 1, 9]\n", "8,4,nbatch=2\n"};
  const auto sorted = [](const std::string& text) {
    const std::vector<std::string_view> lines = split(text, "\n");
    return join(std::multiset(lines.begin(), lines.end()), "\n");
  };
  std::string each;
  for (const std::string& file : files) each += read(file) + '\n';
  REQUIRE(split(each, "\n").size() == 5);
  std::array<size_t, 4> order = {0, 1, 2, 3};
  do {
    std::string joined;
    for (const size_t i : order) joined += files.at(i);
    CHECK_MESSAGE(sorted(read(joined)) == sorted(each), joined);
    for (const size_t i : order)
      CHECK_MESSAGE(read(joined, static_cast<workload::InputFormat>(i)) == read(files.at(i)), joined);
  } while (std::ranges::next_permutation(order).found);

  write("bare", "64,32\n");
  CHECK_MENTIONS(ok("hone problems bare --input-format rocfft"), "fft_2D");
  CHECK(run("hone problems bare --input-format csv").status == 2);
}

TEST_CASE_FIXTURE(ReadingBox, "transforms are found beyond the part of a file that tells its format") {
  const std::string call = "hone gemm m=1 n=2 k=3\n";
  const std::string transforms = "8,4,nbatch=2\n256\n";
  const std::string joined = read(call + transforms);
  REQUIRE(split(joined, "\n").size() == 3);
  CHECK(read(call + std::string(size_t{1} << 20U, '\n') + transforms) == joined);
}

TEST_CASE_FIXTURE(ReadingBox, "Tensile's lists are m, n, batch, k") {
  CHECK(read("  - Exact: [ 10, 20, 2, 30 ]  # a comment") == "1 f32 batch=2 k=30 m=10 n=20 transa=N transb=N");
  const std::string range = read("- Range: [ [16, 16, 16, 128], 0, [1], [8] ]");
  CHECK(count_lines(range, {"k=8"}) == 4);
  CHECK_MENTIONS(range, "m=112 n=112");
}

TEST_CASE_FIXTURE(ReadingBox, "generators compose") {
  write("sizes.csv", "m,n,k\n7,7,7\n");
  CHECK(values_of_m(R"({"range": {"m n k": {"from": 10, "to": 35, "step": 10}}})") == "10 20 30");
  CHECK(values_of_m(R"({"radix": {"m n k": {"from": 3, "to": 100, "radix": 3}}, "where": {"m": {"from": 9}}})") ==
        "9 27 81");
  CHECK(
      values_of_m(
          R"({"of": [{"file": "sizes.csv"}, {"list": ["m=5 n=1"]}, {"table": {"columns": ["m", "n"], "rows": [[6, 1]]}}], "with": {"k": [1, 2]}})") ==
      "7 5 5 6 6");
  CHECK(values_of_m(R"({"of": "quick", "where": {"class": "batch"}})") == "32");
  CHECK_MENTIONS(error_of([&] { return suite(R"({"of": ["mine"]})"); }), "includes itself");
  CHECK_MENTIONS(
      error_of([&] { return suite(R"({"range": {"m": {"from": 1, "to": 9999}, "n k": {"from": 1, "to": 9999}}})"); }),
      "limit");
}

TEST_CASE_FIXTURE(ReadingBox, "each shipped suite has distinct tags, and reads back from its CSV") {
  for (const auto& entry : workload::shipped_suites()) {
    Workload workload;
    workload::generate_suite(entry.first, context(), workload);
    std::set<std::string> tags;
    for (const workload::Item& item : workload.items()) tags.insert(item.tag());
    CHECK(tags.size() == workload.items().size());
    CHECK(read(ok("hone problems --suite " + entry.first)) == summary(workload));
  }
}

TEST_CASE("real workloads have the published counts" * doctest::skip(lacks_shared_data())) {
  const std::map<std::string, std::string> counts = {{"rocblas_transformer.log", "1680 1680"},
                                                     {"rocblas_mlperf_transformer.log", "228 228"},
                                                     {"rocblas_bert.log", "78 78"},
                                                     {"rocblas_dlrm_bf16.log", "40 40"},
                                                     {"rocblas_hpl_dgemm.log", "315 315"},
                                                     {"rocblas_hpl_counts.csv", "2100 315"},
                                                     {"hipblas_bench_gemm_gfx90a.csv", "64 64"},
                                                     {"hipblaslt_qwen3_32b.log", "65 13"},
                                                     {"deepbench_gemm.csv", "248 243"},
                                                     {"tensile_resnet50_nn_sizes.yml", "14 14"}};
  Workload vectors;
  workload::read_problems(shared_data("workloads/hipblas_bench_gemv_gfx90a.csv"), context(), vectors);
  CHECK(std::ranges::all_of(vectors.items(), [](const workload::Item& item) { return item.family->name == "gemv"; }));
  for (const auto& entry : counts) {
    Workload workload;
    workload::read_problems(shared_data("workloads") / entry.first, context(), workload);
    int64_t calls = 0;
    for (const workload::Item& item : workload.items()) calls += item.calls;
    CHECK_MESSAGE(formatted("{} {}", calls, workload.items().size()) == entry.second, entry.first);
  }
}

TEST_CASE_FIXTURE(ReadingBox, "rocFFT's problem files, however they were saved") {
  const std::string clean = read("# boxes\n256\n48,48,20,nbatch=6\n");
  CHECK_MENTIONS(clean, "batch=6 direction=forward inplace=false nx=20 ny=48 nz=48 real=false");
  CHECK_MENTIONS(clean, "nx=256 ny=1");
  CHECK(read("My boxes\r\n256;;;\r\n\r\n 48; 48; 20; NBATCH = 6\r\n") == clean);
  CHECK(read("length,nbatch\n256,1\n\"48,48,20\",6\n") == clean);
  CHECK(read("hone fft precision=c32 length=256\nhone fft length=48x48x20 batch=6 direction=-1 real=0\n") == clean);
  CHECK(read("m,n,k,length,points\n8,9,10,512,100000\n") == read("m,n,k\n8,9,10\n"));
  CHECK_MENTIONS(error_of([&] { read("64,64,64\n"); }), "--family fft");
  CHECK_MENTIONS(error_of([&] { read("8,nbatch=2\n1,2,3,4\n"); }), "line 2: length is '1,2,3,4'");
  CHECK_MENTIONS(error_of([&] { read("8,,4,nbatch=2\n"); }), "line 1: a length is missing");
  CHECK_MENTIONS(error_of([&] { read("8,nbatch=many\n"); }), "line 1: batch is 'many'");
}

TEST_CASE_FIXTURE(ReadingBox, "every generator yields transforms") {
  const Workload cubes = suite(R"({"radix": {"length": {"from": [3, 9], "to": [100, 30], "radix": 3}},
    "with": {"precision": "double", "direction": 1, "real": true, "inplace": true}})");
  CHECK(transforms(cubes) == "f64 backward_real_in-place 3x9; f64 backward_real_in-place 9x27");
  CHECK(cubes.items().front().list_tag() == "radix3_2D_double_backward_real_in-place");
  CHECK(suite(R"("fft_small")").items().size() == 160);
  CHECK(
      transforms(suite(
          R"({"of": "fft_small", "where": {"rank": 1, "nx": 8, "direction": -1, "real": false, "inplace": 0, "precision": "single"}})")) ==
      "f32 forward_complex 8");
  CHECK(transforms(suite(R"({"table": {"columns": ["length", "nbatch"], "rows": [[[4, 6], 3]]}})")) ==
        "f32 forward_complex 4x6 batch 3");
  CHECK(transforms(suite(R"({"range": {"length": [100]}, "with": {"points": 1050}})")) ==
        "f32 forward_complex 100 batch 10");
  write("lengths.txt", "16,8\n");
  CHECK(
      transforms(suite(
          R"({"file": "lengths.txt", "with": {"family": "fft", "precision": ["single", "double"], "real": true}})")) ==
      "f32 forward_real 16x8; f64 forward_real 16x8");
  CHECK_MENTIONS(
      summary(suite(
          R"({"list": [{"length": [4, 6], "istride": [20, 2], "ostride": null, "nbatch": 2, "idist": 0, "max_wgs": 128}]})")),
      "istride_x=2 istride_y=20 max_wgs=128 nx=6 ny=4");
}

TEST_CASE("rocFFT's suite lengths" * doctest::skip(lacks_shared_data())) {
  Workload workload;
  CHECK(workload::read_problems(shared_data("workloads/rocfft_suite_lengths.txt"), context(), workload).empty());
  CHECK(workload.items().size() == 63);
}

}  // namespace hone::test
