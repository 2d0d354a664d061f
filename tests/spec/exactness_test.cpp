// What a spec says reaches the kernel as it was written, or the message names the cause.
#include "tests/spec/specs.hpp"

namespace hone::test {
namespace {

struct ExactBox : SpecBox {
  Json spec = scale_spec("[0]");

  /// Tunes a kernel whose one output has to be `expected`.
  Run tune(std::string_view value, double expected, std::string_view arguments = "", std::string_view head = "") {
    Json& kernel = spec["KernelSpecification"];
    kernel["ReferenceArguments"] = {{{"TargetName", "y"}, {"FillType", "Constant"}, {"FillValue", expected}}};
    save(spec, formatted("{}kernel void scale(global float* y, global float* x, int n{}) {{ if (get_global_id(0) < n) "
                         "y[get_global_id(0)] = {}; }}",
                         head, arguments, value));
    return run("rm -rf out; faulty hone tune --spec scale.json --out out --budget 5m");
  }

  void require_right(std::string_view value, double expected, std::string_view arguments = "",
                     std::string_view head = "") {
    const Run tuned = tune(value, expected, arguments, head);
    CHECK_MESSAGE(tuned.status == 0, tuned.err);
  }

  void add_scalar(std::string_view json) {
    Json scalar = parse_json(json);
    scalar["MemoryType"] = "Scalar";
    spec["KernelSpecification"]["Arguments"].push_back(scalar);
  }

  void add_parameter(std::string_view name, const Json& values) {
    spec["ConfigurationSpace"]["TuningParameters"].push_back({{"Name", name}, {"Values", values}});
  }
};

}  // namespace

TEST_CASE_FIXTURE(ExactBox,
                  "large integers, infinities, vectors and structs arrive byte for byte, also in the header") {
  add_scalar(R"({"Name": "seed", "Type": "uint64", "FillValue": 1152921504606846983})");
  add_scalar(R"({"Name": "top", "Type": "float", "FillValue": "inf"})");
  add_scalar(R"({"Name": "lanes", "Type": "float2", "FillValue": [1, 2]})");
  add_scalar(R"({"Name": "pair", "Type": "custom", "TypeSize": 8, "DataSource": "pair.bin"})");
  write("pair.bin", std::string("\3\0\0\0\4\0\0\0", 8));
  require_right("(seed & 255) + 10 * isinf(top) + 100 * lanes.y + 1000 * pair.b", 4217,
                ", ulong seed, float top, float2 lanes, Pair pair", "typedef struct { int a, b; } Pair;\n");
  write("main.c", R"(#include <stdio.h>
#include <string.h>
#include "scale.h"
int main(void) { cl_ulong seed; memcpy(&seed, scale_argument_3, 8); printf("%d", (int)(seed & 255)); })");
  CHECK(ok("hone emit --spec scale.json --db out --out . >&2; cc -w main.c -lOpenCL; ./a.out") == "7");
}

TEST_CASE_FIXTURE(ExactBox, "an argument that is missing or of another type is named") {
  CHECK_MENTIONS(tune("count", 3, ", float count").err, "needs 4 arguments, and 3 are given");
  add_scalar(R"({"Name": "amount", "Type": "int32", "FillValue": 3})");
  const Run mistyped = tune("count", 3, ", float count");
  CHECK(mistyped.status == 1);
  CHECK_MENTIONS(mistyped.err, "amount");
}

TEST_CASE_FIXTURE(ExactBox, "macros arrive as written, whatever their names") {
  add_parameter("HALF", {"x[0] / 2"});
  add_parameter("read_only", {4});
  require_right("HALF + read_only", 4.75);
  CHECK_MENTIONS(tune("HALF", 1, "", "#define HALF 1\n").err, "HALF");
}

TEST_CASE_FIXTURE(ExactBox, "a header with #pragma once may stand in both branches of an #if") {
  write("factor.h", "#pragma once\nconstant float factor = 2;\n");
  require_right("factor", 2, "",
                "#if VARIANT\n#include \"factor.h\"\n#else\n#include \"factor.h\"\n#endif\n#include \"factor.h\"\n");
}

TEST_CASE_FIXTURE(ExactBox, "in Kernel Tuner's dialect, a problem without a block size is launched whole") {
  Json& kernel = spec["KernelSpecification"];
  kernel.erase("GlobalSize");
  kernel.erase("LocalSize");
  kernel["ProblemSize"] = {"n"};
  require_right("get_num_groups(0) == n ? 9 : 0", 9);
}

TEST_CASE_FIXTURE(ExactBox, "a condition on distant parameters is solved, and a costly impossible one is given up") {
  ok("mkdir empty");
  for (int i = 0; i < 6; ++i) add_parameter(formatted("P{}", i), "list(range(1, 101))");
  spec["ConfigurationSpace"]["Conditions"] = {{{"Expression", "P0 > P5"}}};
  save(spec);
  CHECK_MENTIONS(ok("hone lookup --spec scale.json --db empty"), "P0=2");
  spec["ConfigurationSpace"]["Conditions"] = {{{"Expression", "sum([P0 * i for i in range(P3 + P4 + 2000)]) < 0"}}};
  save(spec);
  CHECK_MENTIONS(run("hone lookup --spec scale.json --db empty").err, "the search gave up");
}

}  // namespace hone::test
