#include "core/platform/files.hpp"
#include "database/results_json.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

struct ReportBox : Sandbox {
  ReportBox() {
    std::map<std::string, Times> problems;
    for (const int size : {64, 128, 256, 512, 1024, 2048})
      problems[formatted("m={} n={} k=64", size, size)] = {{tiled_config(4), size}, {tiled_config(8), 2 * size}};
    Results fast = gemm_results({"gpu", "AMD", "", "<script>alert(1)</script>"}, problems);
    for (auto& problem : fast.problems) problem.second.incumbent = tiled_config(8);
    fast.problems.begin()->second.add(tiled_config(16), Outcome::failed("crash", "<img src=x>"));
    write("in/fast.json", results_text(fast));
    write("in/slow.json",
          results_text(gemm_results({"gpu", "Intel", "", "Lone"}, {{"m=64 n=64 k=64", {{tiled_config(4), 256}}}})));
    ClblastFile imported{.times = {}, .size = 1 << 22};
    for (const int width : {1, 2, 4, 8}) {
      for (const int group : {64, 128, 256})
        imported.times.emplace_back(formatted("VW={} WGS={} WPT=1", width, group), 8.0 / width + group / 1e4);
    }
    write("in/clblast.json", imported.text());
    ok("hone merge in --db db; hone report --db db --out page.html");
  }

  /// What a reader sees at this address, after a line with the numbers of charts and of pixels that do not fit across.
  std::string seen(std::string_view address, int width = 1280) {
    write("probed.html", ok("cat page.html") + R"(<script>addEventListener('load', () => {
      const charts = [...document.querySelectorAll('svg')].filter(svg => svg.getClientRects().length).length;
      const broken = [...document.links].filter(link => !document.getElementById(link.hash.slice(1))).length;
      const root = document.documentElement;
      root.textContent = `charts ${charts} overflow ${root.scrollWidth - root.clientWidth} broken ${broken}\n${document.body.innerText}`;
    })</script>)");
    return ok(
        formatted("chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
                  "--user-data-dir=$PWD/profile --window-size={},800 --dump-dom \"file://$PWD/probed.html{}\"",
                  width, address));
  }
};

bool lacks_chromium() {
  return std::ranges::none_of(split(environment("PATH"), ":"),
                              [](std::string_view folder) { return exists(Path(folder) / "chromium"); });
}

}  // namespace

TEST_CASE_FIXTURE(ReportBox, "the report is one offline page in which names stay text") {
  const std::string page = ok("cat page.html");
  for (const char* part : {"&lt;script&gt;", "<svg", "1 crash"}) CHECK_MENTIONS(page, part);
  for (const char* part : {"<script", "<img", "<link", "http"}) CHECK_FALSE(contains(page, part));
  CHECK_FALSE(contains(ok("hone report --db db --family gemm --out page.html; cat page.html"), "xaxpy"));
}

TEST_CASE_FIXTURE(ReportBox, "a browser shows the overview, or else the one section that a link leads to" *
                                 doctest::skip(lacks_chromium())) {
  const std::string overview = seen("");
  for (const char* part :
       {"charts 0 overflow 0 broken 0", "8 problems", "2.00×", "What looks wrong", "Devices side by side", "25% on 1"})
    CHECK_MENTIONS(overview, part);
  CHECK_FALSE(contains(overview, "Speed by size"));

  const std::string own = seen("#gemm-f32-script-alert-1-script", 500);
  for (const char* part : {"charts 1 overflow 0", "Speed by size", "what ran before", "Lone"})
    CHECK_MENTIONS(own, part);
  CHECK_FALSE(contains(own, "What it gained"));
  CHECK_MENTIONS(seen("#gemm-f32-lone"), "charts 0");

  const std::string imported = seen("#xaxpy-f32-geforce-rtx-3090");
  CHECK_MENTIONS(imported, "How much the choice matters");
  CHECK(imported.find("at 1, best at 8") < imported.find("at 256, best at 64"));

  ok("hone report --db db --family xaxpy --out page.html");
  CHECK_MENTIONS(seen(""), "charts 1 overflow 0 broken 0");
}

TEST_CASE_FIXTURE(Sandbox, "the first screen says that nothing was searched, and lists no gain of 1.00") {
  const auto page_for = [&](const std::map<std::string, Times>& devices) {
    for (const auto& [device, times] : devices) {
      Results results = gemm_results({"gpu", "AMD", "", device}, {{"m=64 n=64 k=64", times}});
      results.problems.begin()->second.incumbent = tiled_config(8);
      write(formatted("in/{}.json", device), results_text(results));
    }
    const std::string page = ok("rm -rf db; hone merge in --db db; hone report --db db --out page; rm -r in; cat page");
    const size_t start = page.find("What it gained");
    return page.substr(start, page.find("What looks wrong") - start);
  };
  CHECK_MENTIONS(page_for({{"Idle", {{tiled_config(8), 9}}}}), "Nothing was searched");
  const std::string gains = page_for({{"Level", {{tiled_config(8), 9}, {tiled_config(4), 10}}},
                                      {"Faster", {{tiled_config(8), 9}, {tiled_config(4), 3}}}});
  CHECK_MENTIONS(gains, "Faster");
  CHECK_FALSE(contains(gains, "Level"));
}

TEST_CASE_FIXTURE(Sandbox, "a map of kernels names its axes") {
  const std::string page =
      ok("hone report --db $SOURCE/database/data --device H100 --family gemm -r f16 --out page; cat page");
  for (const char* part : {"Kernels by size for NT", ">m</text>", ">n</text>"}) CHECK(contains(page, part));
}

}  // namespace hone::test
