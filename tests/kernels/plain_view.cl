// The least that gemm/view.cl asks for. It reads an ordinary matrix, so GEMM's reference holds for it.
#define VIEW_ARGUMENTS const int along_k,
#define VIEW_VALUES along_k,

typedef struct {
  const global stored* first;
  int ld, along_k;
} View;
typedef long Line;
// Negative if it does not exist.
typedef long Step;

INLINE Line line_at(View view, uint line) { return (long)line * (view.along_k ? view.ld : 1); }
INLINE Step step_at(View view, uint k, bool exists) { return exists ? (long)k * (view.along_k ? 1 : view.ld) : -1; }
INLINE ViewVector load_vector(View view, Line line, Step step) {
  return step >= 0 ? *(const global ViewVector*)(view.first + line + step) : (ViewVector)(0);
}
