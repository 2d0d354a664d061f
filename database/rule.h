/* Range rules, as libhone and the headers of `hone emit --spec` both hold and follow them. Those headers carry a copy
 * of this file, so it is C99. */
#ifndef HONE_RULE_V1
#define HONE_RULE_V1

#include <stdint.h>

enum { HONE_RULE_SIZES = 4 };

/* Consecutive elements of one of a table's arrays. */
typedef struct hone_range {
  uint32_t first, count;
} hone_range;

/* Asks whether a product of the sizes is at most `limit`. Each size's power in it is -1, 0 or 1. */
typedef struct hone_condition {
  int8_t powers[HONE_RULE_SIZES];
  double limit;
} hone_condition;

/* A node of a decision tree: a leaf if it has choices. */
typedef struct hone_rule {
  hone_condition condition;
  uint32_t yes, no;
  hone_range choices;
} hone_rule;

static inline double hone_product_of(const hone_condition* condition, const int64_t* sizes) {
  double product = 1;
  for (int axis = 0; axis < HONE_RULE_SIZES; ++axis) {
    const double size = sizes[axis] > 0 ? (double)sizes[axis] : 1;
    if (condition->powers[axis] != 0) product = condition->powers[axis] > 0 ? product * size : product / size;
  }
  return product;
}

static inline int hone_holds(const hone_condition* condition, const int64_t* sizes) {
  return hone_product_of(condition, sizes) <= condition->limit;
}

/* The index of the rule that comes next for these sizes. */
static inline uint32_t hone_rule_after(const hone_rule* rule, const int64_t* sizes) {
  return hone_holds(&rule->condition, sizes) ? rule->yes : rule->no;
}

/* Where a tree's choices for these sizes are. */
static inline hone_range hone_choices_for(const hone_rule* rules, uint32_t root, const int64_t* sizes) {
  while (rules[root].choices.count == 0) root = hone_rule_after(&rules[root], sizes);
  return rules[root].choices;
}

#endif
