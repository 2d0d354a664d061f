// A user's program that carries a kernel and tunes it through libhone. It prints the options before and after.
//   hone-test-tuning-client SPEC KERNEL REPORTS
// The files are read here and passed as text. It cancels after so many reports of progress, unless that is 0.
#include <hone/hone.h>

#include "core/platform/files.hpp"
#include "core/text.hpp"
#include "runtime/opencl/devices.hpp"

int main(int argc, char** argv) try {
  using namespace hone;
  const std::vector<std::string> words(argv, argv + argc);
  const std::array files = {read_file(words.at(1)), read_file(words.at(2))};
  const std::array texts = {hone_text{"carried/spec.json", files[0].c_str()},
                            hone_text{"carried/scale.cl", files[1].c_str()}};
  const cl::Device device = find_device("");
  hone_spec spec = nullptr;
  const size_t size = 1000;
  const auto show_choice = [&] {
    hone_tuned tuned{};
    if (hone_spec_lookup(spec, device(), &size, 1, &tuned) != HONE_SUCCESS) throw Error("{}", hone_last_error());
    std::printf("tuned %d%s\n", tuned.is_tuned, tuned.options);
  };
  if (hone_spec_open_texts(texts.data(), texts.size(), nullptr, &spec) != HONE_SUCCESS)
    throw Error("{}", hone_last_error());
  show_choice();
  int64_t reports_left = parse_integer(words.at(3)).value();
  const auto count_down = [](const hone_progress* /*progress*/, void* left) {
    return --*static_cast<int64_t*>(left) == 0 ? 1 : 0;
  };
  const hone_tuning options = {300, count_down, &reports_left, 0, nullptr};
  hone_gain gain{};
  const hone_status status = hone_spec_tune(spec, device(), &size, 1, 1, &options, &gain);
  std::printf("status %d problems %zu\n", status, gain.problems);
  if (status != HONE_SUCCESS) std::fprintf(stderr, "%s\n", hone_last_error());
  show_choice();
  hone_spec_close(spec);
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
