#include "kernels/spec/data.hpp"
#include "kernels/spec/defaults.hpp"
#include "kernels/spec/family.hpp"
#include "tests/spec/specs.hpp"

namespace hone::test {
namespace {

struct MistakeBox : SpecBox {
  [[nodiscard]] Family family(const Json& json, std::string_view source = kScaleSource) const {
    return spec::family_of(std::make_shared<const spec::Spec>(spec::read_spec(save(json, source))));
  }

  [[nodiscard]] Schedule schedule(const Json& json, std::string_view config, std::string_view problem = "") const {
    kept = family(json, formatted("{}// grid_size_y\n", kScaleSource));
    return kept
        .schedule(made_up_gpu(), kept.routine->parse(Precision::f32, Settings::parse(problem)), Config::parse(config))
        .value();
  }

  /// What stops a run before anything is compiled, once the value at a JSON pointer is replaced.
  [[nodiscard]] std::string refusal(const std::string& pointer, const Json& value) const {
    Json json = scale_spec();
    json[Json::json_pointer(pointer)] = value;
    return error_of([&] {
      const spec::Spec read = spec::read_spec(save(json));
      spec::check_problem(read, spec::default_problem(read).value());
    });
  }

  /// The first argument's elements.
  [[nodiscard]] std::vector<float> filled(const Json& json) const {
    const spec::Spec read = spec::read_spec(save(json));
    const Problem problem = spec::default_problem(read).value();
    spec::check_problem(read, problem);
    std::vector<float> elements(spec::element_count(read, read.arguments[0], problem));
    spec::fill_elements(read, read.arguments[0].fill, ElementType::f32, problem,
                        std::as_writable_bytes(std::span(elements)));
    return elements;
  }

  mutable Family kept;
};

Json with_first_argument(Json fields) {
  Json json = scale_spec();
  fields.update({{"Type", "float"}, {"MemoryType", "Vector"}});
  json["KernelSpecification"]["Arguments"][0] = fields;
  return json;
}

}  // namespace

TEST_CASE_FIXTURE(MistakeBox,
                  "KTT's dialect counts work-items or groups, and Kernel Tuner's divides the problem's size") {
  Json json = scale_spec();
  Json& kernel = json["KernelSpecification"];
  CHECK(schedule(json, "scale VARIANT=1").launches[0].groups == Extent(63));
  kernel["GlobalSizeType"] = "CUDA";
  CHECK(schedule(json, "scale VARIANT=1", "n=77").launches[0].groups == Extent(77));

  json["ConfigurationSpace"]["TuningParameters"].push_back({{"Name", "block_size_x"}, {"Values", "[32]"}});
  json["ConfigurationSpace"]["TuningParameters"].push_back({{"Name", "tile"}, {"Values", {3}}});
  kernel.update({{"ProblemSize", {"n", 10}}, {"GridDivY", {"tile"}}});
  const Launch launch = schedule(json, "scale VARIANT=1 block_size_x=32 tile=3").launches[0];
  CHECK(launch.groups == Extent(32, 4));
  CHECK(launch.group_size == Extent(32));
  CHECK(launch.program.options == " -DVARIANT=1 -Dblock_size_x=32 -Dtile=3 -Dkernel_tuner=1 -Dgrid_size_y=4");
}

TEST_CASE_FIXTURE(MistakeBox, "parameters of every type and macros reach the compiler, and scalars the kernel") {
  Json json = scale_spec();
  json["ConfigurationSpace"]["TuningParameters"] = parse_json(R"([
    {"Name": "R", "Type": "float", "Values": "[2, 0.5]"}, {"Name": "B", "Type": "bool", "Values": "[True, False]"},
    {"Name": "T", "Type": "string", "Values": "['int', 'unsigned int']", "Default": "unsigned int"}])");
  Json& kernel = json["KernelSpecification"];
  kernel["Macros"] = {{{"Name", "HALF"}, {"Value", "n // 2"}}};
  kernel["CompilerOptions"] = {"-cl-mad-enable", "-I", "absent"};
  kernel["Arguments"].push_back({{"Type", "float2"}, {"MemoryType", "Scalar"}, {"FillValue", "R / 4"}});
  kernel["Arguments"].push_back({{"Type", "double"}, {"MemoryType", "Local"}, {"Size", "4 + B"}});
  const std::string usual = family(json).fallbacks(made_up_gpu(), {Precision::f64, {8}}).front().text();
  CHECK(usual == "scale B=1 R=2.0 T=unsigned%20int");
  const Launch launch = schedule(json, usual).launches[0];
  CHECK(launch.program.options == "-cl-mad-enable -DR=2.0 -DB=1 -DT=unsigned/**/int -DHALF=500");
  CHECK(launch.arguments == std::vector{Argument::buffer(0), Argument::buffer(1), Argument::int32(1000),
                                        Argument::scalar(ElementType::c32, {0.5, 0.5}), Argument::local(40)});
  const Space space(kept.solvers[0]->parameters(made_up_gpu(), {}), nullptr);
  const Settings settings = Config::parse(usual).parameters;
  CHECK(space.settings(space.locate(settings).value()) == settings);
}

TEST_CASE_FIXTURE(MistakeBox, "a mistake names the file, the key and the cause") {
  const std::string parameter = "/ConfigurationSpace/TuningParameters/0/";
  const std::string kernel = "/KernelSpecification/";
  const std::vector<std::tuple<std::string, Json, std::string>> cases = {
      {kernel + "Language", "HIP", "Language: is HIP, and Hone itself runs OpenCL and CUDA"},
      {kernel + "KernelFile", "absent.cl", "absent.cl: cannot be read"},
      {kernel + "KernelName", "scael", "KernelName: there is no 'scael' in"},
      {kernel + "GlobalSize/X", "m", "GlobalSize.X: in 'm', 'm' is not defined. Known here: VARIANT, n"},
      {kernel + "LocalSize/X", "VARIANT // 2", "LocalSize.X: in 'VARIANT // 2', the result 0 is outside the range"},
      {kernel + "Arguments/0/Size", "n * VARIANT", "a parameter is the list of its values"},
      {kernel + "Arguments/0/Type", "real", "Arguments[0].Type: 'real' is not one of"},
      {kernel + "Arguments/0/DataSource", "1 / i", "Arguments[0].DataSource: in '1 / i', division by zero"},
      {kernel + "Arguments/2/FillValue", "2 ** 31", "does not fit the argument's type"},
      {kernel + "Arguments/2/MemoryType", nullptr, "Arguments[2].MemoryType: is missing"},
      {kernel + "ReferenceArguments",
       {{{"TargetName", "x"}}},
       "TargetName: 'x' is not a buffer that the kernel may write"},
      {kernel + "Launches", {{{"Arguments", {"z"}}}}, "Launches[0].Arguments: 'z' is not an argument's name"},
      {parameter + "Values", "[1, 2.5]", "TuningParameters[0].Values: 2.5 is not a whole number"},
      {parameter + "Values", "7", "Values: is 7, not a list"},
      {parameter + "Default", 5, "Default: 5 is not among the values"},
      {parameter + "Name", "n", "Sizes[0].Name: 'n' is already taken"},
      {parameter + "Name", "A -DB", "not a name of letters"},
      {"/ConfigurationSpace/Conditions", {{{"Expression", "VARIANT > 5"}}}, "no configuration was found"},
      {"/ConfigurationSpace/Conditions", {{{"Expression", "VARIANT > 'a'"}}}, "Conditions[0].Expression: in"},
      {"/Budget", {{{"Type", "Minutes"}}}, "Budget[0].Type: is \"Minutes\", not one of TuningDuration"}};
  for (const auto& each : cases) {
    const std::string error = refusal(std::get<0>(each), std::get<1>(each));
    CHECK_MENTIONS(error, "scale.json: ");
    CHECK_MENTIONS(error, std::get<2>(each));
  }
  Json json = scale_spec();
  json["ConfigurationSpace"]["Conditons"] = Json::array();
  CHECK_MENTIONS(spec::read_spec(save(json)).notes.at(0), "ConfigurationSpace.Conditons is ignored");
}

TEST_CASE_FIXTURE(MistakeBox, "a buffer is filled as its dialect says, or from a raw or .npy file") {
  Json random = with_first_argument({{"Size", 4000}, {"FillType", "Random"}, {"FillValue", 40}});
  CHECK(std::ranges::min(filled(random)) >= 0);
  CHECK(std::ranges::max(filled(random)) == doctest::Approx(40).epsilon(0.01));
  random["KernelSpecification"]["ProblemSize"] = 4000;
  CHECK(std::ranges::count_if(filled(random), [](float x) { return x < -1; }) == doctest::Approx(635).epsilon(0.1));

  const std::vector<float> expected = {1, 2, 3, 4, 5, 6.5};
  write("1000.npy", npy_file("<f8", "(2, 3)", std::vector<double>(expected.begin(), expected.end())));
  CHECK(filled(with_first_argument({{"DataSource", "{n}.npy"}})) == expected);
  write("a.bin", std::string_view(reinterpret_cast<const char*>(expected.data()), 24));
  CHECK(filled(with_first_argument({{"Size", 6}, {"FillType", "BinaryRaw"}, {"DataSource", "a.bin"}})) == expected);

  const std::map<std::string, std::string> bad_files = {
      {npy_file("<f4", "(7,)", expected), "is cut off"},
      {npy_file("<c8", "(2,)", expected), "has 4 elements, and 'Arguments[0]' has 6"},
      {npy_file(">f4", "(6,)", expected), "not little-endian"},
      {"1, 2, 3, 4, 5, 6", "is not a .npy file"}};
  for (const auto& bad : bad_files) {
    write("a.npy", bad.first);
    CHECK_MENTIONS(error_of([&] {
                     return filled(with_first_argument({{"Size", 6}, {"DataSource", "a.npy"}}));
                   }),
                   bad.second);
  }
}

TEST_CASE_FIXTURE(MistakeBox, "included files become part of the source, once where they ask for that") {
  write("lib/twice.h", "#pragma once\n#include \"../scale.cl\"\n#define TWICE 2\n");
  Json json = scale_spec();
  json["KernelSpecification"]["CompilerOptions"] = "-Ilib";
  const std::string source =
      formatted("#include <twice.h>\n # include \"lib/twice.h\"\n/*\n#include \"scale.json\"\n*/{}", kScaleSource);
  const std::string text = spec::read_spec(save(json, source)).tuned.source;
  CHECK(count_lines(text, {"#define TWICE"}) == 1);
  CHECK(count_lines(text, {"include"}) == 1);
  const int version = family(json, source).version;
  write("lib/twice.h", "#pragma once\n#define TWICE 3\n");
  CHECK(family(json, source).version != version);
}

TEST_CASE_FIXTURE(MistakeBox, "the version follows the kernel, not its space nor how its files were saved") {
  const int version = family(scale_spec()).version;
  CHECK(family(scale_spec("[0, 1, 2]")).version == version);
  std::string windows = "\xef\xbb\xbf";
  for (const char c : kScaleSource) windows += c == '\n' ? "\r\n" : std::string(1, c);
  Json lower_case = scale_spec();
  lower_case["kernelspecification"] = lower_case["KernelSpecification"];
  lower_case.erase("KernelSpecification");
  lower_case["kernelspecification"]["Arguments"][1]["AccessType"] = "readonly";
  CHECK(family(lower_case, windows).version == version);

  CHECK(family(scale_spec(), formatted("{}int more;", kScaleSource)).version != version);
  Json other = scale_spec();
  other["KernelSpecification"]["LocalSize"]["X"] = "32";
  CHECK(family(other).version != version);
}

}  // namespace hone::test
