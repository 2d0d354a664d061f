#include "library/ggml/graph.hpp"

#include <ggml-impl.h>

#include <algorithm>

#include "library/ggml/operations.hpp"

namespace hone::ggml {

int Graph::size() const { return graph_.n_nodes; }

ggml_tensor& Graph::operator[](int place) const {
  static ggml_tensor nothing{};
  return place < size() ? *graph_.nodes[place] : nothing;
}

bool Graph::has_work(int place) const {
  const ggml_tensor& node = (*this)[place];
  return (node.flags & GGML_TENSOR_FLAG_COMPUTE) != 0 && !needs_no_work(node);
}

int Graph::next_work(int place) const {
  for (++place; place < size() && !has_work(place);) ++place;
  return place;
}

bool Graph::are_next(int place, std::initializer_list<ggml_op> operations) const {
  const int last = place + static_cast<int>(operations.size()) - 1;
  return has_work(last) && ggml_can_fuse_subgraph(&graph_, place, operations, {last});
}

const ggml_tensor* Graph::vector_after(int place, ggml_op operation) const {
  const ggml_tensor &own = (*this)[place], &next = (*this)[place + 1];
  if (!has_work(place + 1) || !ggml_can_fuse(&graph_, place, {own.op, operation})) return nullptr;
  const ggml_tensor* vector = next.src[next.src[0] == &own ? 1 : 0];
  const bool fits = vector != &own && is_row_for(*vector, next) && are_real({&next}) && !share_memory(next, *vector);
  return fits ? vector : nullptr;
}

std::vector<int> Graph::readers_of(int place) const {
  std::vector<int> readers;
  std::vector<const ggml_tensor*> names = {&(*this)[place]};
  int64_t unseen = ggml_node_get_use_count(&graph_, place);
  for (int later = place + 1; unseen > 0 && later <= std::min(place + kReach, size() - 1); ++later) {
    const ggml_tensor& node = (*this)[later];
    const auto uses = std::ranges::count_if(
        node.src, [&](const ggml_tensor* source) { return std::ranges::count(names, source) > 0; });
    if (uses == 0) continue;
    readers.push_back(later);
    unseen -= uses;
    if (node.view_src != names.front()) continue;
    names.push_back(&node);
    unseen += ggml_node_get_use_count(&graph_, later);
  }
  const auto is_output = [](const ggml_tensor* name) { return (name->flags & GGML_TENSOR_FLAG_OUTPUT) != 0; };
  const bool is_private = unseen == 0 && names.front()->view_src == nullptr && std::ranges::none_of(names, is_output);
  return is_private ? readers : std::vector<int>();
}

bool Graph::overwrite(int first, int last, const ggml_tensor& tensor) const {
  for (int place = first; place <= last; ++place) {
    if (has_work(place) && share_memory((*this)[place], tensor)) return true;
  }
  return false;
}

}  // namespace hone::ggml
