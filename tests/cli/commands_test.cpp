#include <pugixml.hpp>

#include "core/json.hpp"
#include "database/results_json.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/support.hpp"

namespace hone::test {

TEST_CASE_FIXTURE(Sandbox, "each command's help has an example, and wrong usage exits with 2") {
  for (const std::string command :
       {"devices",   "problems",         "plan",     "tune",     "merge",   "emit",    "lookup",      "bench",
        "verify",    "replay",           "report",   "db",       "db list", "db show", "db defaults", "db diff",
        "db remove", "db add-parameter", "db prune", "db check", "db clear"}) {
    CHECK_MENTIONS(ok("hone " + command + " --help"), "Example:\n  hone " + command);
  }
  for (const char* usage :
       {"", "frobnicate", "tune --", "tune -m 4 -- true", "tune --out o --budget soon", "tune --out o --shard 5/4",
        "bench --precision f8", "lookup -m 4", "emit --db db --format pdf --out o"}) {
    const Run wrong = run(formatted("hone {}", usage));
    CHECK_MESSAGE((wrong.status == 2 && wrong.out.empty() && !wrong.err.empty()), usage);
  }
}

TEST_CASE_FIXTURE(Sandbox, "no device, a missing precision and a damaged database each get a clear error") {
  for (const char* command : {"devices", "bench", "tune --out out"}) {
    const Run failed = run(formatted("mkdir -p none; OCL_ICD_VENDORS=$PWD/none hone {}", command));
    CHECK(failed.status == 1);
    CHECK_MENTIONS(failed.err, "no OpenCL device");
  }
  CHECK_MENTIONS(run("FAULT_DEVICE=no-fp64 faulty hone bench --precision f64").err, "does not support f64");
  write("db/gemm/bad.json", "{]");
  CHECK_MENTIONS(run("hone lookup -m 1 -n 1 -k 1 --db db").err, "db/gemm/bad.json");
}

TEST_CASE_FIXTURE(Sandbox, "lookup says when it falls back") {
  const Json choice = parse_json(ok("hone lookup --family gemm --precision s -m 9 -n 9 -k 9 --no-builtin --json"));
  CHECK(choice["size_match"] == "fallback");
  CHECK(choice["device_match"] == "none");
}

TEST_CASE_FIXTURE(Sandbox, "bench prints one CSV, or hipblas-bench's layout, and a JUnit case for each problem") {
  write("sizes.csv", "m,n,k,calls,precision\n30,20,10,5,f32\n8,8,8,1,i8_r\n");
  const Records rows = csv_records(ok("hone bench --problems sizes.csv --verify --baseline none --junit cases.xml"));
  REQUIRE(rows.size() == 1);
  CHECK(std::stod(rows[0].at("gflops")) * std::stod(rows[0].at("us")) == doctest::Approx(12).epsilon(0.001));
  CHECK(std::stod(rows[0].at("error")) < 1e-6);
  pugi::xml_document cases;
  REQUIRE(cases.load_file((path() / "cases.xml").c_str()));
  CHECK(cases.select_nodes("//testcase[@name='gemm_f32_NN_m30_n20_k10_batch1']").size() == 1);
  CHECK(cases.select_nodes("//testcase/skipped").size() == 1);
  CHECK_MENTIONS(ok("hone bench -f gemm -r f32_r --transposeA N -m 30 -n 20 -k 10 --alpha 2 --format hipblas"),
                 "hipblas-Gflops,hipblas-GB/s,hipblas-us,\nf32_r,N,N,30,20,10,2,128,128,0,128,");
}

TEST_CASE_FIXTURE(Sandbox, "16-bit banded systems are solved without rounding between blocks") {
  write("systems.csv", "form,m,n,kl,ku\nsolveN,400,400,150,0\nsolveT,400,400,150,0\n");
  CHECK(count_lines(ok("hone verify --family band --precision f16 --problems systems.csv"), {"solve", ",ok"}) == 2);
}

TEST_CASE_FIXTURE(Sandbox, "bench and verify fail on a kernel that gives wrong answers") {
  CHECK_MENTIONS(run("FAULTS=wrong:gemm faulty hone bench -m 30 -n 20 -k 10 --verify").err, "wrong answer");
  const std::string verify = " faulty hone verify --no-builtin --precision f32 ";
  CHECK(count_lines(ok(verify + "--family gemv,rope"), {",ok"}) >= 4);
  write("products.csv", "transa,m,n,k\nT,64,64,64\n");
  const Run wrong = run("FAULTS=wrong:A_ALONG_K=1" + verify + "--problems products.csv");
  CHECK(wrong.status == 1);
  CHECK(count_lines(wrong.out, {",TN", "wrong-answer"}) > 0);
}

TEST_CASE_FIXTURE(Sandbox, "db lists, compares, extends and removes") {
  write("old.json", ClblastFile{}.text());
  write("new.json", ClblastFile{.times = {{"VW=4 WGS=64 WPT=1", 0.25}}}.text());
  write("other.json", ClblastFile{.device = {"GPU", "NVIDIA", "SM8.6", "=GeForce RTX 3090 Ti"}}.text());
  ok("hone merge old.json other.json --db old; hone merge old new.json --db db");
  const Records changes = csv_records(ok("hone db diff old db"));
  REQUIRE(changes.size() > 1);
  CHECK(count_lines(ok("hone db diff old db"), {",default,"}) == changes.size() - 1);
  CHECK(std::stod(changes[0].at("speedup")) == 4);
  CHECK(count_lines(ok("hone db list --db db"), {",=GeForce"}) == 0);
  CHECK_MENTIONS(ok("hone db add-parameter --db db --family xaxpy --name NEW --value 7; hone db show --db db"),
                 "NEW=7 VW=4");
  CHECK_MENTIONS(run("hone db remove --db db --device 3090").err, "could be any of");
  CHECK(csv_records(ok("hone db remove --db db --device 'NVIDIA GeForce RTX 3090' >&2; hone db list --db db")).size() ==
        1);
  CHECK(run("mv db/xaxpy/f32/*/*.json db/moved.json; hone db check --db db").status == 1);
  CHECK(run("hone db check --db db --repair").status == 0);
}

TEST_CASE_FIXTURE(Sandbox, "a packaged Hone serves find_package and pkg-config, and needs nothing from the checkout") {
  const bool debian = run("command -v dpkg-shlibdeps").status == 0;
  ok(
      formatted("cpack --config $BUILD/CPackConfig.cmake -B $PWD -G '{}TGZ'\ntar xf hone-*.tar.gz; mv hone-*-linux-*/ "
                "prefix; cp -r prefix/share/doc/hone/examples/consumer .",
                debian ? "DEB;" : ""));
  if (debian) {
    CHECK_MENTIONS(ok("dpkg-deb --field hone_*.deb Depends"), "libpugixml");
    CHECK(count_lines(ok("dpkg-deb --contents hone_*.deb"), {"./usr/bin/hone"}) == 1);
  }
  CHECK(ok("(cmake -S consumer -B made -G Ninja -DCMAKE_PREFIX_PATH=$PWD/prefix && cmake --build made) >&2; "
           "made/multiply") == "58 64\n139 154\n");
  CHECK(ok("export PKG_CONFIG_PATH=$(echo $PWD/prefix/lib*/pkgconfig); cc consumer/multiply.c -o plain $(pkg-config "
           "--cflags --libs hone)\n"
           "LD_LIBRARY_PATH=$(pkg-config --variable=libdir hone) ./plain") == "58 64\n139 154\n");
  CHECK(csv_records(ok("prefix/bin/hone bench -m 9 -n 9 -k 9 --verify")).size() == 1);
  CHECK(run("grep -rlF $SOURCE/ prefix/bin prefix/lib*").out == "");
}

}  // namespace hone::test
