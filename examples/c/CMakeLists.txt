# cmake -B build -DCMAKE_C_COMPILER=clang-22 -Dgcnrt_DIR="$(gcnrt flags --cmake-dir)" -DGCNRT_ARCH=gfx942
cmake_minimum_required(VERSION 3.18)
project(heat C)

find_package(gcnrt REQUIRED)

add_executable(heat heat.c)
target_link_libraries(heat PRIVATE gcnrt::offload m)
