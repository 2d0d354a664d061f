# What libhone needs in order to look a user's kernel up.
hone_component(spec
  SOURCES commands.cpp data.cpp defaults.cpp family.cpp invocation.cpp npy.cpp
          expression/evaluation.cpp expression/operations.cpp expression/parser.cpp expression/tokens.cpp expression/value.cpp
          reading/arguments.cpp reading/literals.cpp reading/programs.cpp reading/reader.cpp reading/runner.cpp
          reading/section.cpp reading/sources.cpp reading/space.cpp reading/types.cpp
  USES hone_platform)
# It uses the names of Python's functions unqualified.
set_source_files_properties(expression/operations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
