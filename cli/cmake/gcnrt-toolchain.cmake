# A toolchain file: every target of the project is built with OpenMP offload and this runtime, and
# CTest runs its programs on the device.
#
#   cmake -B build --toolchain "$(gcnrt flags --cmake-toolchain)" -DGCNRT_ARCH=gfx942
#
# It reads the same variables as the package, in a new build folder only.
if(CMAKE_VERSION VERSION_LESS 3.19)
  message(FATAL_ERROR "gcnrt's toolchain file needs CMake 3.19")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/gcnrt-common.cmake")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES
  GCNRT_EXECUTABLE GCNRT_ARCH GCNRT_WAVE64 GCNRT_HEAP_LIMIT GCNRT_CHECK_HOST GCNRT_DISABLE_PASS
  CMAKE_CXX_COMPILER_CLANG_SCAN_DEPS)

# The options are part of each compiler's command, where a project that sets its own flags leaves them.
function(_gcnrt_set_compiler language name)
  get_filename_component(folder "${GCNRT_EXECUTABLE}" REALPATH)
  get_filename_component(folder "${folder}" DIRECTORY)
  get_property(is_trial GLOBAL PROPERTY IN_TRY_COMPILE)
  _gcnrt_options(options)
  if(GCNRT_WAVE64)
    list(APPEND options -mwavefrontsize64)
  endif()
  if(NOT CMAKE_${language}_COMPILER)
    set(CMAKE_${language}_COMPILER "${folder}/${name}" ${options} PARENT_SCOPE)
  endif()
  # For link-time optimisation and C++20. CMake would look for these under the compiler's prefix.
  foreach(tool llvm-ar llvm-ranlib clang-scan-deps)
    string(REGEX REPLACE "^llvm-" "" kind ${tool})
    string(MAKE_C_IDENTIFIER ${kind} kind)
    string(TOUPPER ${kind} kind)
    set(variable CMAKE_${language}_COMPILER_${kind})
    if(NOT ${variable} AND NOT is_trial)
      execute_process(COMMAND "${GCNRT_EXECUTABLE}" cc -print-prog-name=${tool}
        OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
      set(${variable} "${path}" CACHE FILEPATH "LLVM's ${tool}")
    endif()
  endforeach()
endfunction()

_gcnrt_set_compiler(C gcnrt-clang)
_gcnrt_set_compiler(CXX gcnrt-clang++)
_gcnrt_set_compiler(Fortran gcnrt-flang)
_gcnrt_test_on_device()
