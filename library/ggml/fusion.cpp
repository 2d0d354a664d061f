#include "library/ggml/fusion.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "library/ggml/buffers.hpp"
#include "library/ggml/graph.hpp"
#include "library/ggml/operations.hpp"

namespace hone::ggml {
namespace {

bool may_replace(const ggml_tensor& result, const ggml_tensor* input) {
  return input == nullptr || !share_memory(result, *input) ||
         (result.data == input->data && ggml_are_same_shape(&result, input) && ggml_are_same_stride(&result, input));
}

bool is_norm(const ggml_tensor& node) { return node.op == GGML_OP_RMS_NORM || node.op == GGML_OP_NORM; }

bool multiplies_one_token(const ggml_tensor& node) {
  return node.op == GGML_OP_MUL_MAT && ggml_is_vector(node.src[1]) && ggml_is_contiguous(node.src[0]) &&
         ggml_is_matrix(node.src[0]) && step_for(node);
}

// Whether the second product's weights are further rows of the first's.
bool continues(const ggml_tensor& first, const ggml_tensor& second) {
  const hone_array end = {place_of(*first.src[0]).buffer, place_of(*first.src[0]).offset + ggml_nbytes(first.src[0])};
  const hone_array start = place_of(*second.src[0]);
  return first.src[1] == second.src[1] && first.src[0]->type == second.src[0]->type && start.buffer == end.buffer &&
         start.offset == end.offset && std::ranges::equal(first.op_params, second.op_params);
}

// Tries one kind of pattern after another on a graph.
class Fuser {
 public:
  Fuser(const ggml_cgraph& graph, ggml_backend_buffer_t spare) : graph_(graph), spare_(spare) {}
  Fuser(const Fuser&) = delete;
  Fuser& operator=(const Fuser&) = delete;
  ~Fuser() {
    for (auto change = changed_.rbegin(); change != changed_.rend(); ++change) *change->first = change->second;
  }

  std::vector<NamedStep> steps() {
    for (const auto pattern :
         {&Fuser::norm_into_products, &Fuser::joined_products, &Fuser::gated_products, &Fuser::product_with_bias,
          &Fuser::rope_of_layer, &Fuser::rope_into_cache, &Fuser::norm_with_weights, &Fuser::alone}) {
      for (int place = 0; place < graph_.size(); ++place) {
        if (is_open(place)) (this->*pattern)(place);
      }
    }
    std::vector<NamedStep> all;
    for (auto& [place, step] : steps_) {
      const ggml_tensor& node = graph_[place];
      if (step) all.push_back({std::move(*step), std::string(ggml_op_desc(&node)) + " " + ggml_get_name(&node)});
    }
    return all;
  }

 private:
  [[nodiscard]] bool is_open(int place) const { return graph_.has_work(place) && !steps_.contains(place); }

  // The step runs at the time of the last of these nodes, and does the work of all.
  void take(std::initializer_list<int> places, Step step) {
    if (!step) return;
    for (const int place : places) steps_[place] = std::nullopt;
    steps_[std::data(places)[places.size() - 1]] = std::move(step);
  }

  // Until all steps are made, they then see the node as it is changed.
  ggml_tensor& changing(int place) { return *changed_.emplace_back(&graph_[place], graph_[place]).first; }

  [[nodiscard]] Step product_at(int place, const ggml_tensor& out, const hone_epilogue& epilogue = {.alpha = 1}) const {
    return product_step(graph_[place], out, epilogue, norm_of_product(place));
  }
  [[nodiscard]] std::optional<hone_token_norm> norm_of_product(int place) const {
    return norms_.contains(place) ? std::optional(norms_.at(place)) : std::nullopt;
  }

  void alone(int place) {
    steps_[place] = graph_[place].op == GGML_OP_MUL_MAT ? product_at(place, graph_[place]) : step_for(graph_[place]);
  }

  // Where only products read one token's norm, each applies it itself.
  void norm_into_products(int place) {
    const ggml_tensor& node = graph_[place];
    const ggml_tensor* weights = node.op == GGML_OP_RMS_NORM ? graph_.vector_after(place, GGML_OP_MUL) : nullptr;
    if (weights == nullptr || !is_row_for(*node.src[0], node)) return;
    const std::vector<int> readers = graph_.readers_of(place + 1);
    const auto can_apply_it = [&](int reader) {
      return multiplies_one_token(graph_[reader]) && ggml_is_quantized(graph_[reader].src[0]->type);
    };
    if (readers.empty() || !std::ranges::all_of(readers, can_apply_it)) return;
    // The last product may write where the node after it does.
    const auto is_lost = [&](const ggml_tensor* input) {
      return graph_.overwrite(place + 2, readers.back() + 1, *input);
    };
    if (is_lost(node.src[0]) || is_lost(weights)) return;
    const hone_tensor vector = described(weights);
    for (const int reader : readers) {
      changing(reader).src[1] = node.src[0];
      norms_[reader] = {{vector.buffer, vector.offset}, float_parameter(node, 0)};
    }
    steps_[place] = steps_[place + 1] = std::nullopt;
  }

  // Whether its result could lie anywhere, and no other pattern wants it.
  [[nodiscard]] bool can_be_joined(int place) const {
    if (!is_open(place) || !multiplies_one_token(graph_[place])) return false;
    const std::vector<int> readers = graph_.readers_of(place);
    return !readers.empty() && std::ranges::none_of(readers, [&](int reader) {
      return graph_[reader].op == GGML_OP_ADD || graph_[reader].op == GGML_OP_GLU;
    });
  }

  // A model's weights for queries, keys and values lie one after another. For one token they are one product, whose
  // result lies in the spare memory.
  void joined_products(int first) {
    if (spare_ == nullptr || first <= spare_is_needed_until_ || !can_be_joined(first)) return;
    std::vector<int> group = {first};
    for (int other = first + 1; other <= first + Graph::kReach; ++other) {
      if (std::ranges::count(group, other) > 0 || !can_be_joined(other) || !have_same_token(first, other)) continue;
      const bool follows = continues(graph_[group.back()], graph_[other]);
      if (!follows && !continues(graph_[other], graph_[group.front()])) continue;
      group.insert(follows ? group.end() : group.begin(), other);
      other = first;
    }
    ggml_tensor weights = *graph_[group.front()].src[0];
    for (size_t i = 1; i < group.size(); ++i) weights.ne[1] += graph_[group[i]].ne[0];
    if (group.size() == 1 || static_cast<size_t>(weights.ne[1]) * sizeof(float) > ggml_backend_buffer_get_size(spare_))
      return;

    size_t offset = 0;
    for (const int place : group) {
      move_to_spare(place, offset);
      offset += ggml_nbytes(&graph_[place]);
      steps_[place] = std::nullopt;
    }
    ggml_tensor joined = graph_[group.front()];
    joined.src[0] = &weights;
    joined.ne[0] = weights.ne[1];
    std::fill(joined.nb + 1, std::end(joined.nb), offset);
    steps_[first] = product_step(joined, joined, {.alpha = 1}, norm_of_product(first));
  }

  // Whether the later product would read the same at the time of the first.
  [[nodiscard]] bool have_same_token(int first, int later) const {
    const auto one = norm_of_product(first);
    const auto other = norm_of_product(later);
    const auto key = [](const hone_token_norm& norm) {
      return std::tuple(norm.weights.buffer, norm.weights.offset, norm.epsilon);
    };
    return one.has_value() == other.has_value() && (!one || key(*one) == key(*other)) &&
           !graph_.overwrite(first, later - 1, *graph_[later].src[0]) &&
           !graph_.overwrite(first, later - 1, *graph_[later].src[1]);
  }

  void move_to_spare(int place, size_t offset) {
    char* const start = static_cast<char*>(ggml_backend_buffer_get_base(spare_)) + offset;
    std::vector<int> places = graph_.readers_of(place);
    spare_is_needed_until_ = std::max(spare_is_needed_until_, places.back());
    places.push_back(place);
    for (const int each : places) {
      if (each != place && graph_[each].view_src != &graph_[place]) continue;
      ggml_tensor& name = changing(each);
      name.buffer = spare_;
      name.data = start + name.view_offs;
    }
  }

  // For one token, a residual is such a bias too.
  void product_with_bias(int place) {
    const ggml_tensor &node = graph_[place], &out = graph_[place + 1];
    const ggml_tensor* bias = node.op == GGML_OP_MUL_MAT ? graph_.vector_after(place, GGML_OP_ADD) : nullptr;
    if (bias == nullptr || share_memory(out, *node.src[0]) || share_memory(out, *node.src[1])) return;
    const hone_tensor added = described(bias);
    take({place, place + 1}, product_at(place, out, {1, 0, HONE_BIAS_PER_ROW, {added.buffer, added.offset}}));
  }

  // The gate goes to the result's memory, where the second product finds it.
  void gated_products(int place) {
    if (!graph_.are_next(place, {GGML_OP_MUL_MAT, GGML_OP_MUL_MAT, GGML_OP_GLU}) || !is_open(place + 1)) return;
    const ggml_tensor& out = graph_[place + 2];
    const int gate = out.src[0] == &graph_[place] ? place : place + 1;
    const int up = 2 * place + 1 - gate;
    const hone_activation activation = activation_of_gate(out);
    if (activation == HONE_NO_ACTIVATION || out.src[0] != &graph_[gate] || out.src[1] != &graph_[up]) return;
    for (const ggml_tensor* product : {out.src[0], out.src[1]}) {
      if (share_memory(out, *product->src[0]) || share_memory(out, *product->src[1]) ||
          product->src[1] == &graph_[place])
        return;
    }
    const Step first = product_at(gate, out);
    const Step second = product_at(
        up, out,
        {.alpha = 1, .beta = 1, .activation = static_cast<hone_activation>(activation - HONE_RELU + HONE_REGLU)});
    if (!first || !second) return;
    take({place, place + 1, place + 2}, [=](const hone_queueing* on) {
      const hone_status status = first(on);
      return status == HONE_SUCCESS ? second(on) : status;
    });
  }

  // A cache as the heads of tokens like these; empty unless the node writes one token to each row.
  static std::optional<hone_tensor> cache_of(const ggml_tensor& write, const ggml_tensor& heads) {
    const ggml_tensor &rows = *write.src[0], &slots = *write.src[1];
    if (rows.type != GGML_TYPE_F32 || !are_real({&write}) || !ggml_is_contiguous(&rows) || heads.ne[3] != 1 ||
        rows.ne[0] != heads.ne[0] * heads.ne[1] || ggml_nrows(&rows) != heads.ne[2] || !ggml_is_matrix(&write) ||
        !ggml_is_vector(&slots) || !ggml_is_contiguous(&slots))
      return std::nullopt;
    const hone_tensor table = described(&write);
    const ptrdiff_t step = table.strides[3];
    return hone_tensor{table.type,
                       table.buffer,
                       table.offset,
                       3,
                       {table.shape[2], static_cast<size_t>(heads.ne[1]), static_cast<size_t>(heads.ne[0])},
                       {table.strides[2], step * heads.ne[0], step}};
  }

  // The view between the two only joins a token's heads into one row.
  [[nodiscard]] std::optional<hone_rope_description> rope_of_keys(int place) const {
    if (!is_open(place) || !graph_.are_next(place, {GGML_OP_ROPE, GGML_OP_VIEW, GGML_OP_SET_ROWS})) return std::nullopt;
    const ggml_tensor &rope = graph_[place], &rows = graph_[place + 1], &write = graph_[place + 2];
    auto description = rope_of(rope);
    const auto cache = cache_of(write, rope);
    if (!description || !cache || write.src[0] != &rows || rows.src[0] != &rope || !ggml_is_contiguous(&rope) ||
        rows.data != rope.data || share_memory(write, *rope.src[0]))
      return std::nullopt;
    description->out = *cache;
    description->slots = described(write.src[1]);
    return description;
  }

  void rope_into_cache(int place) {
    if (const auto description = rope_of_keys(place)) take({place, place + 2}, rope_step(*description));
  }

  // The queries wait for the keys, whose write is followed by that of the values.
  void rope_of_layer(int place) {
    const ggml_tensor& queries = graph_[place];
    if (queries.op != GGML_OP_ROPE) return;
    int later = place + 1;
    while (later < place + Graph::kReach && graph_[later].op != GGML_OP_ROPE) ++later;
    auto description = rope_of_keys(later);
    const int last = graph_.next_work(later + 2);
    const ggml_tensor &keys = graph_[later], &key_write = graph_[later + 2], &write = graph_[last];
    if (!description || write.op != GGML_OP_SET_ROWS || !is_open(last)) return;
    const auto cache = cache_of(write, keys);
    const ggml_tensor &input = *queries.src[0], &values = *write.src[0];
    const bool are_alike = std::ranges::equal(queries.op_params, keys.op_params) && queries.src[1] == keys.src[1] &&
                           queries.src[2] == keys.src[2] && queries.ne[0] == keys.ne[0] && queries.ne[3] == 1 &&
                           queries.type == GGML_TYPE_F32 && ggml_is_contiguous(&queries) &&
                           ggml_is_contiguous(&input) && write.type == key_write.type &&
                           write.src[1]->type == key_write.src[1]->type && ggml_are_same_shape(&write, &key_write);
    const auto reads_queries = [&](int reader) {
      return graph_.has_work(reader) && std::ranges::any_of(graph_[reader].src, [&](const ggml_tensor* source) {
               return source != nullptr && share_memory(*source, queries);
             });
    };
    if (!cache || !are_alike || !may_replace(queries, &input) || share_memory(write, key_write) ||
        share_memory(values, key_write) || share_memory(values, keys))
      return;
    for (int between = place + 1; between <= last; ++between) {
      if (reads_queries(between) || (between != later && graph_.overwrite(between, between, input))) return;
    }
    description->queries = described(&input);
    description->queries_out = described(&queries);
    description->values = described(&keys);
    description->values.buffer = described(&values).buffer;
    description->values.offset = described(&values).offset;
    description->values_out = *cache;
    description->value_slots = described(write.src[1]);
    take({place, later, later + 2, last}, rope_step(*description));
  }

  // It may begin with the addition of a residual.
  void norm_with_weights(int first) {
    const ggml_tensor* sum = graph_[first].op == GGML_OP_ADD ? &graph_[first] : nullptr;
    int last = sum != nullptr ? first + 1 : first;
    const ggml_tensor& node = graph_[last];
    if (!is_norm(node) || !is_open(last) || (sum != nullptr && node.src[0] != sum)) return;
    const ggml_tensor* x = sum != nullptr ? sum->src[0] : node.src[0];
    const ggml_tensor* residual = sum != nullptr ? sum->src[1] : nullptr;
    // With one row, the sum itself looks like such a vector, but is not there yet.
    const auto take_vector = [&](ggml_op operation) -> const ggml_tensor* {
      const ggml_tensor* vector = graph_.vector_after(last, operation);
      if (vector == nullptr || (sum != nullptr && share_memory(*vector, *sum))) return nullptr;
      ++last;
      return vector;
    };
    const ggml_tensor* weights = take_vector(GGML_OP_MUL);
    const ggml_tensor* bias = take_vector(GGML_OP_ADD);
    const ggml_tensor& out = graph_[last];
    if (!are_real({x, residual, sum, &out}) || !may_replace(out, x) || !may_replace(out, residual) ||
        (weights != nullptr && share_memory(out, *weights)))
      return;
    // In 16 bits, the norm would see the sum before it is rounded.
    if (sum != nullptr && (sum->type != GGML_TYPE_F32 || !ggml_are_same_shape(x, residual) || share_memory(out, *sum)))
      return;
    hone_norm_description description = norm_of(node);
    description.x = described(x);
    description.out = described(&out);
    description.weights = described(weights);
    description.bias = described(bias);
    description.residual = described(residual);
    description.sum = described(sum);
    for (int place = first; place < last; ++place) steps_[place] = std::nullopt;
    steps_[last] = [=](const hone_queueing* on) { return hone_norm(&description, on, nullptr); };
  }

  Graph graph_;
  ggml_backend_buffer_t spare_;
  int spare_is_needed_until_ = -1;
  // By a node's place. It has none if another node's does its work.
  std::map<int, std::optional<Step>> steps_;
  std::map<int, hone_token_norm> norms_;
  // With what each was before.
  std::vector<std::pair<ggml_tensor*, ggml_tensor>> changed_;
};

}  // namespace

std::vector<NamedStep> steps_for(const ggml_cgraph& graph, ggml_backend_buffer_t spare) {
  return Fuser(graph, spare).steps();
}

}  // namespace hone::ggml
