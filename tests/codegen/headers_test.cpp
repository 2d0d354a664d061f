#include "clblast/header_layout.hpp"
#include "core/json.hpp"
#include "database/results_json.hpp"
#include "database/store.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

const std::array<std::string, 4> kAwkwardNames = {"zz sorts after default", R"(say "hi" */ \ ??/)", "Ünïcode€ \\",
                                                  std::string(70, 'x')};

struct HeaderBox : Sandbox {
  void merge(const ClblastFile& file) const {
    write("in.json", file.text());
    ok("hone merge in.json --db db");
  }

  /// The values of a row, found by vendor, architecture and name.
  [[nodiscard]] std::string row(const Path& header, std::string_view place) const {
    for (const auto& vendor : ClblastLayout::parse(read_file(path() / header)).vendors) {
      for (const auto& architecture : vendor.architectures) {
        for (const auto& found : architecture.rows) {
          if (formatted("{}/{}/{}", vendor.name, architecture.name, found.name) == place)
            return join(found.values, " ");
        }
      }
    }
    return "absent";
  }

  /// A checkout that holds what the database has now, which is then emptied.
  void make_tree(std::string_view minor, std::string_view patch) const {
    write("tree/CMakeLists.txt",
          formatted("set(clblast_VERSION_MAJOR 1)\nset(clblast_VERSION_MINOR {})\nset(clblast_VERSION_PATCH {})\n",
                    minor, patch));
    ok("hone emit --db db --format clblast --out tree/src/database/kernels; rm -r db; cp -r tree before");
  }
};

constexpr std::string_view kAxpy = "tree/src/database/kernels/xaxpy/xaxpy_32.hpp";

}  // namespace

TEST_CASE_FIXTURE(
    HeaderBox,
    "Hone's header compiles and finds devices whatever their names hold, and is written only when it changes") {
  for (size_t i = 0; i < kAwkwardNames.size(); ++i) {
    write(formatted("in/{}.json", i), results_text(gemm_results({"gpu", "AMD", "", kAwkwardNames.at(i)},
                                                                {{"m=8 n=8 k=8", {{tiled_config(4), 1}}}})));
  }
  write("main.cpp", R"(#include <iostream>
#include "out/tables.hpp"
int main() {
  for (auto& table : hone::generated::kTables)
    for (auto chunk : table.chunks) std::cout << (table.family == "gemm" ? chunk : "");
})");
  const std::string bytes =
      ok("hone merge in --db db; hone emit --db db --out out; c++ -std=c++20 -Wall -Werror -I$SOURCE main.cpp -o main; "
         "./main");
  for (const std::string& name : kAwkwardNames) CHECK_MENTIONS(bytes, name);
  CHECK(count_lines(read_file(path() / "out/gemm.hpp"), {"//   ", tiled_config(4)}) == kAwkwardNames.size());
  CHECK_MENTIONS(ok("hone emit --db db --out out"), "0 files changed");
}

TEST_CASE_FIXTURE(HeaderBox, "hone emit writes the very headers that the build compiles") {
  ok("hone emit --db '" HONE_DATABASE_DIR "' --out out");
  for (const char* file : {"tables.hpp", "gemm.hpp", "fft.hpp", "axpy.hpp"})
    CHECK(read_file(path() / "out" / file) == read_file(Path(HONE_BINARY_DIR "/generated/tables") / file));
}

TEST_CASE_FIXTURE(HeaderBox, "CLBlast's headers read back with each awkward name, and with defaults at every level") {
  for (const std::string& name : kAwkwardNames) merge({.device = {"GPU", "NVIDIA", "SM8.6", name}});
  make_tree("7", "0");
  for (const std::string& name : kAwkwardNames)
    CHECK(row(kAxpy, "NVIDIA/SM8.6/" + name.substr(0, 50)).starts_with("2 128 1 0"));
  for (const char* place : {"NVIDIA/SM8.6/", "NVIDIA/default/", "default/default/"})
    CHECK(row(kAxpy, place).starts_with("2 128 1 0"));
  CHECK(row("tree/src/database/kernels/xaxpy/xaxpy_6464.hpp", "default/default/").starts_with("2 128 1 0"));
  ok("hone merge tree --db db; hone emit --db db --format clblast --out again");
  CHECK(contents("again") == contents("tree/src/database/kernels"));
}

TEST_CASE_FIXTURE(HeaderBox, "a checkout gains and changes only the tuned devices' rows") {
  merge({});
  merge({.device = {"GPU", "NVIDIA", "SM8.6", "Other"}});
  make_tree("7", "0");
  merge({.times = {{"VW=8 WGS=256 WPT=2", 1}}});
  merge({.device = {"GPU", "NVIDIA", "SM9.0", "NVIDIA H200"}, .times = {{"VW=4 WGS=64 WPT=1", 1}}});
  merge({.device = {"GPU", "ARM", "", "Mali"}});
  const std::string diff = ok("hone emit --db db --format clblast --tree tree; diff -r before tree || true");
  CHECK(count_lines(diff, {"< "}) == 1);
  CHECK(row(kAxpy, "NVIDIA/SM8.6/NVIDIA GeForce RTX 3090").starts_with("8 256 2"));
  CHECK(row(kAxpy, "NVIDIA/SM8.6/").starts_with("2 128 1"));
  CHECK(row(kAxpy, "NVIDIA/SM9.0/").starts_with("4 64 1"));
  CHECK(row(kAxpy, "ARM/default/").starts_with("2 128 1"));
  CHECK_MENTIONS(ok("hone emit --db db --format clblast --tree tree"), "0 files changed");
}

TEST_CASE_FIXTURE(HeaderBox, "GEMMK=1 with MWG != NWG is withheld from releases before 1.6.3") {
  const std::string safe = formatted("GEMMK=0 KREG=1 MWG=32 NWG=32{}", kOtherXgemmParameters);
  std::string patch;
  SUBCASE("1.6.2") { patch = "2"; }
  SUBCASE("1.6.3") { patch = "3"; }
  merge({.family = "xgemm", .times = {{safe, 2}}});
  make_tree("6", patch);
  merge({.family = "xgemm",
         .times = {{safe, 2}, {formatted("GEMMK=1 KREG=4 MWG=64 NWG=32{}", kOtherXgemmParameters), 1}}});
  CHECK(contains(run("hone emit --db db --tree tree").err, "withheld") == (patch == "2"));
  CHECK(row("tree/src/database/kernels/xgemm/xgemm_32.hpp", "NVIDIA/SM8.6/NVIDIA GeForce RTX 3090")
            .starts_with(patch == "2" ? "0 1" : "1 4"));
}

TEST_CASE("each device row from real tuner files is a fastest measured configuration" *
          doctest::skip(lacks_shared_data())) {
  for (const char* device : {"adreno-730", "h200"}) {
    const HeaderBox box;
    box.ok(formatted("hone merge '{}'/{} --db db; hone emit --db db --format clblast --out out",
                     shared_data("clblast").string(), device));
    // By header and by kernel, as xdot has two.
    std::map<std::pair<Path, bool>, std::multimap<double, Json>> measured;
    for (const Path& file : files_under(shared_data("clblast") / device)) {
      const Json json = parse_json(read_file(file));
      const std::string family(trim(text_member(json, "kernel_family"), "_12"));
      for (const Json& result : json["results"])
        measured[{formatted("out/{}/{}_{}.hpp", family, family, text_member(json, "precision")),
                  result["kernel"] == "XdotEpilogue"}]
            .emplace(result["time"], result["parameters"]);
    }
    for (const auto& entry : measured) {
      const ClblastLayout layout = ClblastLayout::parse(read_file(box / entry.first.first));
      const std::vector<int64_t>& values = layout.vendors.at(0).architectures.at(0).rows.at(0).values;
      const auto is_row = [&](const auto& result) {
        for (size_t i = 0; i < layout.parameter_names.size(); ++i) {
          if (result.second.value(layout.parameter_names[i], values[i]) != values[i]) return false;
        }
        return true;
      };
      const auto fastest = entry.second.equal_range(entry.second.begin()->first);
      CHECK_MESSAGE(std::any_of(fastest.first, fastest.second, is_row), entry.first.first.string());
    }
  }
}

TEST_CASE_FIXTURE(HeaderBox, "the example compiles in a foreign family's results without Hone") {
  const std::string output = ok("$SOURCE/examples/foreign/build.sh");
  const Records winners = csv_records(ok("hone db show --db db"));
  CHECK_MENTIONS(output, formatted("n=100 runs with BLOCK={}, the winner at n=128",
                                   Config::parse(winners.at(0).at("config"))["BLOCK"]));
  CHECK_MENTIONS(output, "the winner at n=2048");
}

TEST_CASE_FIXTURE(Sandbox, "a stored foreign family keeps its header when Hone has one of that name") {
  Results results{{"fft", 1, Precision::f32, {"", "", "", "Card"}}, Origin::foreign()};
  results.problems["n=8"].add("mine BLOCK=4", Outcome::timed(1));
  Database database;
  database.add(results);
  Store(path() / "db").merge(database);
  ok("hone emit --db db --out tuned; hone db check --db db; hone report --db db --out page.html");
  CHECK_MENTIONS(read_file(path() / "tuned/fft.hpp"), "hone_fft");
  CHECK_MENTIONS(read_file(path() / "tuned/tables.hpp"), "fft.table.hpp");
}

}  // namespace hone::test
