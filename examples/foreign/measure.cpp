// Stands for your own tuner: times each block size, and prints the results in the T4 format.
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "transpose.hpp"

int main(int argc, char** argv) {
  const std::size_t n = argc == 2 ? std::strtoul(argv[1], nullptr, 10) : 0;
  if (n == 0 || n > 16384) {
    std::fputs("usage: measure N, with N from 1 to 16384\n", stderr);
    return 2;
  }
  const std::vector<float> in(n * n, 1);
  std::vector<float> out(n * n);
  std::printf(R"({"metadata": {"timeunit": "milliseconds"}, "results": [)");
  for (std::size_t block = 4; block <= 256; block *= 2) {
    const auto start = std::chrono::steady_clock::now();
    transpose(in, out, n, block);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::printf(
        R"(%s{"configuration": {"BLOCK": %zu}, "invalidity": "%s", "measurements": [{"name": "time", "value": %g}]})",
        block == 4 ? "\n" : ",\n", block, out == in ? "correct" : "correctness", time.count());
  }
  std::puts("\n]}");
}
