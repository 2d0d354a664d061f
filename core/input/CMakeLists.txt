hone_component(input SOURCES csv.cpp text_file.cpp yaml_node.cpp USES hone_platform ZLIB::ZLIB)
hone_optional_source(hone_input LibArchive::LibArchive archive.cpp no_archive.cpp)
hone_optional_source(hone_input hone_libyaml yaml.cpp no_yaml.cpp)
