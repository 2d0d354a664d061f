// Compiles in its own tuning results, and links nothing of Hone's.
#include <cstdio>

#include "transpose.hpp"
#include "tuned/my_transpose.hpp"

int main() {
  for (const long long n : {100, 3000}) {
    const hone_my_transpose::Row* row = hone_my_transpose::lookup({"my machine"}, "f32", {n});
    const long long block = (*row)["BLOCK"].number;
    const std::vector<float> in(n * n, 1);
    std::vector<float> out(n * n);
    transpose(in, out, n, block);
    std::printf("n=%lld runs with BLOCK=%lld, the winner at n=%lld\n", n, block, row->sizes[0]);
  }
}
