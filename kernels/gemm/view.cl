// A view reads a factor that is not a matrix in memory, such as a convolution's windows. That factor has A_VIEWED or
// B_VIEWED. A line is a row of op(A) or a column of op(B). The view's own file follows this one, and defines:
//
//   VIEW_ARGUMENTS  the kernel's first arguments, each with a comma after it
//   VIEW_VALUES     their names likewise
//   View            a struct of the matrix's first element, its leading dimension, and then those values
//   Line line_at(View, uint line)             worked out once for each line of a tile
//   Step step_at(View, uint k, bool exists)   worked out once for all lines
//   ViewVector load_vector(View, Line, Step)  the elements from that k on; zeros if the step does not exist
//
// That is enough for every kernel. To be faster, it can also define:
//
//   VIEW_COPIES_ASYNC  and copy_vector() as in common.cl, where the kernel has ASYNC_COMMIT
//   VIEW_PACKS         and pack_across() and pack_along() as in blocked.cl, where the kernel has WIDTH

// The first member of a View. A view whose buffer does not hold `stored` elements defines its own.
#define VIEW_START(buffer, offset, matrix) ((const global stored*)(buffer) + (offset) + (matrix))

#if A_VIEWED || B_VIEWED
#define HAS_VIEW 1
typedef JOIN(elements, VIEW_BYTES) ViewVector;
#else
// Kernels choose with a plain `if`, so the branch that is never taken has to compile.
#define HAS_VIEW 0
#define VIEW_ARGUMENTS
#define VIEW_VALUES
typedef elements16 ViewVector;
typedef struct {
  const global stored* first;
  int ld;
} View;
typedef uint Line;
typedef uint Step;
INLINE Line line_at(View view, uint line) { return line; }
INLINE Step step_at(View view, uint k, bool exists) { return k; }
INLINE ViewVector load_vector(View view, Line line, Step step) { return 0; }
#endif
