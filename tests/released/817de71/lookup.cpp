// A C++17 program written against the header that this release's `hone emit` made for the family "blur".
#include <cstdio>
#include <string>

#include "blur.hpp"

int main() {
  const hone_blur::Row* tuned = hone_blur::lookup({"AMD Radeon(TM) RX 7900 XTX"}, "f32", {4096});
  const hone::standalone::Device unknown{"Another", "gfx000", "AMD", "gpu"};
  const hone_blur::Row* other = hone_blur::lookup(unknown);
  const hone::standalone::Value value = (*tuned)["bx"];
  std::printf("%lld %s %d %d %d\n", value.number, std::string(value.text).c_str(),
              tuned->match == hone_blur::Match::device, other->match == hone_blur::Match::vendor,
              hone_blur::lookup(unknown, "f64") == nullptr);
  std::printf("%zu %zu %s\n", tuned->sizes.size(), tuned->values.size(), std::string(tuned->precision).c_str());
}
