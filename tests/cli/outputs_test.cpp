// Where output goes, and what it must never replace.
#include "tests/support/samples.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

struct OutputBox : Sandbox {
  OutputBox() {
    write("in/xaxpy.json", ClblastFile{}.text());
    ok("hone merge in --db db");
  }
};

}  // namespace

TEST_CASE_FIXTURE(OutputBox, "output goes through links, pipes and devices, and a replaced file keeps its mode") {
  ok("hone report --db db --out page.html; chmod 640 page.html; ln -s page.html link; : >page.html\n"
     "hone report --db db --out link; test -L link");
  const std::string page = read_file(path() / "page.html");
  CHECK_MENTIONS(page, "<html");
  CHECK(ok("stat -c %a page.html") == "640\n");
  CHECK(ok("mkfifo pipe; hone report --db db --out pipe >&2 & cat pipe; wait; test -p pipe") == page);
  CHECK_MENTIONS(ok("hone report --db db --out /dev/stdout | cat"), page);
  CHECK_MENTIONS(ok("hone bench -m 8 -n 8 -k 8 --junit /dev/stdout"), "<testcase");
}

TEST_CASE_FIXTURE(OutputBox, "no command overwrites a file of the user's") {
  write("mine/sizes.csv", "m,n,k\n8,8,8\n");
  write("mine/tune.sh", "echo mine\n");
  write("mine/xaxpy.hpp", "// mine\n");
  const auto before = contents("mine");
  for (const char* command : {"plan --problems sizes.csv --out .", "bench sizes.csv --junit sizes.csv",
                              "emit --db ../db --family xaxpy --out ."}) {
    CHECK_MESSAGE(run(formatted("cd mine; hone {}", command)).status != 0, std::string(command));
    CHECK(contents("mine") == before);
  }
}

TEST_CASE_FIXTURE(OutputBox, "linked folders are followed, among the inputs and in a database") {
  ok("mkdir inputs linked; ln -s ../in inputs/in; ln -s . inputs/loop; hone merge inputs --db other; ln -s ../db/xaxpy "
     "linked/xaxpy");
  CHECK(contents("other") == contents("db"));
  CHECK(ok("hone db list --db linked") == ok("hone db list --db db"));
}

TEST_CASE_FIXTURE(OutputBox, "the next write removes the draft that a killed one left") {
  ok("touch .hone-0123456789abcdef.tmp; hone report --db db --out page.html");
  CHECK(ok("ls -A | grep -c 'hone-.*tmp' || true") == "0\n");
}

TEST_CASE_FIXTURE(OutputBox, "a place that cannot be written is named, with the cause") {
  // Even root cannot make a folder below a file.
  for (const char* command :
       {"merge in --db file/x", "tune -m 8 -n 8 -k 8 --out file/x", "tune -m 8 -n 8 -k 8 --out out --cache file/x",
        "report --db db --out file/x/page.html"}) {
    const Run failed = run(formatted("touch file; hone {}", command));
    CHECK_MESSAGE(count_lines(failed.err, {"file/x", "Not a directory"}) == 1, failed.err);
  }
}

TEST_CASE_FIXTURE(OutputBox, "imported CLBlast results are emitted as CLBlast's JSON, and --family selects headers") {
  ok("hone emit --db db --format clblast-json --out json; hone merge json --db again");
  CHECK(csv_records(ok("hone db show --db again")).at(0).at("config") ==
        csv_records(ok("hone db show --db db")).at(0).at("config"));
  ok("hone emit --db db --family xaxpy --out one");
  CHECK(contents("one").size() == 1);
}

TEST_CASE_FIXTURE(Sandbox, "the installed manual has no dead link, and the installed header has whole prototypes") {
  ok("cmake --install " HONE_BINARY_DIR " --prefix prefix");
  CHECK_MENTIONS(ok("grep hone_sgemm\\( prefix/include/hone/hone.h"), "cl_event* event); /*");
  size_t links = 0;
  for (const auto& file : contents("prefix")) {
    const std::string& name = file.first;
    const std::string& text = file.second;
    for (size_t at = text.find("]("); name.ends_with(".md") && at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string target = text.substr(at + 2, text.find_first_of("#)", at) - at - 2);
      if (target.empty() || target.starts_with("https:")) continue;
      CHECK_MESSAGE(exists((path() / "prefix" / name).parent_path() / target), name, " links to ", target);
      ++links;
    }
  }
  CHECK(links > 20);
}

TEST_CASE_FIXTURE(Sandbox, "tune's help fits on one screen, and --help-all explains each family's flags") {
  const std::string brief = ok("hone tune --help");
  CHECK(std::ranges::count(brief, '\n') <= 24);
  for (const std::string_view line : split(brief, "\n")) CHECK(line.size() <= 80);
  const std::string all = ok("hone tune --help-all");
  CHECK(all.find("One problem of fft") < all.find("--nx"));
  CHECK(count_lines(all, {"--nx", "contiguous axis"}) >= 1);
}

}  // namespace hone::test
