// A program that knows only CBLAS. It runs each of its words: a size N checks a product and a solve of that size, and
// `fork` goes on in a child.
#include <cblas.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <vector>

namespace {

// C = 2 L X - C, for a unit triangle L; solving then gives X back. Small integers keep every sum exact.
bool is_right(int n) {
  const auto count = static_cast<size_t>(n) * static_cast<size_t>(n);
  std::vector<double> triangle(count), x(count), c(count);
  for (size_t i = 0; i < count; ++i) {
    const size_t row = i / n, column = i % n;
    triangle[i] = row == column || (row > column && column % 2 == 0 && row % 2 == 1) ? 1 : 0;
    x[i] = static_cast<double>(i * 7 % 5) - 2;
    c[i] = triangle[i];
  }
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 2, triangle.data(), n, x.data(), n, -1, c.data(), n);
  cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasUnit, n, n, 1, triangle.data(), n, c.data(), n);
  for (size_t i = 0; i < count; ++i) {
    if (c[i] != 2 * x[i] - (i / n == i % n ? 1 : 0)) return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
    if (word != "fork") {
      if (!is_right(std::atoi(word.c_str()))) return 1;
    } else if (int status = 0; ::fork() != 0) {
      ::wait(&status);
      return status == 0 ? 0 : 1;
    }
  }
  return 0;
}
