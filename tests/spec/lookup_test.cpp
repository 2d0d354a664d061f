#include "codegen/expression_code.hpp"
#include "database/store.hpp"
#include "kernels/spec/family.hpp"
#include "runtime/opencl/devices.hpp"
#include "tests/spec/random_expressions.hpp"
#include "tests/spec/specs.hpp"

namespace hone::test {
namespace {

constexpr std::string_view kStrict = " -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -I. ";

Json two_sizes_spec() {
  Json spec = scale_spec();
  spec["Sizes"] = {{{"Name", "a"}}, {{"Name", "b"}}};
  spec["ConfigurationSpace"] = parse_json(R"({"TuningParameters": [
      {"Name": "GROUP", "Values": "[4, 2, 16, 64]"}, {"Name": "TYPE", "Values": "['int', 'unsigned char']"}],
    "Conditions": [{"Expression": "a % GROUP == 0 or TYPE == 'int' and b > 2"}]})");
  spec["KernelSpecification"].update(parse_json(R"json({
    "GlobalSize": {"X": "a", "Y": "max(b // 3, 1)"}, "LocalSize": {"X": "GROUP"},
    "Macros": [{"Name": "AREA", "Value": "a * b"}, {"Name": "HALF", "Value": "GROUP / 2"}],
    "Launches": [{}, {"KernelName": "plain", "LocalSize": {"X": "1", "Z": "2"}, "Arguments": ["shared"]}],
    "Arguments": [{"Type": "int16", "MemoryType": "Scalar", "FillValue": "a - b"},
                  {"Name": "shared", "Type": "float4", "MemoryType": "Local", "Size": "GROUP * b + 1"}]})json"));
  return spec;
}

// Its winners depend on the sizes, and on the seed.
Results made_up_results(const Family& family, const Identity& device, uint64_t seed) {
  Results results{{"scale", family.version, Precision::f32, device}, Origin::spec()};
  Random random(seed);
  for (size_t i = 0; i < 40; ++i) {
    const int64_t a = int64_t{1} << random() % 13;
    const int64_t b = int64_t{1} << random() % 13;
    for (const int64_t group : {2, 4, 16, 64}) {
      const double distance =
          std::abs(std::log(static_cast<double>(group * group * b) / static_cast<double>(a * (1 + seed))));
      results.problems[formatted("a={} b={}", a, b)].add(
          formatted("scale GROUP={}{}", group, (group + seed) % 3 == 0 ? " TYPE=int" : " TYPE=unsigned%20char"),
          Outcome::confirmed(100 * (1 + distance)));
    }
  }
  return results;
}

}  // namespace

TEST_CASE_FIXTURE(SpecBox, "the generated header is C and C++, and answers as libhone does at every level of devices") {
  const Path file =
      save(two_sizes_spec(), formatted("{}// \"?\?/ \\ \xe2\x82\xac */ {}", kScaleSource, std::string(9000, 'x')));
  const Family family = spec::family_of(std::make_shared<const spec::Spec>(spec::read_spec(file)));
  const Identity here = describe(all_devices().front()).identity;
  const std::vector<Identity> ever_nearer = {{"gpu", "NVIDIA", "", "say \"hi\" */"},
                                             {here.type, "Acme", "", "other"},
                                             {here.type, here.vendor, "other", "other"},
                                             {here.type, here.vendor, here.architecture, "other"},
                                             here};
  for (size_t i = 0; i < ever_nearer.size(); ++i) {
    Database database;
    database.add(made_up_results(family, ever_nearer[i], i));
    Store(path() / "db").merge(std::move(database));
    ok(
        formatted("hone emit --spec scale.json --db db --out .;{}{}-I$SOURCE/library/include "
                  "$SOURCE/tests/spec/same_lookup.c -L$BUILD/lib -lhone -lOpenCL",
                  i % 2 == 0 ? "cc -std=c99" : "c++ -std=c++11 -x c++", kStrict));
    for (const char* device : {"", "gpu nvidia group=16 local=4096"}) {
      const std::string counts = ok(formatted("LD_LIBRARY_PATH=$BUILD/lib FAULT_DEVICE='{}' faulty ./a.out", device));
      CHECK_MESSAGE(!counts.starts_with("0 "), counts);
      CHECK_MESSAGE(!counts.ends_with(" 0\n"), counts);
    }
  }
  CHECK_MENTIONS(ok("hone emit --spec scale.json --db db --out ."), "0 files changed");
}

TEST_CASE_FIXTURE(SpecBox, "random expressions of the sizes have the same value in C") {
  const spec::Spec read = spec::read_spec(save(two_sizes_spec()));
  const spec::Names names = {{"a", spec::slot_term(read.size_slot(0))}, {"b", spec::slot_term(read.size_slot(1))}};
  spec::Scope scope(read.index_slot());
  scope[read.size_slot(0)] = spec::Value(int64_t{11});
  scope[read.size_slot(1)] = spec::Value(int64_t{4});
  Random random(2);
  std::string code;
  for (size_t i = 0; i < 500 * test_rounds(); ++i) {
    const spec::Expression expression(random_expression(random, 1 + static_cast<int>(random() % 3), true), names,
                                      "key");
    std::string expected = "a->failed";
    error_of([&] { expected = formatted("!a->failed && x == {}", codegen::number_code(expression.number(scope))); });
    code += formatted("a->failed = 0; x = {};\nif (!({})) puts(\"{}\");\n",
                      codegen::expression_code(read, expression, scope), expected, expression.text());
  }
  write("main.c", formatted("#include \"codegen/spec_lookup.h\"\nint main(void) {{ double x, size[] = {{11, 4}}; "
                            "hone_attempt a[1];\n{}puts(\"done\"); }}",
                            code));
  CHECK(ok("cc -I$SOURCE main.c; ./a.out") == "done\n");
}

TEST_CASE_FIXTURE(Sandbox, "the stencil example goes from its source to a tuned program that needs no Hone") {
  const std::string output = ok(R"(cp -r $SOURCE/examples/stencil .
    sed -i 's/"Sizes"/"Budget": {"Type": "ConfigurationCount", "BudgetValue": 3}, &/' stencil/stencil.json
    stencil/build.sh --size nx=100 ny=70; readelf -d heat)");
  CHECK_MENTIONS(output, "Tuned with -DGROUP_X=");
  // After t steps, the heat at the origin tends to 1 / (4 pi D t) of the whole.
  CHECK_MENTIONS(output, "the centre has 7.98 of 1000 units");
  CHECK_FALSE(contains(output, "libhone"));
}

}  // namespace hone::test
