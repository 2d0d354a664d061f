hone_room(input SOURCES csv.cpp text_file.cpp USES hone_core ZLIB::ZLIB hone_libcsv)
