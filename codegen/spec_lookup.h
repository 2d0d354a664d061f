/* Lookup for the header of `hone emit --spec`, which carries a copy of this file. It follows database/selector.cpp. */
#ifndef HONE_SPEC_LOOKUP_V2
#define HONE_SPEC_LOOKUP_V2

#ifndef HONE_TUNED_V1
#include "codegen/tuned.h"
#include "core/device_name.h"
#endif
#ifndef HONE_RULE_V1
#include "database/rule.h"
#endif
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { HONE_MAX_SIZES = 8, HONE_NAME_BYTES = 512 };

/* A problem that was measured. */
typedef struct hone_row {
  double sizes[HONE_MAX_SIZES];
  int config;
} hone_row;

/* What is known of one device, or of a group, whose last parts are empty. */
typedef struct hone_entry {
  const char* identity[4]; /* type, vendor, architecture, name */
  hone_range rows;
  int root; /* below 0 if it has no rules */
  /* In `listed`: those that failed, and those that take over where no choice of the rules fits. */
  hone_range barred, spares;
} hone_entry;

typedef struct hone_device {
  /* The last is for the configurations that ran on this very device. */
  double max_group_size, local_bytes, own_local_bytes;
  char identity[4][HONE_NAME_BYTES];
} hone_device;

/* One configuration being worked out for one problem. */
typedef struct hone_attempt {
  const double* sizes;
  double max_group_size, local_bytes;
  hone_tuned* tuned;
  int failed;
} hone_attempt;

typedef struct hone_table {
  const hone_entry* entries;
  int entry_count;
  const hone_row* rows;
  const hone_rule* rules;
  const int* choices;
  const int* listed;
  /* For each configuration, that of its kernels' own arrays; below 0 if it is unknown. */
  const double* local_bytes;
  int default_config;
  int needs_double;
  void (*describe)(int config, hone_attempt* attempt);
} hone_table;

/* Python's arithmetic, on doubles, which hold all integers up to 2^53. Where Python raises an exception, these fail. */

static inline double hone_require(hone_attempt* attempt, int holds, double value) {
  attempt->failed |= !holds;
  return holds ? value : 1;
}
static inline double hone_finite(hone_attempt* attempt, double x) { return hone_require(attempt, x - x == 0, x); }
static inline double hone_truncate(double x) { return x > -9e18 && x < 9e18 ? (double)(long long)x : x; }
static inline double hone_floor(double x) { return hone_truncate(x) - (hone_truncate(x) > x); }
static inline double hone_ceil(double x) { return hone_truncate(x) + (hone_truncate(x) < x); }
static inline double hone_divide(hone_attempt* attempt, double x, double y) {
  return x / hone_require(attempt, y != 0, y);
}
static inline double hone_modulo(hone_attempt* attempt, double x, double y) {
  return x - y * hone_floor(hone_divide(attempt, x, y));
}
static inline double hone_power(hone_attempt* attempt, double x, double y) {
  double result = 1;
  const int count = (int)hone_require(attempt, y == hone_floor(y) && y > -1024 && y < 1024, y < 0 ? -y : y);
  for (int i = 0; i < count; ++i) result *= x;
  return hone_finite(attempt, y < 0 ? hone_divide(attempt, 1, result) : result);
}
static inline double hone_min(double x, double y) { return y < x ? y : x; }
static inline double hone_max(double x, double y) { return y > x ? y : x; }
static inline double hone_abs(double x) { return x < 0 ? -x : x; }
/* A whole number from `least` up to, and without, `end`. */
static inline double hone_whole(hone_attempt* attempt, double x, double least, double end) {
  return hone_require(attempt, x == hone_floor(x) && x >= least && x < end, x);
}
static inline long long hone_integer(hone_attempt* attempt, double x) {
  return (long long)hone_whole(attempt, x, -9e18, 9e18);
}

static inline void hone_add_option(hone_attempt* attempt, const char* text) {
  char* options = attempt->tuned->options;
  attempt->failed |= strlen(options) + strlen(text) >= sizeof attempt->tuned->options;
  if (!attempt->failed) hone_move_text(options + strlen(options), text);
}

static inline void hone_add_number(hone_attempt* attempt, double number) {
  char digits[24];
  snprintf(digits, sizeof digits, "%lld", hone_integer(attempt, number));
  hone_add_option(attempt, digits);
}

/* The grid has the counts of groups along X, Y and Z, and then their sizes. */
static inline void hone_add_launch(hone_attempt* attempt, const char* kernel, const double grid[6],
                                   double local_bytes) {
  attempt->failed |= grid[3] * grid[4] * grid[5] > attempt->max_group_size || local_bytes > attempt->local_bytes;
  hone_launch* launch = &attempt->tuned->launches[attempt->tuned->launch_count++];
  launch->kernel = kernel;
  launch->dimensions = 1;
  for (uint32_t i = 0; i < 3 && !attempt->failed; ++i) {
    launch->local[i] = (size_t)grid[3 + i];
    launch->global[i] = launch->local[i] * (size_t)grid[i];
    if (launch->global[i] > 1) launch->dimensions = i + 1;
  }
}

/* One lookup's way from the device's own entry to ever wider ones. */
typedef struct hone_walk {
  const hone_table* table;
  hone_attempt attempt;
  double own_local_bytes;
  const hone_entry* met[5];
  int met_count;
} hone_walk;

/* `source` lists it, and may do so for a size at which it passed although it failed at another. A device may grant more
 * local memory than it reports, which only its own results can show. */
static inline int hone_offer(hone_walk* walk, int config, const hone_entry* source, int ran_here) {
  const hone_table* table = walk->table;
  for (int i = 0; i < walk->met_count; ++i) {
    for (uint32_t j = 0; walk->met[i] != source && j < walk->met[i]->barred.count; ++j) {
      if (table->listed[walk->met[i]->barred.first + j] == config) return 0;
    }
  }
  if (source != NULL && !ran_here && table->local_bytes[config] < 0) return 0;
  hone_attempt attempt = walk->attempt;
  attempt.local_bytes =
      ran_here ? walk->own_local_bytes : attempt.local_bytes - hone_max(table->local_bytes[config], 0);
  memset(attempt.tuned, 0, sizeof *attempt.tuned);
  table->describe(config, &attempt);
  return !attempt.failed;
}

static inline int hone_offer_each(hone_walk* walk, const int* configs, hone_range range, const hone_entry* source,
                                  int ran_here) {
  for (uint32_t i = 0; i < range.count; ++i) {
    if (hone_offer(walk, configs[range.first + i], source, ran_here)) return 1;
  }
  return 0;
}

/* What passed at these very sizes, then the choices of the range rules, and then the spares. */
static inline int hone_offer_entry(hone_walk* walk, const hone_entry* entry, int is_own) {
  const hone_table* table = walk->table;
  const double* sizes = walk->attempt.sizes;
  for (uint32_t i = entry->rows.first; i < entry->rows.first + entry->rows.count; ++i) {
    int same = 0;
    while (same < HONE_MAX_SIZES && table->rows[i].sizes[same] == sizes[same]) ++same;
    if (same == HONE_MAX_SIZES && hone_offer(walk, table->rows[i].config, entry, is_own)) return 1;
  }
  if (entry->root < 0) return 0;
  int64_t first_sizes[HONE_RULE_SIZES];
  for (int i = 0; i < HONE_RULE_SIZES; ++i) first_sizes[i] = (int64_t)hone_min(sizes[i], 9e18);
  const hone_range choices = hone_choices_for(table->rules, (uint32_t)entry->root, first_sizes);
  return hone_offer_each(walk, table->choices, choices, entry, is_own) ||
         hone_offer_each(walk, table->listed, entry->spares, entry, is_own);
}

/* Returns 0 if no configuration serves. It blanks the device's identity on the way. */
static inline int hone_choose(const hone_table* table, hone_device* device, const double* sizes, hone_tuned* tuned) {
  hone_walk walk = {
      table, {sizes, device->max_group_size, device->local_bytes, tuned, 0}, device->own_local_bytes, {NULL}, 0};
  int is_tuned_device = 0;
  /* The device itself, and then ever wider groups. */
  for (int parts = 4; parts >= 0; --parts) {
    if (parts < 4) *device->identity[parts] = 0;
    for (const hone_entry* entry = table->entries; entry != table->entries + table->entry_count; ++entry) {
      int same = 0;
      while (same < 4 && strcmp(entry->identity[same], device->identity[same]) == 0) ++same;
      if (same < 4) continue;
      walk.met[walk.met_count++] = entry;
      is_tuned_device |= parts == 4 && entry->rows.count > 0;
      if (!hone_offer_entry(&walk, entry, parts == 4)) break;
      tuned->is_tuned = 1;
      return 1;
    }
  }
  if (hone_offer(&walk, table->default_config, NULL, is_tuned_device)) return 1;
  memset(tuned, 0, sizeof *tuned);
  return 0;
}

/* A name that was tuned tells all of the identity. Any other is taken for a GPU of the vendor that it implies. */
static inline int hone_choose_for_name(const hone_table* table, const char* name, double max_group_size,
                                       double local_bytes, const double* sizes, hone_tuned* tuned) {
  hone_device device = {max_group_size, local_bytes, HUGE_VAL, {"gpu"}};
  snprintf(device.identity[3], HONE_NAME_BYTES - HONE_NAME_GROWTH, "%s", name != NULL ? name : "");
  hone_plain_identity(0, device.identity[1], device.identity[2], device.identity[3]);
  for (const hone_entry* entry = table->entries; entry != table->entries + table->entry_count; ++entry) {
    if (*entry->identity[3] == 0 || strcmp(entry->identity[3], device.identity[3]) != 0) continue;
    for (int i = 0; i < 3; ++i) snprintf(device.identity[i], HONE_NAME_BYTES, "%s", entry->identity[i]);
    break;
  }
  return hone_choose(table, &device, sizes, tuned) ? 0 : -1;
}

#endif
