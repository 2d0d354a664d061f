// Two layers of a Llama, laid out as llama.cpp does, on Hone's back end and on ggml's own for the CPU.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
#include <ggml-cpp.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <numeric>
#include <random>
#include <vector>

namespace {

constexpr int64_t kWidth = 256, kHead = 64, kKvHeads = 2, kHidden = 512, kCapacity = 32, kLayers = 2;

struct Design {
  int64_t tokens;
  ggml_type values = GGML_TYPE_Q8_0;
  /// Whether the program reads the first norm and the first keys too, which then have to be stored.
  bool is_watched = false;
};

class Model {
 public:
  Model(ggml_backend_dev_t device, const Design& design)
      : design_(design), backend_(ggml_backend_dev_init(device, nullptr)) {
    ggml_tensor* x = stored(GGML_TYPE_F32, kWidth, design.tokens);
    mask_ = stored(GGML_TYPE_F16, kCapacity, design.tokens);
    positions_ = stored(GGML_TYPE_I32, design.tokens);
    slots_ = {stored(GGML_TYPE_I64, design.tokens), stored(GGML_TYPE_I64, design.tokens)};
    for (int64_t layer = 0; layer < kLayers; ++layer) x = feed_forward(attend(x, design.is_watched && layer == 0));
    watch(x);
  }

  std::vector<float> results() {
    const ggml_backend_buffer_ptr memory(ggml_backend_alloc_ctx_tensors(weights_.get(), backend_.get()));
    for (ggml_tensor* each = ggml_get_first_tensor(weights_.get()); each != nullptr;
         each = ggml_get_next_tensor(weights_.get(), each))
      fill(each);
    const ggml_gallocr_ptr allocator(ggml_gallocr_new(ggml_backend_get_default_buffer_type(backend_.get())));
    REQUIRE(ggml_gallocr_alloc_graph(allocator.get(), graph_));
    REQUIRE(ggml_backend_graph_compute(backend_.get(), graph_) == GGML_STATUS_SUCCESS);
    std::vector<float> all;
    for (const ggml_tensor* output : outputs_) {
      all.resize(all.size() + ggml_nelements(output));
      ggml_backend_tensor_get(output, &*(all.end() - ggml_nelements(output)), 0, ggml_nbytes(output));
    }
    return all;
  }

 private:
  static ggml_context_ptr context() { return ggml_context_ptr(ggml_init({size_t{1} << 22U, nullptr, true})); }

  ggml_tensor* stored(ggml_type type, int64_t length, int64_t rows = 1) {
    return ggml_new_tensor_2d(weights_.get(), type, length, rows);
  }
  ggml_tensor* product(ggml_tensor* weights, ggml_tensor* x) { return ggml_mul_mat(nodes_.get(), weights, x); }
  ggml_tensor* normed(ggml_tensor* x) {
    return ggml_mul(nodes_.get(), ggml_rms_norm(nodes_.get(), x, 0.01F), stored(GGML_TYPE_F32, kWidth));
  }
  ggml_tensor* heads_of(ggml_tensor* rows) {
    return ggml_reshape_3d(nodes_.get(), rows, kHead, rows->ne[0] / kHead, rows->ne[1]);
  }
  void watch(ggml_tensor* node) {
    ggml_set_output(outputs_.emplace_back(node));
    ggml_build_forward_expand(graph_, node);
  }

  // Returns the cache as attention takes it.
  ggml_tensor* cached(ggml_tensor* heads, ggml_tensor* slots) {
    ggml_context* c = nodes_.get();
    ggml_tensor* cache = stored(GGML_TYPE_F16, kHead * kKvHeads, kCapacity);
    ggml_tensor* rows = ggml_view_2d(c, heads, kHead * kKvHeads, design_.tokens, heads->nb[2], 0);
    ggml_build_forward_expand(graph_, ggml_set_rows(c, cache, rows, slots));
    return ggml_permute(c, heads_of(cache), 0, 2, 1, 3);
  }

  ggml_tensor* attend(ggml_tensor* x, bool is_watched) {
    ggml_context* c = nodes_.get();
    ggml_tensor* h = normed(x);
    ggml_tensor* q = ggml_rope(c, heads_of(product(stored(GGML_TYPE_Q8_0, kWidth, kWidth), h)), positions_, kHead, 0);
    ggml_tensor* plain_keys = product(stored(GGML_TYPE_Q8_0, kWidth, kHead * kKvHeads), h);
    ggml_tensor* k = ggml_rope(c, heads_of(plain_keys), positions_, kHead, 0);
    ggml_tensor* v = heads_of(product(stored(design_.values, kWidth, kHead * kKvHeads), h));
    for (ggml_tensor* each : {q, v, k}) ggml_build_forward_expand(graph_, each);
    k = cached(k, slots_[0]);
    v = cached(v, slots_[1]);
    if (is_watched) std::ranges::for_each(std::array{h, plain_keys}, [&](ggml_tensor* each) { watch(each); });
    ggml_tensor* mixed = ggml_flash_attn_ext(c, ggml_permute(c, q, 0, 2, 1, 3), k, v, mask_, 0.5F, 0, 0);
    return ggml_add(
        c, product(stored(GGML_TYPE_Q8_0, kWidth, kWidth), ggml_reshape_2d(c, mixed, kWidth, design_.tokens)), x);
  }

  ggml_tensor* feed_forward(ggml_tensor* x) {
    ggml_tensor* h = normed(x);
    ggml_tensor* gate = product(stored(GGML_TYPE_Q8_0, kWidth, kHidden), h);
    ggml_tensor* up = product(stored(GGML_TYPE_Q8_0, kWidth, kHidden), h);
    return ggml_add(nodes_.get(),
                    product(stored(GGML_TYPE_Q8_0, kHidden, kWidth), ggml_swiglu_split(nodes_.get(), gate, up)), x);
  }

  template <typename Integer>
  static void count_from(Integer first, ggml_tensor* tensor) {
    std::vector<Integer> numbers(ggml_nelements(tensor));
    std::iota(numbers.begin(), numbers.end(), first);
    ggml_backend_tensor_set(tensor, numbers.data(), 0, ggml_nbytes(tensor));
  }

  void fill(ggml_tensor* tensor) {
    if (tensor == positions_) return count_from<int32_t>(7, tensor);
    if (tensor->type == GGML_TYPE_I64) return count_from<int64_t>(tensor == slots_[0] ? 3 : 9, tensor);
    std::normal_distribution<float> any(0, ggml_is_quantized(tensor->type) ? 0.06F : 1);
    std::vector<float> values(ggml_nelements(tensor));
    // A short cache gives the new token its weight.
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = tensor != mask_ ? any(random_) : i % kCapacity == 3 || i % kCapacity == 9 ? 0 : -INFINITY;
    std::vector<std::byte> bytes(ggml_nbytes(tensor));
    ggml_quantize_chunk(tensor->type, values.data(), bytes.data(), 0, tensor->ne[1], tensor->ne[0], nullptr);
    ggml_backend_tensor_set(tensor, bytes.data(), 0, bytes.size());
  }

  Design design_;
  ggml_backend_ptr backend_;
  ggml_context_ptr weights_ = context(), nodes_ = context();
  ggml_cgraph* graph_ = ggml_new_graph(nodes_.get());
  ggml_tensor *mask_, *positions_;
  std::array<ggml_tensor*, 2> slots_;
  std::vector<ggml_tensor*> outputs_;
  std::mt19937 random_{30};  // NOLINT(cert-msc51-cpp): both back ends need the same numbers
};

int64_t logged_calls() {
  const char* name = std::getenv("HONE_LOG");  // NOLINT(concurrency-mt-unsafe)
  REQUIRE(name != nullptr);
  std::ifstream log(name);
  return std::count(std::istreambuf_iterator<char>(log), {}, '\n');
}

// Returns how many calls Hone's back end made.
int64_t check_against_cpu(const Design& design) {
  if (ggml_backend_dev_by_name("Hone0") == nullptr) ggml_backend_load_all();
  ggml_backend_dev_t hone = ggml_backend_dev_by_name("Hone0");
  REQUIRE(hone != nullptr);
  const int64_t earlier = logged_calls();
  const std::vector<float> found = Model(hone, design).results();
  const std::vector<float> expected = Model(ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_CPU), design).results();
  const auto squared_difference = [](double one, double other) { return (one - other) * (one - other); };
  // The CPU rounds activations to 8 bits.
  CHECK(std::inner_product(found.begin(), found.end(), expected.begin(), 0.0, std::plus(), squared_difference) <
        2e-3 * std::inner_product(expected.begin(), expected.end(), expected.begin(), 0.0));
  return logged_calls() - earlier;
}

}  // namespace

TEST_CASE("one token takes seven calls for a layer") { CHECK(check_against_cpu({1}) == 7 * kLayers); }

TEST_CASE("values in another format take a call of their own") {
  CHECK(check_against_cpu({1, GGML_TYPE_Q5_0}) == 8 * kLayers);
}

TEST_CASE("a result that the program reads is stored") {
  CHECK(check_against_cpu({1, GGML_TYPE_Q8_0, true}) > 7 * kLayers);
}

TEST_CASE("several tokens share fewer calls") { CHECK(check_against_cpu({2}) > 7 * kLayers); }
