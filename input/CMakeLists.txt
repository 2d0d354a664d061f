hone_component(input
  SOURCES archive.cpp csv.cpp text_file.cpp yaml.cpp
  USES hone_platform ZLIB::ZLIB LibArchive::LibArchive hone_libcsv hone_libyaml)
