// Who reads and writes what in one of ggml's graphs.
#pragma once

#include <vector>

#include "library/ggml/tensors.hpp"

namespace hone::ggml {

/// ggml gave each result its memory for a run of one node at a time, in which earlier inputs are free again. So a node
/// may run at another time only if these questions allow it.
class Graph {
 public:
  /// How far apart the nodes of one pattern may be.
  static constexpr int kReach = 24;

  explicit Graph(const ggml_cgraph& graph) : graph_(graph) {}

  [[nodiscard]] int size() const;
  /// Past the end there are nodes without work.
  [[nodiscard]] ggml_tensor& operator[](int place) const;
  [[nodiscard]] bool has_work(int place) const;
  /// The place of the next node that has work, or the size.
  [[nodiscard]] int next_work(int place) const;

  /// Whether these operations begin here, and nothing but the last is used afterwards.
  [[nodiscard]] bool are_next(int place, std::initializer_list<ggml_op> operations) const;
  /// The other operand of the next node, if only that node uses this one, and combines each row with one vector.
  [[nodiscard]] const ggml_tensor* vector_after(int place, ggml_op operation) const;
  /// The nodes that read a result or a view of it, views included. Empty unless all are within reach.
  [[nodiscard]] std::vector<int> readers_of(int place) const;
  /// Whether a node from `first` to `last` writes to the tensor's memory.
  [[nodiscard]] bool overwrite(int first, int last, const ggml_tensor& tensor) const;

 private:
  const ggml_cgraph& graph_;
};

}  // namespace hone::ggml
