# cmake -S capi/examples -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/embed
cmake_minimum_required(VERSION 3.16)
project(embed C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GENSCHED REQUIRED IMPORTED_TARGET gensched)

add_executable(embed embed.c)
set_property(TARGET embed PROPERTY C_STANDARD 99)
target_link_libraries(embed PRIVATE PkgConfig::GENSCHED)
