/* Drivers spell one device in several ways; these functions give the spelling that is stored.
 * Generated headers carry a copy of this file, so it is C99. Each text is changed in place, and needs room for
 * HONE_NAME_GROWTH more bytes. */
#ifndef HONE_DEVICE_NAME_C_V1
#define HONE_DEVICE_NAME_C_V1

#include <string.h>

enum { HONE_NAME_GROWTH = 8 };

static inline void hone_move_text(char* to, const char* from) { memmove(to, from, strlen(from) + 1); }

static inline char hone_lower_case(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

static inline int hone_remove_prefix(char* text, const char* prefix) {
  const size_t length = strlen(prefix);
  if (strncmp(text, prefix, length) != 0 || text[length] == 0) return 0;
  hone_move_text(text, text + length);
  return 1;
}

/* One blank between words, and none at the ends. */
static inline void hone_single_space(char* text) {
  char* end = text;
  for (const char* c = text; *c != 0; ++c) {
    if ((unsigned char)*c > ' ') {
      *end++ = *c;
    } else if (end != text && end[-1] != ' ') {
      *end++ = ' ';
    }
  }
  end[end != text && end[-1] == ' ' ? -1 : 0] = 0;
}

/* AMD's drivers name a chip by its code name or its instruction set, with or without feature flags. */
static inline void hone_plain_chip_name(char* name) {
  if (strncmp(name, "gfx", 3) == 0) name[strcspn(name, ":")] = 0;
  if (strcmp(name, "Fiji") == 0) hone_move_text(name, "gfx803");
  if (strcmp(name, "Vega") == 0) hone_move_text(name, "gfx900");
}

/* Mesa appends "(radeonsi, navi21, LLVM 15.0.7, DRM 3.49, 6.1.0)", of which only the chip identifies. */
static inline void hone_drop_mesa_versions(char* name) {
  char* chip = NULL;
  for (char* open = strstr(name, " ("); open != NULL; open = strstr(open + 1, " (")) chip = open + 2;
  if (chip == NULL || !(hone_remove_prefix(chip, "radeonsi,") || strstr(chip, "LLVM") || strstr(chip, "DRM"))) return;
  chip[strcspn(chip, ",/)")] = 0;
  hone_single_space(chip);
  if (*chip == 0 || strchr(chip, ' ') != NULL || strcmp(chip, "ACO") == 0) {
    chip[-2] = 0;
    return;
  }
  for (; *chip != 0; ++chip) *chip = hone_lower_case(*chip);
  hone_move_text(chip, ")");
}

/* "AMD Radeon(TM) RX 7900 XTX" becomes "Radeon RX 7900 XTX". */
static inline void hone_plain_device_name(char* name) {
  static const char* const marks[] = {"(TM)", "(tm)", "(R)", "\xe2\x84\xa2", "\xc2\xae", NULL};
  static const char* const prefixes[] = {"NVIDIA ",   "AMD ",      "ATI ",     "Intel ", "ARM ", "Arm ",
                                         "QUALCOMM ", "Qualcomm ", "pthread-", "cpu-",   NULL};
  hone_single_space(name);
  for (size_t before = 0; strlen(name) != before;) {
    before = strlen(name);
    for (const char* const* mark = marks; *mark != NULL; ++mark) {
      for (char* at = strstr(name, *mark); at != NULL && at != name; at = strstr(at, *mark)) {
        hone_move_text(at + 1, at + strlen(*mark));
        *at = ' ';
      }
    }
    hone_single_space(name);
    for (const char* const* prefix = prefixes; *prefix != NULL; ++prefix) hone_remove_prefix(name, *prefix);
  }
  hone_drop_mesa_versions(name);
  hone_plain_chip_name(name);
}

/* The vendor that a word of a vendor's or a device's name implies; empty if none does. */
static inline const char* hone_implied_vendor(const char* text) {
  static const char* const vendors[][2] = {{"NVIDIA", " nvidia geforce tesla quadro titan "},
                                           {"AMD", " amd authenticamd advanced radeon instinct "},
                                           {"Intel", " intel genuineintel arc iris uhd "},
                                           {"ARM", " arm mali "},
                                           {"Qualcomm", " qualcomm adreno "},
                                           {"Apple", " apple "},
                                           {"Imagination", " imagination powervr "}};
  for (size_t length = 0; *text != 0; text += length + (text[length] != 0)) {
    char word[16] = " ";
    length = strcspn(text, " ,()-_");
    if (length + 3 > sizeof word) continue;
    for (size_t i = 0; i < length; ++i) word[i + 1] = hone_lower_case(text[i]);
    word[length + 1] = ' ';
    for (size_t i = 0; i < sizeof vendors / sizeof *vendors; ++i) {
      if (strstr(vendors[i][1], word) != NULL) return vendors[i][0];
    }
  }
  return "";
}

static inline void hone_plain_architecture(char* architecture) {
  hone_single_space(architecture);
  if (strcmp(architecture, "default") == 0) *architecture = 0;
  /* Qualcomm names the chip only inside "OpenCL C 3.0 Adreno(TM) 730". */
  const char* adreno = strstr(architecture, "Adreno(TM)");
  if (adreno != NULL) {
    hone_move_text(architecture, adreno);
    hone_move_text(architecture + strlen("Adreno"), architecture + strlen("Adreno(TM)"));
  }
  hone_plain_chip_name(architecture);
}

/* PoCL puts the processor's LLVM name first: "skylake-avx512-Intel(R) Xeon(R)". */
static inline size_t hone_pocl_architecture_length(const char* name) {
  size_t end = 0;
  for (size_t start = 0; name[start] >= 'a' && name[start] <= 'z'; start = end + 1) {
    const size_t next = start + strcspn(name + start, "- ");
    if (name[next] != '-') break;
    end = next;
  }
  return end;
}

/* Also infers what the name implies. Each text needs room for the longest of the three, and for a vendor's name. */
static inline void hone_plain_identity(int is_cpu, char* vendor, char* architecture, char* name) {
  hone_single_space(vendor);
  /* A layer such as OpenCLOn12 gives its own maker as the vendor. */
  const char* implied = hone_implied_vendor(vendor);
  if (*implied == 0 && (*vendor == 0 || !is_cpu)) implied = hone_implied_vendor(name);
  if (*implied != 0) hone_move_text(vendor, implied);
  if (name[strspn(name, " \t\r\n")] == 0) hone_move_text(name, architecture);
  hone_plain_device_name(name);
  hone_plain_architecture(architecture);
  if (*architecture != 0) return;
  const size_t length = is_cpu ? hone_pocl_architecture_length(name) : 0;
  hone_move_text(architecture, name);
  if (length != 0 || strncmp(name, "gfx", 3) != 0) architecture[length] = 0;
}

#endif
